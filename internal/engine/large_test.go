package engine

import (
	"reflect"
	"strings"
	"testing"

	"tokscope/internal/dev/synth"
	"tokscope/internal/model/view"
)

func TestPreviewsAndGivenPatterns(t *testing.T) {
	for _, kind := range synth.Kinds {
		var text strings.Builder
		if err := kind.Write(&text, 60_000); err != nil {
			t.Fatal(err)
		}
		log := text.String()
		first := must(Preview(ctx, "a.log", strings.NewReader(log), view.Reading{}))
		if first.NeedsPatterns != (kind.Name == "text") || len(first.Document.Figures) == 0 {
			t.Errorf("%s: the preview is %+v", kind.Name, first)
		}
		helped, packed := loaded("a.log", log), must(FindPatterns(ctx, strings.NewReader(log), nil))
		if err := helped.GivePatterns("a.log", packed); err != nil {
			t.Fatal(err)
		}
		if got, want := must(helped.PatternLines(ctx, view.View{})), must(loaded("a.log", log).PatternLines(ctx, view.View{})); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the patterns that were given differ", kind.Name)
		}
		if loaded("a.log", "another log\n").GivePatterns("a.log", packed) == nil {
			t.Error("the patterns of another log were taken")
		}
	}
}

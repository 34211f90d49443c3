package engine

import (
	"bytes"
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

func TestAnotherWorkersPartIsTaken(t *testing.T) {
	var text bytes.Buffer
	if err := synth.Kinds[0].Write(&text, 5<<20); err != nil {
		t.Fatal(err)
	}
	var packed bytes.Buffer
	if err := ReadPart(ctx, &packed, "a.log", bytes.NewReader(text.Bytes()), view.Reading{}, 1, 2, nil); err != nil {
		t.Fatal(err)
	}
	// The engine's own copy has other runs at its end, which it would count if it read them itself.
	own := bytes.Clone(text.Bytes())
	end := own[len(own)-100_000:]
	copy(end, bytes.ReplaceAll(end, []byte("st=OK"), []byte("st=KO")))
	e := New()
	must(e.AddInParts(ctx, "a.log", bytes.NewReader(own), view.Reading{}, []func() []byte{packed.Bytes}, nil))
	whole := loaded("a.log", text.String())
	v := view.View{Filter: "st=OK"}
	if got, want := must(e.Rows(v)).Len(), must(whole.Rows(v)).Len(); got != want || want == 0 {
		t.Errorf("%d runs, want %d", got, want)
	}
}

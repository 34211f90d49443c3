package engine

import (
	"context"
	"strings"
	"testing"

	"tokscope/internal/model/view"
)

func TestTheSameLogAddedTwiceCountsOnce(t *testing.T) {
	const log = "run=1 decode_tps=41.5\nrun=2 decode_tps=39.8\n"
	e := New()
	for _, added := range [][2]string{{"a", log}, {"b", log}, {"c", log}, {"other", strings.Replace(log, "41", "42", 1)}} {
		if _, err := e.Add(context.Background(), added[0], strings.NewReader(added[1]), view.Reading{}, nil); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range [][2]string{{"", "a a other other"}, {"a", "other other b b"}, {"c", "other other b b"}, {"b", "other other"}} {
		e.Remove(step[0])
		rows, err := e.Rows(view.View{})
		var sources []string
		for r := range rows.All() {
			sources = append(sources, r.Source())
		}
		if got := strings.Join(sources, " "); err != nil || got != step[1] {
			t.Errorf("without %q the records are of %s, want %s (%v)", step[0], got, step[1], err)
		}
		if last := e.Sources()[len(e.Sources())-1]; step[0] == "a" && !strings.Contains(last.Problems[0].Message, "same as b") {
			t.Errorf("the repeat is listed as %+v", last)
		}
	}
}

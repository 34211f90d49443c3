package layout

import (
	"slices"
	"testing"

	"tokscope/internal/model/doc"
)

func TestSpans(t *testing.T) {
	const half, third, full = doc.Half, doc.Third, doc.Full
	for _, c := range []struct {
		width int
		sizes []doc.Size
		want  []int
	}{
		{1200, []doc.Size{half, half, half}, []int{6, 6, 12}},
		{1200, []doc.Size{third, third, third, third}, []int{4, 4, 4, 4}},
		{1200, []doc.Size{third, third, full}, []int{6, 6, 12}},
		{1000, []doc.Size{third, third, third}, []int{4, 4, 4}},
		{999, []doc.Size{third, third, third}, []int{6, 6, 6}},
		{680, []doc.Size{third, half}, []int{6, 6}},
		{679, []doc.Size{third, half}, []int{12, 12}},
	} {
		charts := make([]doc.Chart, len(c.sizes))
		for i, size := range c.sizes {
			charts[i].Size = size
		}
		if got := (Grid{c.width}).Spans(charts); !slices.Equal(got, c.want) {
			t.Errorf("%q in %d px span %v, want %v", c.sizes, c.width, got, c.want)
		}
	}
}

func TestBesideFindings(t *testing.T) {
	tall, short := doc.Chart{}, doc.Chart{Sideways: true, X: doc.Axis{Categories: []string{"a"}}}
	timeline := doc.Chart{Size: doc.Full, Tracks: make([]doc.Track, 2)}
	findings := make([]doc.Finding, 5)
	for want, charts := range [][]doc.Chart{{timeline}, {tall, tall}, {short, short, short}} {
		d := &doc.Document{Sections: []doc.Section{{Charts: charts}}}
		if got := (Grid{1200}).BesideFindings(d, findings); got != want {
			t.Errorf("%d charts stand beside the findings, want %d", got, want)
		}
	}
}

func TestChartsStandBesideTheFindingsOnlyOnAWidePage(t *testing.T) {
	d := &doc.Document{Sections: []doc.Section{{Charts: make([]doc.Chart, 1)}}}
	for width, want := range map[int]int{859: 0, 860: 1} {
		if got := (Grid{width}).BesideFindings(d, make([]doc.Finding, 1)); got != want {
			t.Errorf("at %d px, %d charts stand beside the findings, want %d", width, got, want)
		}
	}
}

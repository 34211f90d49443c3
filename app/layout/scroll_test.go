package layout

import "testing"

func TestEveryScrollPositionShowsItsRow(t *testing.T) {
	for _, total := range []int{0, 20, 21, 6000, 200_020, 200_021, 50_000_000} {
		s := Scroller{Total: total, Visible: 20, RowHeight: 30}
		if got, want := s.Squeezed(), total > 200_020; got != want {
			t.Errorf("%d rows: squeezed is %v", total, got)
		}
		if got := s.Row(1e9); got != s.Last() {
			t.Errorf("%d rows: the end is row %d, want %d", total, got, s.Last())
		}
		for _, first := range []int{0, s.Last() / 3, s.Last()} {
			if got := s.Row(s.Top(first)); got != first {
				t.Errorf("%d rows: row %d comes back as %d", total, first, got)
			}
		}
		if s.Last() > 0 && s.Shows(s.Travel(), 0) {
			t.Errorf("%d rows: the end passes for the first row", total)
		}
	}
}

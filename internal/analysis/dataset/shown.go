package dataset

import (
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// A requestKey names a request. Ids start again with each source and each start of a server.
type requestKey struct {
	source string
	setup  *record.Setup
	id     string
}

func requestKeyOf(r record.Row) requestKey {
	return requestKey{r.Source(), r.Setup(), r.Text(record.RequestID)}
}

func (d *Dataset) findShown() record.Rows {
	if !d.Filtered() || !d.All.MayHave(record.RequestID) {
		return d.Matched
	}
	requests := map[requestKey]bool{}
	for r := range d.Matched.OfKind(record.Request).Having(record.RequestID).All() {
		requests[requestKeyOf(r)] = true
	}
	inZoom := d.zoomTest(d.View.Time)
	next := 0 // Matched is in the order of All
	return d.All.Where(func(r record.Row) bool {
		if next < d.Matched.Len() && d.Matched.At(next) == r {
			next++
			return true
		}
		isDetail := r.Kind() == record.Progress || r.Kind() == record.Event
		return isDetail && requests[requestKeyOf(r)] && inZoom(r)
	})
}

func (d *Dataset) findShownSet() map[record.Row]bool {
	set := make(map[record.Row]bool, d.Shown().Len())
	for r := range d.Shown().All() {
		set[r] = true
	}
	return set
}

// IsShown reports whether r is among the shown records.
func (d *Dataset) IsShown(r record.Row) bool { return !d.Filtered() || d.shownSet()[r] }

// zoomTest returns the test of whether a record lies in a stretch of the shared clock, or of the requests end to end.
func (d *Dataset) zoomTest(zoom *view.Span) func(record.Row) bool {
	switch {
	case zoom == nil:
		return func(record.Row) bool { return true }
	case d.EndToEnd():
		return func(r record.Row) bool {
			place, ok := d.Place(r)
			return ok && place.Overlap(Period{From: zoom.From, To: zoom.To}) >= 0
		}
	}
	return func(r record.Row) bool {
		t, ok := d.Time(r)
		return ok && t >= zoom.From && t <= zoom.To
	}
}

// Within returns the rows in a stretch of the shared clock, or all of them for nil.
func (d *Dataset) Within(rows record.Rows, zoom *view.Span) record.Rows {
	if zoom == nil {
		return rows
	}
	return rows.Where(d.zoomTest(zoom))
}

// An extent holds, for each source, the ascending lines of its records: all, and those shown.
type extent struct{ all, shown map[string][]int }

func (d *Dataset) findExtent() extent { return extent{linesOf(d.All), linesOf(d.Shown())} }

func linesOf(rows record.Rows) map[string][]int {
	bySource := map[string][]int{}
	for _, source := range BySource(rows) {
		lines := make([]int, source.Len())
		for i := range lines {
			lines[i] = source.At(i).Line()
		}
		bySource[source.At(0).Source()] = lines
	}
	return bySource
}

// Shows reports whether a finding about the whole log concerns the shown records: one of them lies
// in its evidence. A finding about lines that gave no record, such as an engine's start-up, is shown
// with any record of its source.
func (d *Dataset) Shows(f doc.Finding) bool {
	if !d.Filtered() {
		return true
	}
	all, shown := d.extent().all[f.At.Source], d.extent().shown[f.At.Source]
	touches := func(lines []int) bool {
		return anyBetween(lines, f.At.Line, max(f.At.Line, f.EndLine)) ||
			slices.ContainsFunc(f.Cited, func(line int) bool { return anyBetween(lines, line, line) })
	}
	return touches(shown) || len(shown) > 0 && !touches(all)
}

func anyBetween(ascending []int, first, last int) bool {
	i, _ := slices.BinarySearch(ascending, first)
	return i < len(ascending) && ascending[i] <= last
}

package slowest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// RequestInput holds the request that is open: its id, or "SOURCE:LINE" with the sources counted from 1.
const RequestInput view.Input = "request"

// The Overview's table has the slowest requests whatever their causes, and then the next few that a fault made slow.
const shownSlowest, shownFaults = 5, 3

// Sections returns the table of the slowest requests, and below it the one that is open.
// Planned runs and logs with nothing to explain get neither.
func (rk Ranking) Sections() []doc.Section {
	var sections []doc.Section
	if rk.isWorthShowing() {
		t := rk.table(rk.shownPlaces())
		if len(t.Rows) > shownSlowest {
			t.Note = fmt.Sprintf("The %d slowest of %s, then the next that were slow for some reason other than their length.", shownSlowest, human.Count(rk.Len()))
		} else if len(t.Rows) < rk.Len() {
			t.Note = fmt.Sprintf("The %d slowest of %s.", shownSlowest, human.Count(rk.Len()))
		}
		sections = append(sections, doc.Section{Title: "Slowest requests", Tables: []doc.Table{t}})
	}
	if opened, ok := rk.Opened(); ok {
		sections = append(sections, opened)
	}
	return sections
}

func (rk Ranking) isWorthShowing() bool {
	return rk.Len() > 0 && rk.isTraffic() && (rk.Len() > 1 || rk.At(0).Cause.isFault())
}

// HasTraffic reports whether some log is a server's. If none is, a Ranking shows only a request that was opened.
func HasTraffic(data *dataset.Dataset) bool {
	return slices.ContainsFunc(data.Systems(), func(s *dataset.System) bool {
		return s.Requests().Design().Traffic || slices.ContainsFunc(s.Rows.Tables(), dataset.HasServer)
	})
}

func (rk Ranking) isTraffic() bool {
	slowest := rk.entries[0]
	return slowest.row().Traits().Class == record.Server || slowest.server.system.Requests().Design().Traffic
}

func (rk Ranking) shownPlaces() []int {
	var places []int
	for place := range min(rk.Len(), mostOutstanding) {
		if len(places) < shownSlowest+shownFaults && (place < shownSlowest || rk.At(place).Cause.isFault()) {
			places = append(places, place)
		}
	}
	return places
}

// Table lists every request.
func (rk Ranking) Table() doc.Table {
	places := make([]int, rk.Len())
	for i := range places {
		places[i] = i
	}
	return rk.table(places)
}

func (rk Ranking) table(places []int) doc.Table {
	t := doc.Table{Columns: []doc.Column{
		{Title: "Request"}, {Title: "Total", Numeric: true, Unit: record.Seconds}, {Title: "Prefill and decode"}, {Title: "Why"},
	}}
	for _, place := range places {
		e := rk.At(place)
		t.Rows = append(t.Rows, doc.Row{
			Cells: []doc.Cell{
				{Text: rk.nameOf(e.Request), Aside: endedAt(e.Request)}, doc.NumberCell(human.Seconds(e.Seconds), e.Seconds),
				e.phaseCell(rk.entries[0].seconds), doc.TextCell(e.Detail),
			},
			At:    doc.RefTo(e.Request),
			Opens: &doc.Assignment{Input: RequestInput, Value: rk.keyOf(e.Request)},
		})
	}
	return t
}

// phaseCell draws a request's phases as shares of the longest request.
func (e Explanation) phaseCell(longest float64) doc.Cell {
	p := e.phases
	scale := max(longest, p.total())
	return doc.Cell{Shares: []float64{p.decode / scale, p.prefill / scale, p.load / scale, p.queue / scale}}
}

// nameOf returns a request's id, else its line; with its source where there are several.
func (rk Ranking) nameOf(r record.Row) string {
	name := r.Text(record.RequestID)
	if name == "" {
		name = "at line " + strconv.Itoa(r.Line())
	}
	if instance := r.Text(record.Instance); instance != "" && len(rk.data.Systems()) > 1 {
		return name + " on " + instance
	}
	if len(rk.data.All.Tables()) > 1 {
		return name + " in " + r.Source()
	}
	return name
}

func endedAt(r record.Row) string {
	if moment := human.Moment(r); moment != "" {
		return "(" + moment + ")"
	}
	return ""
}

func (rk Ranking) keyOf(r record.Row) string {
	source := slices.IndexFunc(rk.data.All.Tables(), func(t *record.Table) bool { return t.ID == r.Table().ID })
	return strconv.Itoa(source+1) + ":" + strconv.Itoa(r.Line())
}

func oneLine(text string) string { return strings.ReplaceAll(text, "\n", "↵") }

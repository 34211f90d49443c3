package slowest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// RequestInput holds the request that is open: its id, or "SOURCE:LINE" with the sources counted from 1.
const RequestInput view.Input = "request"

// shownRequests is the length of the Overview's table.
const shownRequests = 8

// Sections returns the table of the slowest requests, and below it the one that is open.
// Planned runs and logs with nothing to explain get neither.
func (rk Ranking) Sections() []doc.Section {
	var sections []doc.Section
	if rk.isWorthShowing() {
		sections = append(sections, doc.Section{Title: "Slowest requests", Tables: []doc.Table{rk.Table(shownRequests)}})
	}
	if opened, ok := rk.Opened(); ok {
		sections = append(sections, opened)
	}
	return sections
}

func (rk Ranking) isWorthShowing() bool {
	if rk.Len() == 0 {
		return false
	}
	if rk.Len() == 1 {
		return !slices.Contains([]Cause{LongReply, LongPrompt, Unknown}, rk.At(0).Cause) && rk.isTraffic()
	}
	return rk.isTraffic()
}

func (rk Ranking) isTraffic() bool {
	slowest := rk.entries[0]
	return slowest.row().Traits().Class == record.Server || slowest.server.system.Requests().Design().Traffic
}

// Table lists the slowest requests, at most limit of them.
func (rk Ranking) Table(limit int) doc.Table {
	t := doc.Table{Columns: []doc.Column{
		{Title: "Request"}, {Title: "Total", Numeric: true, Unit: record.Seconds}, {Title: "Prefill and decode"}, {Title: "Why"},
	}}
	for place := range min(limit, rk.Len()) {
		e := rk.At(place)
		t.Rows = append(t.Rows, doc.Row{
			Cells: []doc.Cell{
				{Text: rk.nameOf(e.Request), Aside: human.Moment(e.Request)}, doc.NumberCell(human.Seconds(e.Seconds), e.Seconds),
				e.phaseCell(rk.entries[0].seconds), doc.TextCell(e.Detail),
			},
			At:    doc.RefTo(e.Request),
			Opens: &doc.Assignment{Input: RequestInput, Value: rk.keyOf(e.Request)},
		})
	}
	if rk.Len() > limit {
		t.Note = fmt.Sprintf("The slowest %d of %s. `tokscope slowest` lists them all.", limit, human.Count(rk.Len()))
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

func (rk Ranking) keyOf(r record.Row) string {
	source := slices.IndexFunc(rk.data.All.Tables(), func(t *record.Table) bool { return t.ID == r.Table().ID })
	return strconv.Itoa(source+1) + ":" + strconv.Itoa(r.Line())
}

func oneLine(text string) string { return strings.ReplaceAll(text, "\n", "↵") }

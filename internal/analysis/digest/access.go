package digest

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/filter"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	statusName = record.SourcePrefix + "status"
	pathName   = "path"
	shownPaths = 15
)

// An accessLog is the requests to a web server.
type accessLog struct {
	rows             record.Rows
	status, duration *record.Column
}

// findAccess returns the records that have an HTTP status and a path, or nil if they are few.
func findAccess(rows record.Rows) *accessLog {
	a, path := &accessLog{status: record.Col(statusName), duration: record.Col("duration_s")}, record.Col(pathName)
	if !slices.ContainsFunc(rows.Tables(), func(t *record.Table) bool { return a.status.In(t) && path.In(t) }) {
		return nil
	}
	a.rows = rows.Where(func(r record.Row) bool {
		status, _ := a.status.Num(r)
		return status >= 100 && status < 600 && path.Of(r).Present()
	})
	if a.rows.Len() == 0 || a.rows.Len()*10 < rows.Len() {
		return nil
	}
	return a
}

// An outcome is how some requests went.
type outcome struct {
	refused, failed int       // 4xx and 5xx
	durations       []float64 // the median and the 95th percentile, or nil
}

func (a *accessLog) outcomeOf(rows record.Rows) outcome {
	var o outcome
	var seconds []float64
	for r := range rows.All() {
		if status, _ := a.status.Num(r); status >= 500 {
			o.failed++
		} else if status >= 400 {
			o.refused++
		}
		if v, ok := a.duration.Num(r); ok && v >= 0 && v < largestFigure {
			seconds = append(seconds, v)
		}
	}
	if len(seconds) > 0 {
		o.durations = stats.Quantiles(seconds, 0.5, 0.95)
	}
	return o
}

func (a *accessLog) figures() []doc.Figure {
	n, o := a.rows.Len(), a.outcomeOf(a.rows)
	all := []doc.Figure{
		{Label: "Server errors", Value: human.Count(o.failed), Note: share(o.failed, n) + " of " + human.Plural(n, "request")},
		{Label: "Client errors", Value: human.Count(o.refused), Note: share(o.refused, n) + " with status 400 to 499"},
	}
	if o.durations != nil {
		all = append(all, doc.Figure{Label: "Median duration", Value: human.Seconds(o.durations[0]), Note: "95% within " + human.Seconds(o.durations[1])})
	}
	return all
}

// section is empty where there is no access log.
func (a *accessLog) section() doc.Section {
	if a == nil {
		return doc.Section{}
	}
	return doc.Section{Title: "Web requests", Tables: []doc.Table{a.table("Statuses", "Status", statusName), a.table("Paths", "Path", pathName)}}
}

// table has a row for each of a field's commonest values.
func (a *accessLog) table(title, heading, name string) doc.Table {
	codes, values := a.rows.Codes(name)
	groups := a.rows.Split(codes, len(values))
	order := make([]int32, len(values))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(i, j int32) int { return cmp.Or(groups[j].Len()-groups[i].Len(), int(i-j)) })
	t := doc.Table{Title: title, Columns: []doc.Column{{Title: heading}, numeric("Requests"), numeric("Share")}}
	if name == pathName {
		t.Columns = append(t.Columns, numeric("4xx"), numeric("5xx"))
		if left := len(order) - shownPaths; left > 0 {
			order, t.Note = order[:shownPaths], human.Plural(left, "rarer path")+" left out."
		}
	}
	if slices.ContainsFunc(a.rows.Tables(), a.duration.In) {
		t.Columns = append(t.Columns, numeric("Median duration"), numeric("95th percentile"))
	}
	for _, i := range order {
		rows, text := groups[i], values[i].String()
		o := a.outcomeOf(rows)
		cells := []doc.Cell{doc.TextCell(shorten(text)), countCell(rows.Len()), shareCell(rows.Len(), a.rows.Len())}
		if name == pathName {
			cells = append(cells, countCell(o.refused), countCell(o.failed))
		}
		for _, v := range o.durations {
			cells = append(cells, doc.NumberCell(human.Seconds(v), v))
		}
		for len(cells) < len(t.Columns) {
			cells = append(cells, doc.TextCell(human.Missing))
		}
		t.Rows = append(t.Rows, doc.Row{Cells: cells, At: doc.RefTo(rows.At(0)), Filter: filter.Term(name, "=", text)})
	}
	return t
}

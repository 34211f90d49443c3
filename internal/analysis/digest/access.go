package digest

import (
	"cmp"
	"slices"
	"strings"

	"tokscope/internal/analysis/filter"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	durationName = "duration_s"
	shownValues  = 15 // routes, clients, or pairs of a route and a status
	// leastWebShare is the share of the records that must be web requests for the log to be a web server's.
	leastWebShare = 0.1

	firstClientError, firstServerError = 400, 500
)

// An accessLog is the requests to a web server.
type accessLog struct {
	rows     record.Rows
	duration *record.Column
}

// findAccess returns the records that have an HTTP status and a route, or nil if they are few.
func findAccess(rows record.Rows) *accessLog {
	requests := rows.Having(record.HTTPStatus).Having(record.Route)
	if requests.Len() == 0 || float64(requests.Len()) < leastWebShare*float64(rows.Len()) {
		return nil
	}
	return &accessLog{requests, record.Col(durationName)}
}

// An outcome is how some requests went.
type outcome struct {
	refused, failed int       // 4xx and 5xx
	durations       []float64 // the median, the 95th and the 99th percentile, or nil
}

func (a *accessLog) outcomeOf(rows record.Rows) outcome {
	var o outcome
	var seconds []float64
	for r := range rows.All() {
		switch status := r.Or(record.HTTPStatus, 0); {
		case status >= firstServerError:
			o.failed++
		case status >= firstClientError:
			o.refused++
		}
		if v, ok := a.duration.Num(r); ok && v >= 0 && v < largestFigure {
			seconds = append(seconds, v)
		}
	}
	if len(seconds) > 0 {
		o.durations = stats.Quantiles(seconds, 0.5, 0.95, 0.99)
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
		all = append(all, doc.Figure{
			Label: "Median latency", Value: human.Seconds(o.durations[0]),
			Note: "p95 " + human.Seconds(o.durations[1]) + ", p99 " + human.Seconds(o.durations[2]),
		})
	}
	return all
}

// section is empty where there is no access log.
func (a *accessLog) section() doc.Section {
	if a == nil {
		return doc.Section{}
	}
	failures := a.rows.Where(func(r record.Row) bool { return r.Or(record.HTTPStatus, 0) >= firstClientError })
	tables := []doc.Table{
		a.table("Routes", a.rows, record.Route),
		a.table("Errors by route and status", failures, record.Route, record.HTTPStatus),
		a.table("Statuses", a.rows, record.HTTPStatus),
		a.table("Top clients", a.rows.Having(record.Client), record.Client),
	}
	return doc.Section{Title: "Web requests", Tables: slices.DeleteFunc(tables, func(t doc.Table) bool { return len(t.Rows) == 0 })}
}

var keyTitles = map[record.Field]string{record.Route: "Route", record.HTTPStatus: "Status", record.Client: "Client"}

// table has a row for each of the commonest values of some fields.
func (a *accessLog) table(title string, rows record.Rows, by ...record.Field) doc.Table {
	t := doc.Table{Title: title}
	var names []string
	for _, f := range by {
		names, t.Columns = append(names, f.Name()), append(t.Columns, doc.Column{Title: keyTitles[f]})
	}
	t.Columns = append(t.Columns, numeric("Requests"), numeric("Share"))
	countsErrors := !slices.Contains(by, record.HTTPStatus)
	if countsErrors {
		t.Columns = append(t.Columns, numeric("4xx"), numeric("5xx"))
	}
	if slices.ContainsFunc(rows.Tables(), a.duration.In) {
		for _, title := range []string{"Median", "p95", "p99"} {
			t.Columns = append(t.Columns, doc.Column{Title: title, Numeric: true, Unit: record.Seconds})
		}
	}
	groups := rows.GroupBy(names...)
	slices.SortStableFunc(groups, func(a, b record.Group) int { return cmp.Compare(b.Rows.Len(), a.Rows.Len()) })
	if left := len(groups) - shownValues; left > 0 {
		groups, t.Note = groups[:shownValues], human.Count(left)+" rarer ones are left out."
	}
	for _, g := range groups {
		var cells []doc.Cell
		var terms []string
		for i, v := range g.Key {
			cells, terms = append(cells, doc.TextCell(shorten(v.String()))), append(terms, filter.Term(names[i], "=", v.String()))
		}
		o := a.outcomeOf(g.Rows)
		cells = append(cells, doc.CountCell(g.Rows.Len()), shareCell(g.Rows.Len(), a.rows.Len()))
		if countsErrors {
			cells = append(cells, doc.CountCell(o.refused), doc.CountCell(o.failed))
		}
		for _, v := range o.durations {
			cells = append(cells, doc.NumberCell(human.Seconds(v), v))
		}
		for len(cells) < len(t.Columns) {
			cells = append(cells, doc.TextCell(human.Missing))
		}
		t.Rows = append(t.Rows, doc.Row{Cells: cells, At: doc.RefTo(g.Rows.At(0)), Filter: strings.Join(terms, " ")})
	}
	return t
}

package dataset

import (
	"slices"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A Tabulation summarises one field for each group of records.
type Tabulation struct {
	By      []string
	Value   string
	Rows    []TableRow
	LeftOut string // as Records.LeftOut words it
}

// A TableRow is one group's summary.
type TableRow struct {
	Key []record.Value // one for each of By; absent where the records lack it
	At  doc.Ref        // the group's first record
	stats.Summary
}

// Tabulate summarises value for each group, in the order of SortGroups.
func Tabulate(measured *Group, by []string, value string) Tabulation {
	t := Tabulation{By: by, Value: value, LeftOut: measured.LeftOut()}
	groups := measured.Runs.GroupBy(by...)
	SortGroups(groups)
	for _, g := range groups {
		if xs := Numbers(g.Rows, value); len(xs) > 0 {
			t.Rows = append(t.Rows, TableRow{g.Key, doc.RefTo(g.Rows.At(0)), stats.Summarise(xs)})
		}
	}
	return t
}

// Table returns t for people, with every row.
func (t Tabulation) Table() doc.Table {
	unit := UnitOf(t.Value)
	table := doc.Table{Title: WithUnit(Title(t.Value), unit)}
	for i, name := range t.By {
		numeric := slices.ContainsFunc(t.Rows, func(r TableRow) bool { return r.Key[i].Type() == record.Number })
		table.Columns = append(table.Columns, doc.Column{Title: name, Numeric: numeric, Unit: UnitOf(name)})
	}
	table.Columns = append(table.Columns, doc.Column{Title: "n", Numeric: true})
	for _, title := range []string{"median", "mean", "min", "max", "p95", "low", "high"} {
		table.Columns = append(table.Columns, doc.Column{Title: title, Numeric: true, Unit: unit})
	}
	for _, r := range t.Rows {
		row := doc.Row{At: r.At}
		for i, name := range t.By {
			row.Cells = append(row.Cells, Cell(name, r.Key[i]))
		}
		row.Cells = append(row.Cells, doc.NumberCell(human.Count(r.N), float64(r.N)))
		for _, f := range r.figures() {
			row.Cells = append(row.Cells, Cell(t.Value, f.Value))
		}
		table.Rows = append(table.Rows, row)
	}
	table.Note = "Low and high bound the median with 95% confidence, which takes 6 runs."
	if t.LeftOut != "" {
		table.Note += " " + t.LeftOut + "."
	}
	return table
}

func (r TableRow) figures() []Member {
	var low, high record.Value
	if r.HasInterval {
		low, high = record.Num(r.Low), record.Num(r.High)
	}
	return []Member{
		{"median", record.Num(r.Median)}, {"mean", record.Num(r.Mean)}, {"min", record.Num(r.Min)},
		{"max", record.Num(r.Max)}, {"p95", record.Num(r.P95)}, {"low", low}, {"high", high},
	}
}

// AppendJSONL appends a JSON object and a newline for each row.
func (t Tabulation) AppendJSONL(b []byte) []byte {
	for _, r := range t.Rows {
		b = AppendKeyed(b, t.By, r.Key, append([]Member{{"n", record.Num(float64(r.N))}}, r.figures()...))
	}
	return b
}

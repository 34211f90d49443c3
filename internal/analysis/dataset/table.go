package dataset

import (
	"cmp"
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

// SortGroups orders groups by their keys: numbers by size, and words as they first appear,
// since a harness runs its models in an order that means something to its author.
func SortGroups(groups []record.Group) {
	appeared := map[record.Value]int{}
	for _, g := range groups {
		for _, v := range g.Key {
			if v.Type() == record.Text && appeared[v] == 0 {
				appeared[v] = len(appeared) + 1
			}
		}
	}
	slices.SortFunc(groups, func(a, b record.Group) int {
		return slices.CompareFunc(a.Key, b.Key, func(v, w record.Value) int {
			if v != w && v.Type() == record.Text && w.Type() == record.Text {
				return cmp.Compare(appeared[v], appeared[w])
			}
			return v.Compare(w)
		})
	})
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

// A Member is a named value of a JSON object.
type Member struct {
	Name  string
	Value record.Value
}

// AppendKeyed appends a line of JSON: the object "key", then the members. What is absent is left out.
func AppendKeyed(b []byte, names []string, key []record.Value, members []Member) []byte {
	parts := make([]Member, len(key))
	for i, v := range key {
		if f, own := record.FieldNamed(names[i]); own {
			v = f.Printed(v)
		}
		parts[i] = Member{names[i], v}
	}
	b = appendMembers(append(b, `{"key":{`...), parts)
	return append(appendMembers(append(b, '}'), members), '}', '\n')
}

func appendMembers(b []byte, members []Member) []byte {
	for _, m := range members {
		if !m.Value.Present() {
			continue
		}
		if b[len(b)-1] != '{' {
			b = append(b, ',')
		}
		b = m.Value.AppendJSON(append(record.Str(m.Name).AppendJSON(b), ':'))
	}
	return b
}

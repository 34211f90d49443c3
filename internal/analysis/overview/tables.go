package overview

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A column of a table about items of some type. Its cell is empty where an item lacks the figure.
type column[T any] struct {
	doc.Column
	cell func(T) doc.Cell
}

func textColumn[T any](title string, text func(T) string) column[T] {
	return column[T]{doc.Column{Title: title}, func(item T) doc.Cell { return doc.TextCell(text(item)) }}
}

func numberHeading(title string, unit record.Unit) doc.Column {
	return doc.Column{Title: human.Join(" ", title, human.Symbol(unit)), Numeric: true, Unit: unit}
}

func numberColumn[T any](title string, unit record.Unit, value func(T) (float64, bool)) column[T] {
	return column[T]{numberHeading(title, unit), func(item T) doc.Cell {
		if v, ok := value(item); ok {
			return doc.NumberCell(human.Bare(unit, v), v)
		}
		return doc.Cell{}
	}}
}

func fieldColumn(title string, f record.Field) column[record.Row] {
	return numberColumn(title, f.Unit(), func(r record.Row) (float64, bool) { return r.Num(f) })
}

// timeColumn shows a moment of the shared clock as a record's own log would print it, or else as elapsed time.
func timeColumn[T any](data *dataset.Dataset, title string, moment func(T) (near record.Row, seconds float64, ok bool)) column[T] {
	return column[T]{numberHeading(title, record.Seconds), func(item T) doc.Cell {
		near, seconds, ok := moment(item)
		if !ok {
			return doc.Cell{}
		}
		if origin, dated := data.Origin(near); dated {
			return doc.NumberCell(human.TimeOfDay(origin+seconds), seconds)
		}
		return doc.NumberCell(human.Clock(max(seconds, 0)), max(seconds, 0))
	}}
}

const maxRows = 60

// tableOf makes a table of the first items, without the columns that none of them fills.
// total is how many there are in all, and noun what one is called.
func tableOf[T any](title, noun string, items []T, total int, at func(T) doc.Ref, columns ...column[T]) []doc.Table {
	items = items[:min(len(items), maxRows)]
	t := doc.Table{Title: title, Rows: make([]doc.Row, len(items))}
	for _, c := range columns {
		cells := make([]doc.Cell, len(items))
		for i, item := range items {
			cells[i] = c.cell(item)
		}
		if !slices.ContainsFunc(cells, func(c doc.Cell) bool { return c.Text != "" && c.Text != human.Missing }) {
			continue
		}
		t.Columns = append(t.Columns, c.Column)
		for i, cell := range cells {
			if cell.Text == "" {
				cell.Text = human.Missing
			}
			t.Rows[i].Cells = append(t.Rows[i].Cells, cell)
			t.Rows[i].At = at(items[i])
		}
	}
	if len(t.Columns) < 2 {
		return nil
	}
	if total > len(items) {
		t.Note = "The first " + human.Count(len(items)) + " of " + human.Plural(total, noun) + ". The Records tab has them all."
	}
	return []doc.Table{t}
}

// withNote adds a sentence to the note of a table that tableOf may have made.
func withNote(tables []doc.Table, note string) []doc.Table {
	for i := range tables {
		tables[i].Note = human.Join(" ", note, tables[i].Note)
	}
	return tables
}

func firstRows(rows record.Rows) []record.Row {
	return slices.Collect(rows.Slice(0, min(rows.Len(), maxRows)).All())
}

// shortTitle is a field's name for a headline figure or a narrow column.
func shortTitle(f record.Field) string {
	switch f.Base() {
	case record.DecodeTPS:
		return "Decode"
	case record.PrefillTPS:
		return "Prefill"
	case record.TTFTS:
		return "TTFT"
	case record.TPOTS:
		return "TPOT"
	case record.ITLS:
		return "ITL"
	default:
		return f.Base().Title()
	}
}

func term(f record.Field) string { return dataset.Term(f.Base().Name()) }

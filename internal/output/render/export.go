package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// exactUnits name the units of exact values where the screen shows them otherwise: "1 min 13 s", "62%", "4.1 GB".
var exactUnits = map[record.Unit]string{record.Seconds: "s", record.Fraction: "0 to 1", record.Bytes: "bytes", record.Tokens: "tokens"}

// An exportColumn is a table's column, or one of the further numbers in its cells.
type exportColumn struct {
	index  int
	number string // the Name in Cell.More; empty for the cell's own value
}

// export writes a table's exact values as CSV or JSON Lines.
func export(w io.Writer, t doc.Table, format doc.Format) error {
	columns := exportColumns(t)
	names := make([]string, len(columns))
	uses := map[string]int{}
	for i, c := range columns {
		name := c.heading(t.Columns[c.index])
		uses[name]++
		if uses[name] > 1 {
			name = fmt.Sprintf("%s %d", name, uses[name])
		}
		names[i] = name
	}
	out := NewRows(w, names, format)
	values := make([]record.Value, len(columns))
	for _, row := range t.Rows {
		for i, c := range columns {
			values[i] = c.value(cellAt(row, c.index))
		}
		out.Write(values)
	}
	return out.Flush()
}

func exportColumns(t doc.Table) []exportColumn {
	var columns []exportColumn
	for i := range t.Columns {
		own := []exportColumn{{index: i}}
		for _, row := range t.Rows {
			for _, n := range cellAt(row, i).More {
				if c := (exportColumn{i, n.Name}); !slices.Contains(own, c) {
					own = append(own, c)
				}
			}
		}
		columns = append(columns, own...)
	}
	return columns
}

func cellAt(row doc.Row, i int) doc.Cell {
	if i < len(row.Cells) {
		return row.Cells[i]
	}
	return doc.Cell{}
}

// heading is the column's title, the number's name and the unit: "Decode sd (tok/s)".
func (c exportColumn) heading(column doc.Column) string {
	title := cmp.Or(column.Title, fmt.Sprintf("column%d", c.index+1))
	unit := cmp.Or(exactUnits[column.Unit], human.Symbol(column.Unit))
	if unit != "" {
		title = strings.TrimSuffix(strings.TrimSuffix(title, " ("+unit+")"), " "+unit)
		unit = "(" + unit + ")"
	}
	return strings.Join(slices.DeleteFunc([]string{title, c.number, unit}, func(s string) bool { return s == "" }), " ")
}

func (c exportColumn) value(cell doc.Cell) record.Value {
	if c.number != "" {
		if i := slices.IndexFunc(cell.More, func(n doc.Number) bool { return n.Name == c.number }); i >= 0 {
			return record.Num(cell.More[i].Value)
		}
		return record.Value{}
	}
	switch {
	case cell.Exact != nil:
		return record.Num(*cell.Exact)
	case cell.Text == human.Missing:
		return record.Value{}
	}
	return record.Str(cell.Text)
}

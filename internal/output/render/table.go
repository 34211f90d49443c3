package render

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// Table writes t as text, Markdown, CSV or JSON Lines. The last two have the exact values.
func Table(w io.Writer, t doc.Table, format doc.Format) error {
	if format == doc.CSV || format == doc.JSONL {
		return exact(w, t, format)
	}
	var b strings.Builder
	if format == doc.Text {
		textTable(&b, t)
	} else {
		markdownTable(&b, t)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func exact(w io.Writer, t doc.Table, format doc.Format) error {
	names := make([]string, len(t.Columns))
	seen := map[string]int{}
	for i, c := range t.Columns {
		if names[i] = c.Title; c.Title == "" {
			names[i] = fmt.Sprintf("column%d", i+1)
		}
		if seen[names[i]]++; seen[names[i]] > 1 {
			names[i] = fmt.Sprintf("%s %d", names[i], seen[names[i]])
		}
	}
	out := NewRows(w, names, format)
	values := make([]record.Value, len(names))
	for _, row := range t.Rows {
		clear(values)
		for i, c := range row.Cells[:min(len(row.Cells), len(values))] {
			if c.Exact != nil {
				values[i] = record.Num(*c.Exact)
			} else if c.Text != human.Missing {
				values[i] = record.Str(c.Text)
			}
		}
		out.Write(values)
	}
	return out.Flush()
}

// CellText returns all that a cell shows, as text.
func CellText(c doc.Cell) string {
	if c.Text == "" && len(c.Spark) > 0 {
		return sparkline(c.Spark)
	}
	return strings.TrimSpace(c.Text + " " + c.Aside)
}

func sparkline(values []float64) string {
	blocks := []rune(" ▁▂▃▄▅▆▇█")
	top := 0.0
	for _, v := range values {
		top = max(top, v)
	}
	line := make([]rune, len(values))
	for i, v := range values {
		if line[i] = '·'; v > 0 {
			line[i] = blocks[1+int(v/top*float64(len(blocks)-2))]
		}
	}
	return string(line)
}

// grid returns the header and the rows as escaped text, without the columns that have none.
func grid(t doc.Table, escape func(string) string) (columns []doc.Column, cells [][]string) {
	cells = make([][]string, len(t.Rows)+1)
	for i, c := range t.Columns {
		column := []string{escape(c.Title)}
		used := c.Title != ""
		for _, row := range t.Rows {
			text := ""
			if i < len(row.Cells) {
				text = escape(CellText(row.Cells[i]))
			}
			column, used = append(column, text), used || text != ""
		}
		if used {
			columns = append(columns, c)
			for k := range cells {
				cells[k] = append(cells[k], column[k])
			}
		}
	}
	return columns, cells
}

func textTable(b *strings.Builder, t doc.Table) {
	columns, cells := grid(t, Printable)
	widths := make([]int, len(columns))
	for _, row := range cells {
		for i, c := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(c))
		}
	}
	for _, row := range cells {
		var line strings.Builder
		for i, c := range row {
			pad := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(c))
			if columns[i].Numeric {
				line.WriteString(pad + c + "  ")
			} else {
				line.WriteString(c + pad + "  ")
			}
		}
		b.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	wrap(b, "", t.Note)
}

func markdownTable(b *strings.Builder, t doc.Table) {
	columns, cells := grid(t, markdown)
	for k, row := range cells {
		b.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if k > 0 {
			continue
		}
		for _, c := range columns {
			if c.Numeric {
				b.WriteString("|--:")
			} else {
				b.WriteString("|---")
			}
		}
		b.WriteString("|\n")
	}
	if t.Note != "" {
		b.WriteString("\n" + markdown(t.Note) + "\n")
	}
}

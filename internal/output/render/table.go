package render

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"tokscope/internal/model/doc"
)

// Table writes t as text, Markdown, CSV or JSON Lines. The last two have the exact values.
func Table(w io.Writer, t doc.Table, format doc.Format) error {
	if format == doc.CSV || format == doc.JSONL {
		return export(w, t, format)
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
		line[i] = '·'
		if v > 0 {
			line[i] = blocks[1+int(v/top*float64(len(blocks)-2))]
		}
	}
	return string(line)
}

// onlyDrawn reports whether a column is bars, which text cannot show.
func onlyDrawn(t doc.Table, column int) bool {
	return slices.ContainsFunc(t.Rows, func(row doc.Row) bool { return len(cellAt(row, column).Shares) > 0 })
}

// grid returns the header and the rows as escaped text, without the columns that have none.
func grid(t doc.Table, escape func(string) string) (columns []doc.Column, cells [][]string) {
	cells = make([][]string, len(t.Rows)+1)
	for i, c := range t.Columns {
		column := []string{escape(c.Title)}
		used := c.Title != "" && !onlyDrawn(t, i)
		for _, row := range t.Rows {
			text := escape(CellText(cellAt(row, i)))
			column = append(column, text)
			used = used || text != ""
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

package render

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"tokscope/internal/api"
	"tokscope/internal/doc"
	"tokscope/internal/human"
	"tokscope/internal/record"
)

// Table writes t as text, Markdown, CSV or JSON Lines. The last two have the exact values.
func Table(w io.Writer, t doc.Table, format api.Format) error {
	if format == api.CSV || format == api.JSONL {
		return exact(w, t, format)
	}
	var b strings.Builder
	if format == api.Text {
		textTable(&b, t)
	} else {
		markdownTable(&b, t)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func exact(w io.Writer, t doc.Table, format api.Format) error {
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

// Rows streams values under a header, as CSV or JSON Lines.
type Rows struct {
	names []string
	w     *bufio.Writer
	csv   *csv.Writer
	cells []string
}

// NewRows starts a table. Errors are kept for Flush.
func NewRows(w io.Writer, names []string, format api.Format) *Rows {
	r := &Rows{names: names, w: bufio.NewWriter(w)}
	if format == api.CSV {
		r.csv = csv.NewWriter(r.w)
		header := make([]record.Value, len(names))
		for i, name := range names {
			header[i] = record.Str(name)
		}
		r.Write(header)
	}
	return r
}

// Write adds a row, with one value for each name.
func (r *Rows) Write(values []record.Value) {
	if r.csv != nil {
		r.cells = r.cells[:0]
		for _, v := range values {
			r.cells = append(r.cells, spreadsheet(v.String()))
		}
		_ = r.csv.Write(r.cells) // the buffer keeps its first error
		return
	}
	var o Object
	for i, v := range values {
		o.Add(r.names[i], v)
	}
	_, _ = r.w.Write(o.Line()) // as above
}

// Flush ends the table.
func (r *Rows) Flush() error {
	if r.csv != nil {
		r.csv.Flush()
	}
	return r.w.Flush()
}

// An Object builds a JSON object with its members in order.
type Object struct{ b []byte }

// Add adds a member, unless v is absent.
func (o *Object) Add(name string, v record.Value) {
	if v.Present() {
		o.Raw(name, v.AppendJSON(nil))
	}
}

// Raw adds a member that is JSON already.
func (o *Object) Raw(name string, value []byte) {
	if len(o.b) > 0 {
		o.b = append(o.b, ',')
	}
	if name == "" {
		o.b = append(o.b, `""`...)
	} else {
		o.b = record.Str(name).AppendJSON(o.b)
	}
	o.b = append(append(o.b, ':'), value...)
}

// JSON returns the object.
func (o *Object) JSON() []byte { return append(append([]byte{'{'}, o.b...), '}') }

// Line returns the object and a newline.
func (o *Object) Line() []byte { return append(o.JSON(), '\n') }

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

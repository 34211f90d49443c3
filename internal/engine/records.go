package engine

import (
	"bufio"
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
	"tokscope/internal/output/render"
)

const maxCell = 300 // characters shown of a value

// A listing is the selected records in the order of the Records tab.
type listing struct {
	sort       string
	descending bool
	rows       record.Rows
	shown      record.Rows // rows as the Records tab shows them: with no sort, those with figures first
	proposed   []string
}

func (e *Engine) listed(v view.View) (*listing, error) {
	s, err := e.selected(v)
	if err != nil {
		return nil, err
	}
	if e.listing == nil {
		e.listing = &listing{rows: s.dataset.Matched, proposed: proposeColumns(s.dataset.Matched)}
	}
	if l := e.listing; l.sort != v.Records.Sort || l.descending != v.Records.Descending {
		l.sort, l.descending, l.rows = v.Records.Sort, v.Records.Descending, s.dataset.Matched
		l.shown = record.Rows{}
		if l.sort != "" {
			l.rows = s.dataset.Matched.Pick(stats.Order(sortKeys(s.dataset.Matched, l.sort, l.descending)))
		}
	}
	return e.listing, nil
}

// sortKeys returns a number for each record that sorts as its value does, and NaN where it has none.
func sortKeys(rows record.Rows, name string, descending bool) []float64 {
	sign := 1.0
	if descending {
		sign = -1
	}
	keys, onlyNumbers := rows.Floats(name)
	if !onlyNumbers {
		return rankKeys(rows, name, sign, keys)
	}
	for i := range keys {
		keys[i] *= sign
	}
	return keys
}

func rankKeys(rows record.Rows, name string, sign float64, keys []float64) []float64 {
	codes, values := rows.Codes(name)
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return compareNaturally(values[a], values[b]) })
	ranks := make([]float64, len(values))
	for rank, code := range order {
		ranks[code] = sign * float64(rank)
		if !values[code].Present() {
			ranks[code] = math.NaN()
		}
	}
	for i, code := range codes {
		keys[i] = ranks[code]
	}
	return keys
}

// compareNaturally puts request "9" before request "10".
func compareNaturally(a, b record.Value) int {
	aDigits, bDigits := isDigits(a), isDigits(b)
	switch {
	case aDigits && bDigits && len(a.String()) != len(b.String()):
		return len(a.String()) - len(b.String())
	case aDigits && !bDigits && b.Type() != record.Number:
		return -1
	case bDigits && !aDigits && a.Type() != record.Number:
		return 1
	}
	return a.Compare(b)
}

func isDigits(v record.Value) bool {
	return v.Type() == record.Text && !slices.ContainsFunc([]byte(v.String()), func(c byte) bool { return c < '0' || c > '9' })
}

// Records returns n rows of the Records tab, from a position on.
func (e *Engine) Records(_ context.Context, v view.View, from, n int) (api.Listing, error) {
	l, err := e.listed(v)
	if err != nil {
		return api.Listing{}, err
	}
	if l.shown.Len() == 0 {
		l.shown = l.rows
		if l.sort == "" {
			l.shown = openingRows(l.rows)
		}
	}
	from = max(0, min(from, l.rows.Len()))
	out := api.Listing{Total: l.rows.Len(), Columns: v.Records.Columns, Available: l.rows.Names(), From: from}
	if out.Total == 0 {
		out.Empty = e.WhyEmpty(v)
	}
	if len(out.Columns) == 0 {
		out.Columns = l.proposed
	}
	out.Table = recordTable(l.shown.Slice(from, from+max(0, min(n, l.rows.Len()-from))), out.Columns, l.rows)
	return out, nil
}

// recordTable lays out a window of all. A column's alignment follows all, so that it holds while scrolling.
func recordTable(window record.Rows, names []string, all record.Rows) doc.Table {
	t := doc.Table{Rows: make([]doc.Row, window.Len())}
	for i := range t.Rows {
		t.Rows[i] = doc.Row{At: doc.RefTo(window.At(i)), Cells: make([]doc.Cell, len(names))}
	}
	for k, name := range names {
		col := record.Col(name)
		t.Columns = append(t.Columns, doc.Column{Title: name, Numeric: isNumeric(col, all)})
		for i := range t.Rows {
			t.Rows[i].Cells[k] = recordCell(name, col.Printed(window.At(i)))
		}
	}
	return t
}

func recordCell(name string, v record.Value) doc.Cell {
	switch {
	case !v.Present():
		return doc.Cell{}
	case name == record.LineField.Name():
		return doc.TextCell(v.String())
	}
	cell := dataset.Cell(name, v)
	cell.Text = cut(cell.Text, maxCell)
	return cell
}

func isNumeric(col *record.Column, rows record.Rows) bool {
	if f, own := col.Field(); own {
		return f.Unit() != record.Words && f.Unit() != record.Instant
	}
	const look = 2000
	for i := range min(rows.Len(), look) {
		if v := col.Of(rows.At(i)); v.Present() {
			return v.Type() == record.Number
		}
	}
	return false
}

// WriteRecords writes every record in view. JSON Lines has every field, as CSV has unless the user chose columns; the others have the view's columns.
func (e *Engine) WriteRecords(ctx context.Context, w io.Writer, v view.View, format doc.Format) error {
	l, err := e.listed(v)
	if err != nil {
		return err
	}
	switch format {
	case doc.JSONL:
		return writeJSONL(ctx, w, l.rows)
	case doc.CSV:
		return writeCSV(ctx, w, l.rows, v.Records.Columns)
	default:
		columns := v.Records.Columns
		if len(columns) == 0 {
			columns = l.proposed
		}
		return writeTable(ctx, w, l.rows, columns, format)
	}
}

// tableBlock is how many rows of a table are laid out at a time. Each block has its own header and widths.
const tableBlock = 5000

func writeTable(ctx context.Context, w io.Writer, rows record.Rows, columns []string, format doc.Format) error {
	for from := 0; from == 0 || from < rows.Len(); from += tableBlock {
		if from > 0 {
			if _, err := io.WriteString(w, "\n"); err != nil {
				return err
			}
		}
		block := recordTable(rows.Slice(from, min(from+tableBlock, rows.Len())), columns, rows)
		if err := errors.Join(render.Table(w, block, format), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func writeJSONL(ctx context.Context, w io.Writer, rows record.Rows) error {
	out := bufio.NewWriterSize(w, 64<<10)
	var enc record.Encoder
	for r := range rows.All() {
		if _, err := out.Write(append(enc.Append(out.AvailableBuffer(), r), '\n')); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return out.Flush()
}

func writeCSV(ctx context.Context, w io.Writer, rows record.Rows, names []string) error {
	if len(names) == 0 {
		names = rows.Names()
	}
	columns := make([]*record.Column, len(names))
	for i, name := range names {
		columns[i] = record.Col(name)
	}
	out := render.NewRows(w, names, doc.CSV)
	values := make([]record.Value, len(names))
	for r := range rows.All() {
		for i, col := range columns {
			values[i] = col.Printed(r)
		}
		out.Write(values)
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return out.Flush()
}

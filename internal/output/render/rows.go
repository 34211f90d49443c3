package render

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// Rows streams values under a header, as CSV or JSON Lines.
type Rows struct {
	names []string
	w     *bufio.Writer
	csv   *csv.Writer
	cells []string
}

// NewRows starts a table. Errors are kept for Flush.
func NewRows(w io.Writer, names []string, format doc.Format) *Rows {
	r := &Rows{names: names, w: bufio.NewWriter(w)}
	if format == doc.CSV {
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
	o.b = append(append(append(o.b, Quote(name)...), ':'), value...)
}

// JSON returns the object.
func (o *Object) JSON() []byte { return append(append([]byte{'{'}, o.b...), '}') }

// Line returns the object and a newline.
func (o *Object) Line() []byte { return append(o.JSON(), '\n') }

// Quote returns s as a JSON string.
func Quote(s string) []byte {
	if s == "" {
		return []byte(`""`)
	}
	return record.Str(s).AppendJSON(nil)
}

// CSVFromJSONL writes JSON Lines as CSV, so that both forms have the same names. The members of an
// inner object get columns of their own, under a dotted name where theirs is taken.
func CSVFromJSONL(w io.Writer, jsonl []byte) error {
	var names []string
	var rows []map[string]record.Value
	for line := range bytes.Lines(jsonl) {
		row := map[string]record.Value{}
		err := eachMember(line, "", func(name string, v record.Value) {
			row[name] = v
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		})
		if err != nil {
			return err
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		return nil
	}
	header := slices.Clone(names)
	for i, name := range names {
		if _, inner, nested := strings.Cut(name, "."); nested && !slices.Contains(header, inner) {
			header[i] = inner
		}
	}
	out := NewRows(w, header, doc.CSV)
	values := make([]record.Value, len(names))
	for _, row := range rows {
		for i, name := range names {
			values[i] = row[name]
		}
		out.Write(values)
	}
	return out.Flush()
}

// eachMember calls put, in order, for each member of a JSON object and of the objects within it.
func eachMember(object []byte, prefix string, put func(name string, v record.Value)) error {
	in := json.NewDecoder(bytes.NewReader(object))
	if _, err := in.Token(); err != nil {
		return err
	}
	for in.More() {
		key, err := in.Token()
		if err != nil {
			return err
		}
		var raw json.RawMessage
		if err := in.Decode(&raw); err != nil {
			return err
		}
		name, text := prefix+fmt.Sprint(key), string(raw)
		switch raw[0] {
		case '{':
			err = eachMember(raw, name+".", put)
		case '"':
			err = json.Unmarshal(raw, &text)
			fallthrough
		default:
			put(name, record.Str(text))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

package llamacpp

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
)

// A result is one row of a benchmark under the source's names, whatever form it was printed in.
type result []fact

func resultOfCells(names, cells []string) result {
	row := make(result, 0, len(names))
	var notation scan.Notation
	for i, cell := range cells[:min(len(cells), len(names))] {
		row = append(row, fact{names[i], cellValue(&notation, names[i], cell)})
	}
	return row
}

// resultOfRow is resultOfCells without a last cell that the end of the log may have cut:
// one that lacks the bar or the quote that its line began with.
func resultOfRow(names, cells []string, l *text.Line) result {
	if b := scan.SkipSpace(l.Text); len(b) > 0 && (b[0] == '|' || b[0] == '"') && b[len(b)-1] != b[0] && l.Unended {
		cells = cells[:min(len(cells), len(names)-1)]
	}
	return resultOfCells(names, cells)
}

func resultOfObject(o *format.JSON) result {
	row := make(result, 0, len(o.Items))
	o.EachScalar("", func(name string, v record.Value) { row = append(row, fact{name, v}) })
	return row
}

// cellValue reads a cell as a number if it is one. A commit such as 1e409123 only looks like one.
func cellValue(notation *scan.Notation, name, cell string) record.Value {
	if !strings.ContainsFunc(cell, isWordLetter) && !slices.Contains(textColumns, name) {
		if v, ok := scan.Whole(cell); ok {
			return record.Num(float64(v))
		}
		isCount := strings.HasPrefix(name, "n_") || strings.HasSuffix(name, "_ns") || slices.Contains(countColumns, name)
		if v, ok := notation.Cell(cell, isCount); ok {
			return record.Num(v)
		}
	}
	if strings.Contains(cell, "  ") || strings.ContainsRune(cell, '\t') {
		cell = strings.Join(strings.Fields(cell), " ")
	}
	return record.Str(strings.TrimSpace(cell))
}

// isWordLetter reports whether c is a letter that no number has.
func isWordLetter(c rune) bool { return unicode.IsLetter(c) && c != 'e' && c != 'E' }

var textColumns = []string{"build_commit", "tensor_split", "ts"}

var countColumns = []string{"model_size", "model_n_params", "build_number", "PP", "TG", "N_KV"}

// value returns the value under the first of some names that has one.
func (r result) value(names ...string) record.Value {
	for _, name := range names {
		for i := range r {
			if r[i].name == name && r[i].value.Present() {
				return r[i].value
			}
		}
	}
	return record.Value{}
}

func (r result) text(names ...string) string { return r.value(names...).String() }

func (r result) num(names ...string) float64 {
	v := r.value(names...)
	if v.Type() == record.Text {
		number, n := scan.Float(v.String())
		return orMissing(number, n > 0 && n == len(v.String()))
	}
	return orMissing(v.Num())
}

func (r result) count(names ...string) int {
	v := r.num(names...)
	return max(toCount(v, given(v)), 0)
}

// putIn gives a record every value of the row.
func (r result) putIn(d *record.Draft) {
	for _, f := range r {
		d.Put(f.name, f.value)
	}
}

// columnNames returns a header's cells with their padding made even.
func columnNames(h format.Header) []string {
	names := make([]string, len(h.Cells))
	for i, cell := range h.Cells {
		names[i] = strings.Join(strings.Fields(strings.Trim(cell, "*")), " ")
	}
	return names
}

func hasAll(names []string, wanted ...string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(names, name) })
}

// A benchTable is one run of a benchmark: its setups, one for each model.
type benchTable struct {
	line   int
	start  record.Setup // what the lines above it say of the devices and the command
	scopes []*record.Scope
}

// numberTables gives each table a section if two could not be told apart otherwise,
// as when the same command's output is pasted from before and after a change.
func numberTables(b *record.Builder, tables []*benchTable) {
	seen := map[[3]string]*benchTable{}
	alike := false
	for _, t := range tables {
		for _, scope := range t.scopes {
			key := [3]string{b.HeadingAt(t.line), scope.Setup().Model, scope.Setup().Build}
			alike = alike || seen[key] != nil && seen[key] != t
			seen[key] = t
		}
	}
	if !alike {
		return
	}
	for i, t := range tables {
		for _, scope := range t.scopes {
			scope.Set(record.Section, record.Str("table "+strconv.Itoa(i+1)))
		}
	}
}

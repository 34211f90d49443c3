package loadtest

import (
	"bytes"
	"strings"

	"tokscope/internal/input/preamble"
	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// A metric is what a tool's label stands for: a field, and the unit of its number, or nil for the field's own.
type metric struct {
	field record.Field
	unit  *scan.Unit
}

func (m metric) set(d *record.Draft, s record.Stat, v float64) {
	if m.field != 0 && v >= 0 {
		d.Set(m.field.With(s), m.unit.Convert(v))
	}
}

// A labelledResult is a test that is printed as labels and values, and ends where a label comes again.
type labelledResult struct {
	draft *record.Draft
	seen  map[string]bool
}

func newLabelledResult(sink *format.Sink, formatName string, l *text.Line) *labelledResult {
	r := &labelledResult{draft: sink.Draft(formatName, record.Summary, l.Number), seen: map[string]bool{}}
	r.draft.Scope = sink.NewScope(nil)
	r.draft.Stamp(l.Time)
	return r
}

// cutLabel reads "label: value", after any logger's preamble.
func cutLabel(l *text.Line) (label, value string, ok bool) {
	b := l.Text
	if !scan.HasPrefix(scan.SkipSpace(b), "[") || l.Time.Form != clock.None {
		b = b[preamble.Read(l).End:]
	}
	before, after, ok := bytes.Cut(b, []byte(":"))
	if !ok || len(before) > maxLabel {
		return "", "", false
	}
	return strings.Join(strings.Fields(string(before)), " "), string(scan.Trim(after)), true
}

// wholeNumber returns the number that a value begins with, unless the source ends within it.
func wholeNumber(l *text.Line, value string, decimals int) (float64, bool) {
	v, n := scan.Measure(value)
	return v, n > 0 && (!bytes.HasSuffix(l.Text, []byte(value[:n])) || dialect.Intact(l, value[:n], decimals))
}

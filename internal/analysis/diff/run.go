package diff

import (
	"context"
	"strings"

	"tokscope/internal/analysis/errorgroup"
	"tokscope/internal/analysis/patterns"
	"tokscope/internal/input/text"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A Severity says how much a line is like an error.
type Severity uint8

// The severities.
const (
	Plain       Severity = iota
	Warning              // by its level
	Summary              // it says only that something failed
	SoundsWrong          // by its words
	Error                // by its level
)

const (
	// mostEntries bounds the distinct entries of a run. Later ones are counted together.
	mostEntries    = 200_000
	longestMessage = 1000
)

// A Run is a log as the distinct entries in it. An entry is a line with its stack trace.
type Run struct {
	table   *record.Table
	entries []*entry // in order of first appearance
	byKey   map[key]*entry
	total   int
}

// A key is what entries share that are the same.
type key struct {
	shape, cause uint64
	isError      bool
	status       float64
	route        string
}

type entry struct {
	key               key
	template, message string
	words             []uint64
	severity          Severity
	count             int
	traced            record.Row // the first one's record, if it has a stack trace
	line, lastLine    int
}

// Read goes through the text of a log. Where kept is set, only the lines that it accepts count.
func Read(ctx context.Context, t *record.Table, src *text.Source, kept func(line int) bool, progress func(done int64)) (*Run, error) {
	r := &reader{Run: &Run{table: t, byKey: map[key]*entry{}}, rows: record.All(t)}
	err := src.Scan(ctx, text.Options{Progress: progress}, func(l *text.Line) {
		if len(l.Text) > 0 && !l.Redrawn && l.Piece == text.Whole && l.Number > r.readTo && (kept == nil || kept(l.Number)) {
			r.line(l)
		}
	})
	return r.Run, err
}

type reader struct {
	*Run
	rows          record.Rows
	next          int // the first of rows that is not before the line at hand
	readTo        int // the last line of the last entry
	shaper, cause patterns.Shaper
}

func (r *reader) line(l *text.Line) {
	for r.next < r.rows.Len() && r.rows.At(r.next).Line() < l.Number {
		r.next++
	}
	k := key{shape: r.shaper.ReadLine(l)}
	level, cause := "", ""
	var row record.Row
	r.readTo = l.Number
	if r.next < r.rows.Len() && r.rows.At(r.next).Line() == l.Number {
		row = r.rows.At(r.next)
		k.status, k.route = row.Or(record.HTTPStatus, 0), row.Text(record.Route)
		if row.Kind() == record.Event {
			level, cause, r.readTo = row.Text(record.Level), errorgroup.Cause(row), errorgroup.LastLine(row)
		}
	}
	k.isError = level == record.Error
	if cause != "" {
		k.cause = r.cause.Read([]byte(cause))
	}
	if r.byKey[k] == nil && len(r.entries) >= mostEntries {
		k = key{}
	}
	e := r.byKey[k]
	if e == nil {
		e = r.newEntry(k, l.Number, level, cause)
		if cause != "" {
			e.traced = row
		}
		r.byKey[k], r.entries = e, append(r.entries, e)
	}
	e.count++
	r.total++
}

func (r *reader) newEntry(k key, line int, level, cause string) *entry {
	e := &entry{key: k, line: line, lastLine: r.readTo, template: r.shaper.Template(), message: r.shaper.Message(), words: r.shaper.Words()}
	if k == (key{}) {
		e.template = patterns.OtherLines
	}
	if cause != "" && !strings.Contains(e.message, cause) {
		e.template += " … " + r.cause.Template()
		e.message, e.words = cause, append(e.words, r.cause.Words()...)
	}
	e.template, e.message = human.Clip(e.template, longestMessage), human.Clip(strings.TrimLeft(e.message, " \t|>"), longestMessage)
	e.severity = severityOf(e.message, level)
	return e
}

func severityOf(message, level string) Severity {
	isCommand := strings.HasPrefix(message, "+ ") || strings.HasPrefix(message, "++ ")
	soundsWrong := level == record.Error || errorgroup.SoundsLikeError(message) && !isCommand
	switch {
	case soundsWrong && errorgroup.IsSummary(message):
		return Summary
	case level == record.Error:
		return Error
	case level == record.Warning:
		return Warning
	case soundsWrong:
		return SoundsWrong
	}
	return Plain
}

func (r *Run) countOf(k key) int {
	if e := r.byKey[k]; e != nil {
		return e.count
	}
	return 0
}

// vocabulary returns the words that the run prints.
func (r *Run) vocabulary() map[uint64]bool {
	words := map[uint64]bool{}
	for _, e := range r.entries {
		for _, word := range e.words {
			words[word] = true
		}
	}
	return words
}

// OwnErrors counts the distinct errors that r has and other lacks. Of two runs, the one with more is likelier the bad one.
func (r *Run) OwnErrors(other *Run) int {
	n := 0
	for _, e := range r.entries {
		if e.severity >= Summary && other.countOf(e.key) == 0 {
			n++
		}
	}
	return n
}

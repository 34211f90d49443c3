package parse

import (
	"iter"
	"math"
	"time"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
)

// A Log is what was read from one input. It and its records are not safe for concurrent use.
type Log struct {
	// Problems are the parts that could not be read, or that are ambiguous.
	Problems []Problem

	tables []*record.Table
}

// A Problem is a part of a source that could not be read, or that is ambiguous.
type Problem struct {
	Source  string
	Line    int    // from 1; 0 for the source as a whole
	Message string // a sentence that names the cause
	Count   int    // how often it occurred; Line is the first time
}

func (l *Log) add(t *record.Table) {
	l.tables = append(l.tables, t)
	for _, p := range t.Problems {
		l.Problems = append(l.Problems, Problem{t.Source, p.Line, p.Message, p.Count})
	}
}

// Records yields every record, by source and then by line.
func (l *Log) Records() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for row := range record.All(l.tables...).All() {
			if !yield(Record{row}) {
				return
			}
		}
	}
}

// A Record is one request, benchmark result, sensor reading, event or other row of a log.
//
// It has tokscope's fields, such as "decode_tps", which mean the same in every format and have fixed
// units, and the log's own. Where both have one name, "fields.NAME" is the log's.
type Record struct{ row record.Row }

// Source returns the name of the log that holds r.
func (r Record) Source() string { return r.row.Source() }

// Format returns the name of the format that read r.
func (r Record) Format() string { return r.row.Format() }

// Kind returns "request", "progress", "summary", "interval", "sample", "event" or "row".
func (r Record) Kind() string { return r.row.Kind().String() }

// Line returns r's line, from 1.
func (r Record) Line() int { return r.row.Line() }

// Lines returns, in order, r's line and every other that gave it a value of its own.
func (r Record) Lines() []int { return r.row.Lines() }

// Number returns the number in the named field, and whether there is one.
func (r Record) Number(name string) (float64, bool) { return record.Col(name).Num(r.row) }

// Text returns the named field as `tokscope records` prints it, or "" where r lacks it.
func (r Record) Text(name string) string { return record.Col(name).Printed(r.row).String() }

// Time returns r's wall clock in the log's own zone, or in UTC where it names none.
// It reports false unless the log gives the year, the day and the time.
func (r Record) Time() (time.Time, bool) {
	stamp := r.row.Clock()
	if stamp.Form != clock.Dated {
		return time.Time{}, false
	}
	return time.UnixMicro(int64(math.Round(stamp.Seconds * 1e6))).In(time.FixedZone("", int(stamp.Zone)*60)), true
}

// Names returns the names of the fields that r holds: tokscope's, and then the log's.
func (r Record) Names() []string {
	var names []string
	for _, f := range r.row.Table().OwnFields() {
		if r.row.Has(f) {
			names = append(names, f.Name())
		}
	}
	for name := range r.row.SourceFields() {
		names = append(names, record.NameOf(name))
	}
	return names
}

// MarshalJSON returns r as `tokscope records -format jsonl` prints it.
func (r Record) MarshalJSON() ([]byte, error) { return new(record.Encoder).Append(nil, r.row), nil }

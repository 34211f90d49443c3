package findings

import (
	"cmp"
	"math"
	"strconv"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// times writes "once" or "3 times".
func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return human.Count(n) + " times"
}

// roughly writes an estimated count with three digits.
func roughly(n float64) string {
	unit := math.Pow(10, max(math.Floor(math.Log10(max(n, 1)))-2, 0))
	return human.Count(math.Round(n/unit) * unit)
}

// nameOf writes "request 7", or where the log has no ids, "the request at line 12".
func nameOf(r record.Row) string {
	if id := r.Text(record.RequestID); id != "" {
		return "request " + id
	}
	return "the request at line " + strconv.Itoa(r.Line())
}

// in writes " for qwen3-8b, threads 8", or nothing where the log has one series.
func in(label string) string {
	if label == "" {
		return ""
	}
	return " for " + label
}

// when writes " at 14:18:05" by the log's own clock, else " at 5:12 into the log", else nothing.
func (s *source) when(r record.Row) string {
	if r.Clock().Form != clock.None {
		return " at " + human.Moment(r)
	}
	if r.Has(record.TimeS) {
		return " at " + human.Moment(r) + " into the log"
	}
	return ""
}

// at is when, or the record's line in a log without a clock.
func (s *source) at(r record.Row) string {
	return cmp.Or(s.when(r), " at line "+strconv.Itoa(r.Line()))
}

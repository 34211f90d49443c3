package dialect

import (
	"math"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
)

// A Phase is the fields of prefill, or those of decode.
type Phase struct {
	Name                               string
	Tokens, Seconds, Speed, Throughput record.Field
}

// The phases.
var (
	Prefill = Phase{record.Prefill, record.PromptTokens, record.PrefillS, record.PrefillTPS, record.InputThroughput}
	Decode  = Phase{record.Decode, record.OutputTokens, record.DecodeS, record.DecodeTPS, record.OutputThroughput}
)

// PhaseOf returns Decode or Prefill.
func PhaseOf(isDecode bool) Phase {
	if isDecode {
		return Decode
	}
	return Prefill
}

// Positive returns v if it is above zero, else NaN, which a draft does not store.
func Positive[T int | float64](v T) float64 {
	if v > 0 {
		return float64(v)
	}
	return math.NaN()
}

// Flush adds the draft that a reader holds open, if there is one.
func Flush(sink *format.Sink, open **record.Draft) {
	if *open != nil {
		sink.Add(*open)
		*open = nil
	}
}

// SetStart works out when a request began, from its total and the time of its last line.
func SetStart(d *record.Draft) {
	at, timed := d.Num(record.TimeS)
	if total, ok := d.Num(record.TotalS); ok && timed {
		d.Set(record.StartS, at-total)
	}
}

// oneTokenRate is a decode speed that only a reply of one token, timed at microseconds, prints.
const oneTokenRate = 1e5

// SetAsideOneToken removes such a speed from a request that has no count to tell by.
func SetAsideOneToken(d *record.Draft) {
	if rate, _ := d.Num(record.DecodeTPS); rate >= oneTokenRate && !d.Has(record.OutputTokens) {
		d.Unset(record.DecodeTPS)
		d.Set(record.SetAside, 1)
	}
}

// CiteThrough cites the lines after l, up to the last of a message that takes several.
func CiteThrough(d *record.Draft, l *text.Line, last int) {
	for next := l.Next(); next != nil && next.Number <= last; next = next.Next() {
		d.Cite(next.Number)
	}
}

// SetNumber stores a node's number, if it has one, which is in the unit u; nil stands for f's own.
func SetNumber(d *record.Draft, f record.Field, j *format.JSON, u *scan.Unit) {
	if v, ok := j.Num(); ok {
		d.Set(f, u.Convert(v))
	}
}

// Number returns a node's number, or 0.
func Number(j *format.JSON) float64 {
	v, _ := j.Num()
	return v
}

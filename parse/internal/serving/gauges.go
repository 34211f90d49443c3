package serving

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	maxLabel  = 48
	maxGauges = 200
)

// A gauge is one "label: value" of a periodic line. The zero gauge has no field of ours.
type gauge struct {
	field    record.Field
	decimals int // as printed, where no unit follows the number
	name     record.Name
}

// gauges reads "label: value, label: value" by label, since versions add, drop and move them.
type gauges struct {
	sink  *format.Sink
	known map[string]gauge
	seen  map[string]gauge
}

func newGauges(sink *format.Sink, known map[string]gauge) gauges {
	return gauges{sink, known, map[string]gauge{}}
}

// read puts each value of b, a part of l, into d. It returns how many it knew.
func (gs *gauges) read(d *record.Draft, l *text.Line, b []byte) (known int) {
	for len(b) > 0 {
		var label, value []byte
		label, value, b = nextGauge(b)
		g, ok := gs.lookUp(label)
		if !ok {
			continue
		}
		v, n := scan.Measure(value)
		bare := n == len(value) || string(value[n:]) == "."
		switch {
		case n == 0 || dialect.Has(value, ", "):
			gs.putText(d, g, value)
			continue
		case bare && len(b) == 0 && !bytes.HasSuffix(l.Text, []byte(",")) && !dialect.Intact(l, value, g.decimals):
			continue
		}
		d.PutNum(g.name, v)
		if g.field == 0 {
			continue
		}
		if !bare && value[n] == '%' {
			v = scan.Percent.Convert(v)
		}
		// A hybrid model has several KV pools, and the fullest one limits it.
		if earlier, ok := d.Num(g.field); !ok || v > earlier {
			d.Set(g.field, v)
		}
		known++
	}
	return known
}

func (gs *gauges) putText(d *record.Draft, g gauge, value []byte) {
	switch {
	case string(value) == "True" || string(value) == "False":
		d.PutValue(g.name, record.Flag(value[0] == 'T'))
	case len(value) > 0 && scan.IsDigit(value[0]):
		d.PutBytes(g.name, value)
	}
}

func (gs *gauges) lookUp(label []byte) (gauge, bool) {
	g, ok := gs.seen[string(label)]
	if ok || len(label) == 0 || len(label) > maxLabel {
		return g, ok
	}
	g, ok = gs.known[string(label)]
	if !ok && len(gs.seen) >= maxGauges {
		return g, false
	}
	g.name = gs.sink.Name(string(label))
	gs.seen[string(label)] = g
	return g, true
}

// nextGauge splits off the first label and its value. A value runs on over a list of numbers.
func nextGauge(b []byte) (label, value, rest []byte) {
	colon := bytes.IndexByte(b, ':')
	if colon < 0 {
		return nil, nil, nil
	}
	label, value = bytes.TrimLeft(b[:colon], " ,."), scan.SkipSpace(b[colon+1:])
	for i, c := range value {
		if c == ',' {
			rest = scan.SkipSpace(value[i+1:])
			if len(rest) == 0 || !scan.IsDigit(rest[0]) {
				return label, value[:i], rest
			}
		}
	}
	return label, value, nil
}

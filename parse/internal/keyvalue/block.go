package keyvalue

import (
	"bytes"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/vocab"
)

const maxBlock = 256

// A block is lines of one quantity each, which together are one record or one header.
// It ends where they do, or where a key comes again.
type block struct {
	line, last int
	stamp      clock.Stamp
	pairs      []pair // in text
	text       []byte
}

func (r *reader) joinsBlock(l *text.Line, b []byte) bool {
	k := &r.block
	ofOne := r.nameStatistics(b)
	alone := (len(r.pairs) == 1 && len(r.words) == 0 || ofOne) && !r.sink.Engine
	if len(k.pairs) > 0 && (!alone || k.last != l.Previous || len(k.pairs) >= maxBlock ||
		slices.ContainsFunc(k.pairs, func(p pair) bool { return p.Column == r.pairs[0].Column })) {
		r.endBlock()
	}
	if !alone || !ofOne && (k.last != l.Previous || k.last == 0) && !startsWithPair(l.Next()) {
		return false
	}
	if len(k.pairs) == 0 {
		k.line, k.stamp = l.Number, l.Time
	}
	for _, p := range r.pairs {
		start := len(k.text)
		k.text = append(k.text, p.Of(b)...)
		k.pairs = append(k.pairs, pair{Start: int32(start), End: int32(len(k.text)), Column: p.Column})
	}
	k.last = l.Number
	return true
}

// nameStatistics reports whether a line is a quantity and its statistics, as "TTFT (ms): mean=118
// p95=149" is. If so, it puts the quantity into their keys.
func (r *reader) nameStatistics(b []byte) bool {
	if len(r.words) == 0 || !r.keys[r.pairs[len(r.pairs)-1].Column].statistic || r.words[len(r.words)-1].end > r.pairs[0].Start ||
		slices.ContainsFunc(r.pairs[1:], func(p pair) bool { return !r.keys[p.Column].statistic }) {
		return false
	}
	quantity := bytes.TrimRight(b[r.words[0].start:r.words[len(r.words)-1].end], ": -")
	quantity = bytes.TrimLeft(quantity, "-* ")
	first := r.keys[r.pairs[0].Column]
	if !r.isQuantity(quantity) || !first.statistic && first.name != "n" {
		return false
	}
	for i, p := range r.pairs {
		r.name = append(append(append(r.name[:0], quantity...), ' '), r.keys[p.Column].name...)
		if k := r.lookUp(r.name); k != 0 {
			r.pairs[i].Column = k
		}
	}
	return true
}

func startsWithPair(l *text.Line) bool {
	if l == nil {
		return false
	}
	name, _, ok := bytes.Cut(scan.SkipSpace(l.Text), []byte("="))
	name = bytes.TrimRight(name, " ")
	return ok && isName(name) && bytes.IndexByte(name, ' ') < 0
}

func (r *reader) endBlock() {
	k := &r.block
	if len(k.pairs) == 0 {
		return
	}
	reading := r.sink.At
	r.sink.From, r.sink.At = k.line, k.last
	d := r.in.Begin(k.line)
	r.in.Stamp(k.stamp)
	r.cells(k.text, k.pairs)
	r.in.End()
	if !vocab.HasResults(d) && (d.Has(record.Model) || d.Kind == record.Request) {
		scope := r.newHeader(k.pairs[0].Column, k.last)
		for _, p := range k.pairs {
			r.in.Inherit(scope, r.column(p.Column), p.Of(k.text))
		}
		d.Kind = record.Other
	}
	d.Scope = r.scope()
	r.in.Add(d)
	r.sink.From, r.sink.At = 0, reading
	k.pairs, k.text = k.pairs[:0], k.text[:0]
}

package labels

import (
	"bytes"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/vocab"
)

const (
	mostPairs   = 200 // in one record
	mostKnown   = 1024
	titleLength = 24
)

type reader struct {
	sink *format.Sink
	in   *vocab.Interpreter

	last    int // the open block's last line, or 0
	columns []*vocab.Column
	group   string // the label with no value that heads the lines at hand
	depth   int    // its indentation

	seen, oneBack, twoBack int // the last line that was offered, and the two that its instance printed before it

	refused int             // lines up to this one are known to begin no block
	known   map[string]bool // what the vocabulary said of a label
}

func (r *reader) Line(l *text.Line) bool {
	r.twoBack = l.Previous - 1
	if r.seen == l.Previous {
		r.twoBack = r.oneBack
	}
	r.seen, r.oneBack = l.Number, l.Previous
	p, ok := cutPair(l.Text)
	if r.last > 0 && r.bridges(l, p) {
		r.last = l.Number
		return ok
	}
	if r.last > 0 && (!ok || l.Previous != r.last || len(p.value) == 0 && !headsDeeper(l, p)) {
		r.end()
	}
	isProse := r.sink.Engine && bytes.Contains(l.Text, []byte("**")) // what someone wrote around an engine's log
	if !ok || l.Redrawn || r.last == 0 && (isProse || len(p.value) == 0 && !headsStatistics(l) || l.Number <= r.refused || !r.beginsBlock(l, p)) {
		r.in.Notice(l.Text)
		return false
	}
	if p.indent <= r.depth {
		r.group = ""
	}
	if len(p.value) == 0 {
		if r.last == 0 {
			r.begin(l)
		}
		r.group, r.depth, r.last = string(p.label), p.indent, l.Number
		return true
	}
	r.in.Notice(l.Text)
	if value, ok := p.figure(); ok && len(value) == len(p.value) {
		r.put(l, p)
	} else if all := p.several(); all != nil {
		r.put(l, all...)
	} else if vocab.IsTag(p.label) && bytes.Contains(p.value, []byte("/s")) {
		r.end()
		return false // "Average: 45 tok/s, TTFT 93 ms" is a record of its own
	} else {
		p.value = value
		r.put(l, p)
	}
	return true
}

// put adds the pairs of a line to the open record or, if it has one of them already, to the next.
func (r *reader) put(l *text.Line, pairs ...pair) {
	if len(r.columns) >= mostPairs || slices.ContainsFunc(pairs, r.repeats) {
		group := r.group
		r.end()
		r.group = group
	}
	if r.last == 0 {
		r.begin(l)
	}
	for _, p := range pairs {
		c := r.column(p)
		r.in.Cell(c, p.value)
		r.columns = append(r.columns, c)
	}
	r.last = l.Number
}

// repeats reports whether the open record has p's label, or a run's figure of which p is the average.
func (r *reader) repeats(p pair) bool {
	c := r.column(p)
	return slices.ContainsFunc(r.columns, func(earlier *vocab.Column) bool { return earlier == c || c.Averages(earlier) })
}

// bridges reports whether l is "Stats:" or the like, or the empty line above that, and the labels
// under it add to the open block.
func (r *reader) bridges(l *text.Line, p pair) bool {
	if l.Previous != r.last {
		return false
	}
	if next := l.Next(); len(l.Text) == 0 && next != nil {
		p, _ = cutPair(next.Text)
	}
	lastWord := p.label[bytes.LastIndexByte(p.label, ' ')+1:] // as in "Workload Stats:", but "Average stats:" begins a record
	return len(p.value) == 0 && !vocab.IsTag(p.label) && isOneOf(lastWord, "stats", "timings", "timing", "metrics", "performance")
}

func isOneOf(label []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, string(label)) })
}

// headsDeeper reports whether a label with no value is a part of the open block, as "TTFT:" is
// above its indented statistics. "Run 2:" is the title of the next.
func headsDeeper(l *text.Line, p pair) bool {
	next := l.Next()
	if next == nil || scan.IsDigit(p.label[len(p.label)-1]) {
		return false
	}
	deeper, ok := cutPair(next.Text)
	return ok && deeper.indent > p.indent
}

func (r *reader) column(p pair) *vocab.Column {
	if r.group != "" && (isStatistic(p.label) || !r.knows(p.label)) {
		return r.in.Column(r.group + "." + string(p.label))
	}
	return r.in.Column(string(p.label))
}

func headsStatistics(l *text.Line) bool {
	next := l.Next()
	if next == nil {
		return false
	}
	p, ok := cutPair(next.Text)
	return ok && p.indent > 0 && isStatistic(p.label)
}

// isStatistic reports whether a label means nothing without the one above it.
func isStatistic(label []byte) bool { return vocab.IsStatistic(string(label)) }

func (r *reader) knows(label []byte) bool {
	known, ok := r.known[string(label)]
	if !ok {
		if r.known == nil || len(r.known) == mostKnown {
			r.known = map[string]bool{}
		}
		known = vocab.Knows(string(label))
		r.known[string(label)] = known
	}
	return known
}

// beginsBlock reports whether the pairs from l on are a block of figures. In a log whose lines
// begin "component: ", the values are sentences.
func (r *reader) beginsBlock(l *text.Line, first pair) bool {
	var storage [text.Lookahead + 1]pair
	pairs, end := append(storage[:0], first), l.Number
	for next, n := l.Next(), 0; next != nil && n < text.Lookahead; next, n = next.Next(), n+1 { // without inlining, Ahead would move storage to the heap
		p, ok := cutPair(next.Text)
		if !ok || slices.ContainsFunc(pairs, func(q pair) bool { return string(q.label) == string(p.label) }) {
			break
		}
		end = next.Number
		if len(p.value) > 0 {
			pairs = append(pairs, p)
		}
	}
	figures, known := 0, 0
	for _, p := range pairs {
		if len(p.value) > 0 && r.hasSeveral(p) {
			figures, known = figures+1, known+1
		} else if _, ok := p.figure(); ok {
			figures++
			if r.knows(p.label) {
				known++
			}
		}
	}
	switch {
	case figures == 0:
		r.refused = end
	case known >= 2:
		return figures*4 >= len(pairs)
	case !r.sink.Engine:
		return figures*2 >= len(pairs) && (figures > 2 || known == 1 && len(pairs) > 1 && (figures > 1 || r.knows(first.label)))
	}
	return false
}

// hasSeveral reports whether p is a known label with several figures. It asks about the label first, which is cheaper.
func (r *reader) hasSeveral(p pair) bool { return r.knows(p.label) && p.several() != nil }

func (r *reader) begin(l *text.Line) {
	r.in.Begin(l.Number)
	r.in.Stamp(l.Time)
	// A short title just above, such as "Warm-up" or "Average", says what the block is.
	if title := r.sink.HeadingAt(l.Number); len(title) <= titleLength && strings.Count(title, " ") < 3 && title != r.sink.HeadingAt(r.twoBack) {
		r.in.Words([]byte(title))
	}
}

func (r *reader) end() {
	if r.last > 0 {
		d := r.in.End()
		if r.in.IsDescription() {
			d.Kind = record.Other
			d.Unset(record.Model)
		}
		r.in.Add(d)
		r.last, r.columns, r.group = 0, r.columns[:0], ""
	}
}

func (r *reader) Close() {
	r.end()
	r.in.Close()
}

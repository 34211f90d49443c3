package keyvalue

import (
	"bytes"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/vocab"
)

type reader struct {
	splitter
	sink *format.Sink
	in   *vocab.Interpreter

	headers   []header
	block     block
	title     title
	banner    title
	lastLine  int // the last that was claimed
	lastBlank int
	sawRun    bool

	columns       []*vocab.Column // by key
	labelColumn   *vocab.Column
	loose         []span // the bare words that make the label
	subject       []byte // the name of the last figure among them
	subjectEnd    int32
	name          []byte
	figures       int  // those among the bare words
	numbered      bool // they give the number of a run
	speedOfTokens bool // one of those figures is in tokens a second
	label         []byte
}

func newReader(sink *format.Sink) format.Reader {
	return &reader{splitter: newSplitter(), sink: sink, in: vocab.New(sink, formatName)}
}

func (r *reader) Line(l *text.Line) bool {
	b := scan.SkipSpace(l.Text)
	if len(b) == 0 {
		r.lastBlank = l.Number
		return false
	}
	if bytes.IndexByte(b, '=') < 0 {
		r.noteTitle(l, b)
		r.in.Notice(b)
		return b[0] == '#' && r.inHeader(l) || r.sentence(l, b)
	}
	b = r.split(b)
	if len(r.pairs) == 0 {
		r.noteBanner(l)
		r.in.Notice(b)
		return r.sentence(l, scan.SkipSpace(l.Text))
	}
	if r.lastLine == 0 {
		b = r.learnDecimalMark(l, b)
	}
	if r.joinsBlock(l, b) || r.row(l, b) {
		r.lastLine = l.Number
		return true
	}
	return false
}

// row reads a line that has pairs, and reports whether it is ours.
func (r *reader) row(l *text.Line, b []byte) bool {
	isComment := b[0] == '#'
	structured := r.isStructured(b)
	if !structured && !isComment && !slices.ContainsFunc(r.pairs, func(p pair) bool { return r.keys[p.Column].known }) {
		return false
	}
	d := r.interpret(l, b)
	measured := vocab.HasResults(d)
	switch {
	case measured && (!r.sink.Engine || r.isHarnessRun(d)):
		if isComment && d.Kind == record.Request {
			d.Role = record.Discarded // someone commented it out
		}
		r.sawRun = true
		r.useTitle(l)
	case r.isHeader(l, b, d):
		r.header(l, b)
		if isComment {
			r.in.Drop(d)
			return true
		}
		d.Kind = record.Other
	case d.Kind == record.Request && d.Status != record.OK && r.sawRun, d.Has(record.Topic):
	case r.sink.Engine || !structured && d.Kind != record.Sample || isComment:
		r.in.Drop(d)
		return false
	}
	r.in.Add(d)
	return true
}

// isStructured tells a line made of pairs from prose that holds some.
func (r *reader) isStructured(b []byte) bool {
	words := len(r.words) + r.joined
	if len(r.pairs) < 2 || words <= 1 {
		return len(r.pairs) >= 2
	}
	// A logger's preamble, with a date or a process id, is for the plain-text reader to take apart.
	inPreamble := func(w span) bool {
		word := w.of(b)
		return w.start < r.pairs[0].Start && (scan.IsDigit(word[0]) && len(word) > 3 || bytes.IndexByte(word, '[') > 0 || bytes.Count(word, []byte(":")) >= 2)
	}
	return words <= len(r.pairs)+1 && !slices.ContainsFunc(r.words, inPreamble)
}

// isHarnessRun is the stricter test for a source that an engine writes to, whose own lines are
// full of pairs.
func (r *reader) isHarnessRun(d *record.Draft) bool {
	named := d.Has(record.DecodeTPS) || d.Has(record.PrefillTPS) || d.Has(record.TTFTS) || d.Has(record.OutputThroughput)
	return named && !r.spaced && len(r.loose) <= mostLooseWords
}

func (r *reader) interpret(l *text.Line, b []byte) *record.Draft {
	d := r.in.Begin(l.Number)
	d.Scope = r.scope()
	r.in.Stamp(r.stamp)
	r.in.Stamp(l.Time)
	isLog := false
	r.loose, r.label, r.figures, r.subject = r.loose[:0], r.label[:0], 0, nil
	r.numbered, r.speedOfTokens = false, false
	if len(r.words) > 0 {
		isLog = r.bareWords(b)
		r.putLabel(d, isLog)
	}
	r.cells(b, r.pairs)
	r.in.End()
	if (isLog || d.Kind == record.Event) && !d.Has(record.Message) {
		d.SetTail(record.Message, l.Text[len(l.Text)-len(b):])
	}
	return d
}

func (r *reader) putLabel(d *record.Draft, isLog bool) {
	switch {
	case len(r.label) == 0:
	case isLog:
		d.SetBytes(record.Message, r.label)
	default:
		if r.labelColumn == nil {
			r.labelColumn = r.in.Column("label")
		}
		r.in.Cell(r.labelColumn, r.label)
	}
}

func (r *reader) cells(b []byte, pairs []pair) {
	for pairs = r.in.Cells(b, pairs, r.columns); len(pairs) > 0; pairs = r.in.Cells(b, pairs, r.columns) {
		r.column(pairs[0].Column)
	}
}

// column resolves a key when a row first needs it, so that the keys in prose use up no names.
func (r *reader) column(k int32) *vocab.Column {
	if int(k) >= len(r.columns) {
		r.columns = append(r.columns, make([]*vocab.Column, len(r.keys)-len(r.columns))...)
	}
	if r.columns[k] == nil {
		r.columns[k] = r.in.Column(r.keys[k].name)
	}
	return r.columns[k]
}

// learnDecimalMark shows the interpreter the figures of the first lines, in case one is 1,234.
// It returns the line, split again if need be.
func (r *reader) learnDecimalMark(l *text.Line, b []byte) []byte {
	if !slices.ContainsFunc(r.pairs, func(p pair) bool { return bytes.IndexByte(p.Of(b), ',') > 0 && scan.IsFigure(p.Of(b)) }) {
		return b
	}
	for next := range l.Ahead() {
		b = r.split(next.Text)
		for _, p := range r.pairs {
			if r.keys[p.Column].known {
				r.in.Observe(p.Of(b))
			}
		}
	}
	return r.split(scan.SkipSpace(l.Text))
}

func (r *reader) Close() {
	r.endBlock()
	if r.full && r.lastLine == 0 {
		r.sink.Problem(0, "The log has more than 20,000 different names before an equals sign, so its pairs were read as text.")
	}
	r.in.Close()
}

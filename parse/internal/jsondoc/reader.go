package jsondoc

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
)

// A reader finds where JSON starts and stops among the lines of a source.
type reader struct {
	sink   *format.Sink
	parser parser
	walker *walker

	startLine   int  // of the open value
	lastEnd     int  // the line on which the last value closed
	oneLiners   bool // the last value took one line
	nextIsWhole bool // the line after the open value's first is an object by itself
	endsInDigit bool // or in a decimal point
	headless    bool // the source began inside a document
	piecesTaken bool
	carry       []byte // the token that the last piece ended in
}

func newReader(sink *format.Sink) format.Reader {
	w := newWalker(sink)
	return &reader{sink: sink, walker: w, parser: parser{sink: sink, out: w, keys: keys{}, root: &key{}}}
}

func (r *reader) isOpen() bool { return len(r.parser.frames) > 0 }

func (r *reader) Line(l *text.Line) bool {
	b := scan.SkipSpace(l.Text)
	if len(b) == 0 {
		return false
	}
	r.walker.learning = false
	if b[0] == '{' && r.oneLiners && !r.isOpen() && r.walker.usualLine(l, b) {
		r.lastEnd = l.Number
		return true
	}
	if r.isOpen() && !r.continues(b) {
		r.nextIsWhole = true
		r.cutOff()
	}
	if r.isOpen() {
		previous := r.parser.line
		r.parser.line = l.Number
		rest, o := r.parser.feed(b, true)
		if o != invalid || len(rest) < len(b) {
			r.after(l, rest, o)
			return true
		}
		r.parser.line = previous
		if nextStartsWith(l, `"{}]`) && r.parser.line > r.startLine {
			r.skipRest(l) // another program's line, or the rest of a wrapped string
			return true
		}
		r.cutOff()
	}
	return r.start(l, b)
}

// continues reports whether a line can belong to the open value. It cannot where that is one of
// JSON Lines which broke off, and this is the next.
func (r *reader) continues(b []byte) bool {
	if scan.HasPrefix(b, "data:") {
		return false
	}
	p := &r.parser
	isWhole := startsObject(b) && len(b) > 1 && b[len(b)-1] == '}'
	return !isWhole || p.line != r.startLine || p.top().shape == format.Array && !r.oneLiners
}

func (r *reader) start(l *text.Line, b []byte) bool {
	if event, ok := bytes.CutPrefix(b, []byte("data:")); ok {
		b = scan.SkipSpace(event)
		if string(b) == "[DONE]" {
			return true
		}
	}
	switch {
	case len(b) == 0:
		return false
	case startsValue(l, b):
		r.walker.onlyMeasured = false
	case r.lastEnd > 0 && len(bytes.Trim(b, ",]} ")) == 0 && (r.headless || b[0] == ','):
		return true
	case scan.HasPrefix(b, "event: ") && l.Next() != nil && scan.HasPrefix(l.Next().Text, "data: {"):
		return true
	case isMember(l, b):
		return r.startHeadless(l, b)
	case r.lastEnd == 0 && b[len(b)-1] == '}' && !bytes.Contains(b, []byte(` {"`)) && l.Next() != nil && scan.HasPrefix(l.Next().Text, `{"`) && l.Number == 1:
		r.sink.Problem(l.Number, "The first line is the end of a JSON object whose start is missing; it was skipped.")
		return true
	default:
		return r.startAfterWords(l, b)
	}
	r.begin(l)
	rest, o := r.parser.feed(b, true)
	if o == invalid && len(r.parser.stack) == 0 && len(r.parser.frames) == 1 && !r.parser.top().named && r.walker.read == 0 {
		r.parser.discard() // it only looked like JSON
		return false
	}
	r.after(l, rest, o)
	return true
}

func (r *reader) begin(l *text.Line) {
	r.parser.line, r.startLine, r.nextIsWhole = l.Number, l.Number, false
	r.walker.stamp, r.walker.read = l.Time, 0
	r.walker.inSeries = r.lastEnd > 0 && r.oneLiners || l.Piece == text.Whole && l.Text[len(l.Text)-1] == '}' && nextStartsWith(l, "{d")
}

// after deals with how a line ended.
func (r *reader) after(l *text.Line, rest []byte, o outcome) {
	for o == closed {
		r.lastEnd, r.oneLiners = l.Number, r.startLine == l.Number
		rest = bytes.TrimLeft(rest, ", \t")
		if len(rest) == 0 || !startsValue(l, rest) {
			return
		}
		r.begin(l)
		rest, o = r.parser.feed(rest, true)
	}
	r.endsInDigit = o == usedUp && (scan.IsDigit(l.Text[len(l.Text)-1]) || l.Text[len(l.Text)-1] == '.')
	switch {
	case o == usedUp:
	case r.startLine < l.Number && l.Next() != nil && len(l.Next().Text) > 0:
		r.skipRest(l)
	case o == invalid && bytes.ContainsAny(rest, ",}]"):
		r.giveUp("The JSON is not valid here, so the rest of this value was skipped.")
	default:
		r.cutOff()
	}
}

func (r *reader) skipRest(l *text.Line) {
	r.sink.Problem(l.Number, "A line inside a JSON document is not valid JSON, and was skipped.")
	r.parser.top().named = false
}

// startHeadless reads members whose object began before the text did.
func (r *reader) startHeadless(l *text.Line, b []byte) bool {
	if !r.headless && r.lastEnd == 0 && !r.sink.Engine {
		r.sink.Problem(l.Number, "The JSON starts part-way through a document. What follows was read, without what came before.")
	}
	r.headless = true
	r.begin(l)
	r.walker.onlyMeasured = false
	r.walker.partial = endsAsRow(l)
	r.parser.open(format.Object)
	rest, o := r.parser.feed(b, true)
	r.after(l, rest, o)
	return true
}

// startAfterWords reads an object that ends a line of other text. Unless an engine knows it or it
// holds measurements, the line is better read as text.
func (r *reader) startAfterWords(l *text.Line, b []byte) bool {
	last := b[len(b)-1]
	if last != '}' && last != '{' && last != '[' {
		return false
	}
	i := bytes.IndexByte(b, '{')
	if last == '[' && i < 0 {
		i = len(b) - 1
	}
	if i < 0 || !startsValue(l, b[i:]) || bytes.IndexByte(b[:max(i-2, 0)], '=') >= 0 {
		return false
	}
	r.begin(l)
	r.walker.onlyMeasured = last == '}'
	rest, o := r.parser.feed(b[i:], true)
	if r.walker.read == 0 && (last == '}' || o != usedUp) {
		r.parser.discard()
		return false
	}
	r.after(l, rest, o)
	return true
}

func (r *reader) cutOff() {
	if r.endsInDigit {
		r.parser.dropLast()
	}
	if r.isBrokenLine() {
		r.giveUp("A line of JSON is cut off, and was skipped.")
	} else {
		r.giveUp("The JSON document is cut off here. What came before was read.")
	}
}

// isBrokenLine reports whether the open value is one of JSON Lines.
func (r *reader) isBrokenLine() bool {
	return r.parser.line == r.startLine && (r.oneLiners || r.nextIsWhole) && r.parser.frames[0].shape == format.Object && r.parser.frames[0].scope == nil
}

func (r *reader) giveUp(message string) {
	// An engine that quotes a request often shortens it, and that is no fault of the log.
	if !r.sink.Engine || r.parser.line > r.startLine || r.oneLiners {
		r.sink.Problem(r.parser.line, "%s", message)
	}
	if r.isBrokenLine() {
		r.parser.discard()
		return
	}
	r.walker.partial = r.walker.partial || r.lastEnd > 0
	r.parser.cutOff()
	r.walker.partial, r.lastEnd = false, r.parser.line
}

func (r *reader) Close() {
	if r.isOpen() {
		r.cutOff()
	}
	r.walker.in.Close()
}

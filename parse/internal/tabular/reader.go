package tabular

import (
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/vocab"
)

const (
	// A table of spaces is forgotten after this many other lines, since trying it costs most and proves least.
	mostOtherLines = 50
	// A quote that is open for longer than this was never meant to be.
	mostQuotedLines = 1000
	longestTitle    = 100
)

// A reader follows the last table that began.
type reader struct {
	sink     *format.Sink
	in       *vocab.Interpreter
	detector detector
	splitter splitter
	spacer   spacer
	spans    []vocab.Span

	table      *table
	consumer   consumer
	last       int // the last line that belonged to the table
	otherLines int // other lines since then
	tail       tailWatch

	underlined   []byte // the last short line with a rule under it
	underlinedAt int
	comments     int // the last comment line that has been looked at

	quoted     []byte // the lines so far of a row that ends within quotes
	quotedLine text.Line
}

func (r *reader) Line(l *text.Line) bool {
	if len(r.quoted) > 0 && r.continueQuoted(l) {
		return true
	}
	if len(l.Text) == 0 {
		r.detector.lastBreak = l.Number
	}
	if len(l.Text) == 0 || l.Redrawn {
		return false
	}
	if t := r.table; t != nil && l.Number < t.body {
		return l.Number >= t.line
	}
	if r.table != nil && r.usualRow(l) {
		return true
	}
	if isEmptyRow(l.Text) || isRule(l.Text) {
		r.detector.lastBreak = l.Number
		return r.claimRule(l)
	}
	if r.table != nil && r.row(l) || r.begin(l) || r.table != nil && r.oddRow(l) || r.title(l) {
		return true
	}
	if l.Text[0] == '#' && r.beginInComments(l) {
		return false
	}
	if next := l.Next(); next != nil && len(l.Text) <= longestTitle && isRule(next.Text) {
		r.underlined, r.underlinedAt = append(r.underlined[:0], scan.Trim(l.Text)...), l.Number
	}
	r.in.Notice(l.Text)
	r.otherLines++
	if r.table != nil && r.table.sep == ' ' && (r.otherLines > mostOtherLines || r.mayHeadAnother(l)) {
		r.end()
	}
	return false
}

// mayHeadAnother reports whether l, which began no table, still looks like the header of one.
// The rows below it would then get the open table's names.
func (r *reader) mayHeadAnother(l *text.Line) bool {
	return l.Previous == r.detector.lastBreak && len(r.spacer.words(l.Text, 2)) > 2 && areNames(r.spacer.cut(l.Text)) && !startsFigure(l.Text)
}

func (r *reader) Close() {
	r.abandonQuoted()
	r.end()
	r.in.Close()
}

func (r *reader) end() {
	if r.table != nil {
		r.consumer.close()
		r.table = nil
	}
}

// claimRule claims the rules and empty rows in and above a table.
func (r *reader) claimRule(l *text.Line) bool {
	if r.table != nil && r.otherLines == 0 && r.last == l.Previous {
		r.last = l.Number
		return true
	}
	if isEmptyRow(l.Text) {
		return len(l.Text) > 1 || r.table != nil
	}
	next := l.Next()
	return next != nil && barWidth(scan.SkipSpace(next.Text)) > 0 && r.detector.detect(next) != nil
}

// title claims what spreadsheets write above a header: "sep=;", or one cell padded to the table's width.
func (r *reader) title(l *text.Line) bool {
	b := l.Text
	sep := b[len(b)-1]
	if sep != ',' && sep != ';' {
		return false
	}
	if len(b) == len("sep=;") && scan.HasPrefix(b, "sep=") {
		return true
	}
	cells, _ := r.splitter.split(b, layout{sep: sep})
	if len(cells) < 3 || filled(cells) != 1 || len(cells[0]) == 0 {
		return false
	}
	r.sink.SetHeading(l.Number+1, string(cells[0]))
	return true
}

// begin starts a table at l, if one begins there.
func (r *reader) begin(l *text.Line) bool {
	t := r.detector.detect(l)
	if t == nil || r.interrupts(t, l) {
		return false
	}
	r.end()
	r.table, r.last, r.otherLines, r.tail = t, max(l.Number, t.body-1), 0, tailWatch{}
	if r.underlinedAt > 0 && l.Number-r.underlinedAt <= 4 {
		r.sink.SetHeading(l.Number, string(r.underlined))
		r.underlinedAt = 0
	}
	header := format.Header{Cells: t.names, Line: t.line}
	if t.headless {
		header.Cells = t.fieldNames()
	}
	if rows := r.sink.OfferHeader(header); rows != nil {
		r.consumer = &engineRows{reader: rows}
	} else {
		r.consumer = newGeneralRows(r.sink, r.in, t)
	}
	return !t.headless || r.row(l)
}

// interrupts reports whether what looks like t's header is rather a failed row or a message amid
// the rows of the open table, whose figures would then get the wrong names.
func (r *reader) interrupts(t *table, l *text.Line) bool {
	open := r.table
	if open == nil || t.ruled || t.headless || t.layout != open.layout || !slices.Equal(t.shapes, open.shapes) || l.Text[0] == '#' {
		return false
	}
	afterBreak := r.detector.lastBreak > r.last
	return !afterBreak && t.names[0] != open.names[0] && (!vocab.Knows(t.names[0]) || !t.familiar())
}

// beginInComments looks for a header in the last of the comment lines that follow l,
// since another format may take them all for its own.
func (r *reader) beginInComments(l *text.Line) bool {
	if l.Number <= r.comments {
		return false
	}
	last := l
	for next := range l.Ahead() {
		if _, declared := uncomment(last.Text); declared || !scan.HasPrefix(next.Text, "#") {
			break
		}
		last = next
	}
	r.comments = last.Number
	return last != l && r.begin(last)
}

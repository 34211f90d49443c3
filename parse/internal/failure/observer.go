// Package failure finds the lines of a log that tell of a failure, whichever engine wrote them and
// whichever reader takes them. It says what each one means, from the table of signatures in
// table_*.go. Which of them is the root cause is for the findings to choose.
package failure

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	// followLines is how many lines after an error or a frame are read closely, since they may continue it.
	followLines = 8
	// messageLines is how many lines after an exception may be the rest of its message.
	messageLines = 4
	// longestGap is how far apart two frames of one traceback may lie. A share keeps only those that tell something.
	longestGap     = 400
	tracebackStart = "Traceback (most"
	// longestReply is how many lines are taken for a reply whose end does not show.
	longestReply = 2000
	// mostInReply bounds the faults that wait for the end of a reply.
	mostInReply    = 200
	longestMessage = 600
)

var indexes = sync.OnceValue(func() *struct{ signatures, hints phraseIndex } {
	x := new(struct{ signatures, hints phraseIndex })
	for i := range signatures {
		x.signatures.add(i, signatures[i].phrases)
	}
	for i := range hints {
		x.hints.add(i, hints[i].phrases)
	}
	return x
})

// Marks returns strings of which every line that can begin a fault holds one, unless its start gives it away.
func Marks() []string {
	marks := slices.Concat(phrases{tracebackStart, `.py", line`, "Exception: ", "AssertionError", "NotImplementedError", " error=\""}, replyStarts)
	for letter := 'a'; letter <= 'z'; letter++ {
		marks = append(marks, string(letter)+"Error: ", strings.ToUpper(string(letter))+"Error: ")
	}
	marks = append(marks, " Error: ", " error: ")
	for _, s := range signatures {
		if s.rank == 0 || s.vague {
			continue
		}
		for _, phrase := range s.phrases {
			marks = append(marks, markOf(phrase))
		}
	}
	return marks
}

// markOf leaves out the first letter of a phrase where that may be in either case.
func markOf(phrase string) string {
	if scan.IsLetter(phrase[0]) && !isUpper(phrase[0]) && len(phrase) > format.MinMark {
		return phrase[1:]
	}
	return phrase
}

// New returns the observer of one source.
func New(*format.Sink) format.Observer { return new(observer) }

type observer struct {
	kept store
	// open holds the latest fault, to which a backtrace may add. Within a reply it holds all since
	// the reply began: if the reply ends well, they were the model's words.
	open      []record.Fault
	inReply   bool
	replyLine int     // where it began
	command   context // what the line that began the reply shows, such as "ollama run"

	readUntil      int // the last line to read closely
	exceptionUntil int // the last line that may continue an exception's message
	trace          traceback
}

// A traceback is a Python stack trace whose exception is still to come.
type traceback struct {
	context
	first, lastFrame int
	place            string
	placeLine        int
}

func (o *observer) Observe(l *text.Line, by *record.Traits) {
	if len(l.Text) == 0 || l.Piece != text.Whole || by != nil && by.Tabular {
		return
	}
	if o.inReply && l.Number > o.replyLine+longestReply {
		o.inReply = false
	}
	if l.Marks&format.FaultMark != 0 || l.Number <= o.readUntil || o.inReply || mayBeginFault(l.Text) {
		o.read(l)
	}
}

// mayBeginFault knows the lines whose telling words are too short to be marks.
func mayBeginFault(b []byte) bool {
	switch b[0] {
	case 'E', 'e', 'p', 'K', 'A', 'O', 'z', '^', '>', '=':
		return scan.HasAnyPrefix(b, "Error", "ERROR", "error", "panic: ", "Killed", "Aborted", "zsh: ", "^C", ollamaPrompt, mlxRule, koboldReply)
	}
	return false
}

func (*observer) Close() {}

// Faults returns those found so far, in the order of their lines.
func (o *observer) Faults() []record.Fault { return o.kept.with(o.open) }

func (o *observer) read(l *text.Line) {
	if o.followChat(l) {
		return
	}
	if scan.HasPrefix(l.Text, "^C") {
		o.add(record.Fault{Line: l.Number, Rank: record.Interrupt, Common: true, Extent: 1})
		return
	}
	m := readMessage(l)
	if o.followStack(l, m) {
		return
	}
	if f, ok := o.faultAt(l, m); ok {
		o.add(f)
		o.readUntil = l.Number + followLines
	}
}

// followChat reports whether the line is a prompt, or the start or the end of a reply.
func (o *observer) followChat(l *text.Line) bool {
	turn := turnAt(l.Text, o.inReply)
	if bytes.HasPrefix(l.Full, []byte(ollamaPrompt)) {
		turn = userTyped
	}
	if turn == sameTurn {
		return false
	}
	switch {
	case o.inReply && turn == replyEnded:
		o.open = o.open[:0]
	case o.inReply && turn == userTyped:
		// Python's own prompt looks the same, and goes on after a traceback.
		o.open = slices.DeleteFunc(o.open, func(f record.Fault) bool { return f.Place == "" })
	}
	o.flush()
	o.inReply = turn == replyBegins || turn == userTyped
	o.replyLine = l.Number
	if turn == replyBegins {
		o.command = context{}
		o.command.learn(l.Text, l.Number)
	}
	return true
}

// followStack reports whether the line is a part of a stack trace, and learns from it.
func (o *observer) followStack(l *text.Line, m message) bool {
	if bytes.Contains(m.line, []byte(tracebackStart)) {
		o.trace = traceback{}
	}
	if place, ok := pythonFrame(m.line); ok {
		if o.trace.lastFrame == 0 || l.Number-o.trace.lastFrame > longestGap {
			o.trace = traceback{first: l.Number}
		}
		o.trace.learn(m.line, l.Number)
		o.trace.lastFrame = l.Number
		if o.trace.place == "" || !dialect.HasAny(m.line, dispatchers...) {
			o.trace.place, o.trace.placeLine = place, l.Number
		}
		o.readUntil = l.Number + followLines
		return exceptionAt(m.body) < 0 // a paste may have lost its line breaks
	}
	if isNativeFrame(m.body) && len(o.open) > 0 && l.Number <= o.readUntil {
		f := &o.open[len(o.open)-1]
		c := context{hinted: !f.Common, engine: f.Engine, stage: f.Stage, clues: f.Clues}
		c.learn(m.line, l.Number)
		c.applyTo(f)
		f.Extent = l.Number - f.Line + 1
		o.readUntil = l.Number + followLines
		return true
	}
	return isCode(m.body) && !dialect.Has(m.body, "GGML_ASSERT(")
}

// dispatchers are in the paths of frames that only pass a call on, and so do not say where an error arose.
var dispatchers = phrases{"/torch/", "/contextlib.py", "/asyncio/"}

func (t *traceback) isOpen(l *text.Line) bool {
	// A notebook prints this many lines of source under a frame.
	const longestFrame = 2 * followLines
	return t.lastFrame > 0 && l.Number-t.lastFrame <= longestFrame
}

// faultAt returns what a line says, if it is an error or bears on one.
func (o *observer) faultAt(l *text.Line, m message) (record.Fault, bool) {
	inTrace := o.trace.isOpen(l)
	exception := exceptionAt(m.body)
	if exception < 0 && inTrace && l.Number > o.trace.lastFrame+1 && endsTraceback(m.body) {
		exception = 0
	}
	// What a program logs as a warning, it has handled.
	handled := m.level == scan.Warning || m.level == scan.Info && !inTrace
	opens := !handled && (exception >= 0 || scan.HasAnyPrefix(m.body, "Error: ", "error: ", "panic: "))
	isError := opens || !handled && (m.level == scan.Error || l.Number <= o.exceptionUntil || dialect.HasAny(m.body, errorWords...))

	c := context{}
	if inTrace && exception >= 0 {
		c = o.trace.context
	}
	row, at := match(m.line, isError, c.clues)
	if row == nil {
		row = shellReport(m.body)
	}
	if row == nil && !opens || row != nil && row.rank == 0 {
		return record.Fault{}, false
	}
	c.learn(m.line, l.Number)
	switch {
	case row != nil && handled && row.rank >= record.Consequence && !c.hinted:
		return record.Fault{}, false
	case row != nil && (quotesPrompt(m.line[:at.start]) || o.inReply && isSentence(m.line, at.start)):
		return record.Fault{}, false
	case row == nil && quotesPrompt(m.body[:max(exception, 0)]):
		return record.Fault{}, false
	}

	f := record.Fault{Line: l.Number, Rank: record.Unexplained, Cause: record.Crash, Common: true, Extent: 1, Message: wording(m.body[max(exception, 0):])}
	if row != nil {
		row.describe(&f, m.line, at)
	}
	f.Fatal = f.Fatal || scan.HasPrefix(m.body, "panic: ")
	if exception >= 0 {
		o.exceptionUntil = l.Number + messageLines
	}
	if inTrace && exception >= 0 {
		f.Place, f.Extent = o.trace.place, l.Number-o.trace.first+1
		c.lines = append(slices.Clip(c.lines), o.trace.placeLine, o.trace.lastFrame)
		o.trace = traceback{}
	}
	c.applyTo(&f)
	if o.inReply {
		o.command.applyTo(&f)
	}
	return f, true
}

// errorWords make a line an error, though not one that is a fault in itself.
var errorWords = phrases{"error: ", "Error: ", `error="`, "what():", "error loading model", "GGML_ASSERT", "uncaught exception", "Value error, "}

// match returns the first row of the table that fits a line, and where.
func match(line []byte, isError bool, clues record.Clues) (*signature, hit) {
	best := hit{row: len(signatures)}
	for h := range indexes().signatures.hits(line) {
		if h.row < best.row && signatures[h.row].allows(line, isError, clues) {
			best = h
		}
	}
	if best.row == len(signatures) {
		return nil, hit{}
	}
	return &signatures[best.row], best
}

// wording returns the error in a message, without the fields or the source path before it.
func wording(b []byte) string {
	for _, key := range (phrases{` error="`, ` err="`, `_failed","message":"`, "what():"}) {
		if _, value, found := bytes.Cut(b, []byte(key)); found {
			b = bytes.TrimSuffix(bytes.TrimSuffix(value, []byte(`"}`)), []byte(`"`))
			break
		}
	}
	if at := bytes.Index(b, []byte(` msg="`)); at >= 0 {
		b = b[at:]
	}
	b, _, _ = bytes.Cut(scan.SkipSpace(b), []byte(" [type=")) // Pydantic adds the whole input
	// Threads that abort together each print their source line first.
	if path, rest, found := bytes.Cut(b, []byte(": ")); found && bytes.IndexByte(path, ' ') < 0 {
		for bytes.HasPrefix(rest, b[:len(path)+2]) {
			b, rest = rest, rest[len(path)+2:]
		}
		b = b[bytes.LastIndexAny(path, `/\`)+1:]
	}
	return strings.ToValidUTF8(string(b[:min(len(b), longestMessage)]), "")
}

func (o *observer) add(f record.Fault) {
	if !o.inReply || len(o.open) == mostInReply {
		o.flush()
	}
	o.open = append(o.open, f)
}

func (o *observer) flush() {
	for _, f := range o.open {
		o.kept.add(f)
	}
	o.open = o.open[:0]
}

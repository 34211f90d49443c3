package plaintext

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/stack"
)

// A traceStyle is how a language lays out a stack trace.
type traceStyle uint8

const (
	noTrace    traceStyle = iota
	causeLast             // Python: indented frames, then the exception
	causeFirst            // Java, JavaScript, C#, Rust: the exception, then indented frames
	goroutines            // Go: a function, then its file on an indented line
	// mostSkipped is how many empty lines, or lines that another format took, a trace may have in a row.
	mostSkipped = 2
)

// A trace is the stack trace being read.
type trace struct {
	style       traceStyle
	first, last int
	exception   []byte // the one that was reported
	cause       []byte // the innermost, where the trace names it
	ended       bool   // Python's exception has been seen, so only another traceback can follow
}

// traceAt returns the style of the trace that begins with a line's message, if one does.
func traceAt(l *text.Line, message []byte) traceStyle {
	switch {
	case bytes.HasSuffix(message, []byte(stack.PythonStart)):
		return causeLast
	case scan.HasPrefix(l.Text, "panic: "), scan.HasPrefix(l.Text, "fatal error: "), isGoroutine(l.Text):
		return goroutines
	case scan.HasPrefix(l.Text, "thread '") && bytes.Contains(l.Text, []byte(" panicked at ")):
		return causeFirst
	}
	if next := l.Next(); next != nil && (isFrame(next.Text) || isGoroutine(next.Text)) {
		if isGoroutine(next.Text) {
			return goroutines
		}
		return causeFirst
	}
	return noTrace
}

func isGoroutine(b []byte) bool {
	return scan.HasPrefix(b, "goroutine ") && bytes.HasSuffix(b, []byte("]:"))
}

// isFrame knows "at a.b.C.d(C.java:12)" and "at f (file.js:1:2)", with or without their indentation.
func isFrame(b []byte) bool {
	frame := scan.SkipSpace(b)
	if !scan.HasPrefix(frame, "at ") {
		return false
	}
	last := frame[len(frame)-1]
	return last == ')' || len(frame) < len(b) && (last == ']' || scan.IsDigit(last) && bytes.IndexByte(frame, ':') > 0)
}

func (t *trace) begin(style traceStyle, l *text.Line, message []byte) {
	*t = trace{style: style, first: l.Number, last: l.Number, exception: t.exception[:0], cause: t.cause[:0]}
	if style != causeLast {
		t.exception = append(t.exception, scan.SkipSpace(message)...)
	}
}

// continues adds l to the trace if it is a part of it.
func (t *trace) continues(l *text.Line) bool {
	if t.style == noTrace || l.Previous > t.last+mostSkipped {
		return false
	}
	var ok bool
	switch t.style {
	case causeLast:
		ok = t.continuesPython(l)
	case causeFirst:
		ok = isIndented(l.Text) || isFrame(l.Text) || hasAnyPrefix(l.Text, "Caused by: ", "Suppressed: ", "... ", "stack backtrace:", "note: ")
		if cause := stack.CausedBy(l.Text); cause != nil && (!isIndented(l.Text) || l.Text[0] == ' ') { // tabs indent suppressed ones
			t.cause = append(t.cause[:0], cause...)
		}
	default:
		next := l.Next()
		ok = isIndented(l.Text) || isGoroutine(l.Text) || hasAnyPrefix(l.Text, "[signal ", "created by ", "exit status ") ||
			l.Text[len(l.Text)-1] == ')' && next != nil && isIndented(next.Text)
	}
	if ok {
		t.last = l.Number
	}
	return ok
}

func (t *trace) continuesPython(l *text.Line) bool {
	b := l.Text
	switch {
	case hasAnyPrefix(b, "During handling of the above exception", "The above exception was the direct cause"):
		t.ended = false
	case t.ended:
		return false
	case isIndented(b) || scan.HasPrefix(b, stack.PythonStart):
	default:
		if !stack.IsPythonException(b) {
			return false // the trace is cut off
		}
		t.exception, t.ended = append(t.exception[:0], b...), true
		if len(t.cause) == 0 {
			t.cause = append(t.cause, b...)
		}
	}
	return true
}

func isIndented(b []byte) bool { return len(b) > 0 && (b[0] == ' ' || b[0] == '\t') }

func hasAnyPrefix(b []byte, prefixes ...string) bool {
	for _, p := range prefixes {
		if scan.HasPrefix(b, p) {
			return true
		}
	}
	return false
}

// putInto gives the trace to the record of its line, and ends it.
func (t *trace) putInto(d *record.Draft) {
	if t.style == noTrace {
		return
	}
	if t.last > d.Line {
		d.Put("trace_lines", record.Num(float64(t.last-d.Line)))
	}
	if t.style == causeLast && t.first == d.Line {
		d.SetBytes(record.Message, t.exception) // it says more than "Traceback"
	}
	d.Put("exception", record.Str(string(t.exception)))
	if !bytes.Equal(t.cause, t.exception) {
		d.Put("cause", record.Str(string(t.cause)))
	}
	t.style = noTrace
}

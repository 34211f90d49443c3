package plaintext

import (
	"tokscope/internal/input/preamble"
	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/web"
)

// mostHeld bounds the records that wait for a later date to show whether the day or the month is first.
const mostHeld = 20_000

// An entry is a record whose time has not been set.
type entry struct {
	draft *record.Draft
	time  clock.Written
}

type reader struct {
	sink   *format.Sink
	web    web.Writer
	agent  record.Name
	stream record.Name

	open  entry // the last line's, which a stack trace may follow
	trace trace

	calendar       clock.Calendar
	firstDate      string
	dateLine       int
	held           []entry
	stoppedWaiting bool
}

func newReader(sink *format.Sink) format.Reader { return &reader{sink: sink} }

func (r *reader) Line(l *text.Line) bool {
	if len(l.Text) == 0 {
		return false
	}
	if r.trace.continues(l) {
		return true
	}
	p := preamble.Read(l)
	message := l.Text[p.End:]
	style := traceAt(l, message)
	if style != noTrace && p.End == 0 && r.awaitsTrace(l) {
		r.trace.begin(style, l, message)
		return true
	}
	r.finish()
	if style != noTrace {
		if p.Level != scan.Warning {
			p.Level = scan.Error
		}
		r.trace.begin(style, l, message)
	}
	if r.sink.Engine && p.Level < scan.Warning {
		return false
	}
	r.begin(l, p)
	return true
}

// awaitsTrace reports whether the line before l is a warning or an error with no trace yet.
func (r *reader) awaitsTrace(l *text.Line) bool {
	d := r.open.draft
	return d != nil && d.Kind == record.Event && d.Line == l.Previous && r.trace.style == noTrace
}

func (r *reader) begin(l *text.Line, p preamble.Preamble) {
	d := r.sink.Draft(formatName, record.Other, l.Number)
	message := l.Text[p.End:]
	if a, ok := readAccess(l.Text, p.End); ok {
		r.putAccess(d, a)
		p.Level = max(p.Level, scan.LevelOfStatus(a.Status))
	} else if p.Level == scan.NoLevel && preamble.Infer(message) == scan.Error {
		p.Level = scan.Error
		d.SetText(record.LevelSource, record.Inferred)
	}
	if p.Level >= scan.Warning {
		d.Kind = record.Event
	}
	d.SetText(record.Level, p.Level.String())
	if l.Redrawn {
		d.SetBytes(record.Message, message)
	} else {
		d.SetTail(record.Message, message)
	}
	if len(l.Stream) > 0 {
		if r.stream == 0 {
			r.stream = r.sink.Name("process")
		}
		d.PutBytes(r.stream, withoutPID(l.Stream))
	}
	if p.Time.Open() {
		r.calendar.Observe(p.Time)
		if r.firstDate == "" {
			r.firstDate, r.dateLine = string(p.Spelt), l.Number
		}
	}
	r.open = entry{d, p.Time}
	if d.Kind == record.Event && len(r.held) == 0 && !p.Time.Open() {
		// Other readers may stamp later lines before this one is finished.
		d.Stamp(r.calendar.Stamp(p.Time))
		r.open.time = clock.Written{}
	} else if d.Kind != record.Event {
		r.finish()
	}
}

func withoutPID(name []byte) []byte {
	for i, c := range name {
		if c == '[' && i > 0 {
			return name[:i]
		}
	}
	return name
}

// finish adds the open record, with its trace.
func (r *reader) finish() {
	e := r.open
	if e.draft == nil {
		return
	}
	r.trace.putInto(e.draft)
	r.open = entry{}
	if !r.calendar.Settled() && !r.stoppedWaiting {
		r.held = append(r.held, e)
		r.stoppedWaiting = len(r.held) == mostHeld
		return
	}
	r.release()
	r.add(e)
}

func (r *reader) release() {
	for _, e := range r.held {
		r.add(e)
	}
	r.held = nil
}

func (r *reader) add(e entry) {
	e.draft.Stamp(r.calendar.Stamp(e.time))
	r.sink.Add(e.draft)
}

func (r *reader) Close() {
	r.finish()
	r.release()
	if doubt := r.calendar.Doubt(r.firstDate); doubt != "" {
		r.sink.Problem(r.dateLine, "%s", doubt)
	}
}

package vocab

import (
	"bytes"
	"math"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

const day = 24 * 60 * 60

// rowTimes are the times that a row gives, as written.
type rowTimes struct {
	stamp    clock.Written
	ownStamp bool          // it comes from one of the row's cells, not from the start of its line
	isEnd    bool          // its name says that the run ended then
	start    clock.Written // under a name such as start_time
	day      clock.Written // a date that stands apart from its time
	clock    float64       // a time column's plain number
	hasClock bool
	anchor   float64 // see Interpreter.StartAt
}

func (t *rowTimes) present() bool { return t.stamp.Present() || t.start.Present() || t.hasClock }

// StartAt tells the interpreter the local date and time in a header. It dates
// the rows below that give only a time of day.
func (in *Interpreter) StartAt(s clock.Stamp) {
	if s.Form == clock.Dated {
		in.anchor = s.Seconds
	}
}

// Stamp gives the row the time that its line began with. A time among its cells wins.
func (in *Interpreter) Stamp(s clock.Stamp) {
	if t := &in.row.times; s.Form != clock.None && !t.stamp.Present() {
		t.stamp = clock.Known(s)
	}
}

// applyStamp takes a text under a name such as "ts", and reports whether it is a time.
func (in *Interpreter) applyStamp(c *Column, text []byte) bool {
	w, n := clock.Read(text)
	if n == 0 {
		v, n := scan.Float(text)
		return n == len(text) && in.applyUnixTime(c, v)
	}
	if w.Open() {
		if in.firstDate == "" {
			in.firstDate, in.dateLine = string(text[:n]), in.draft.Line
		}
		in.calendar.Observe(w)
	}
	if bytes.IndexByte(text, ':') < 0 && isMidnight(w) {
		in.row.times.day = w
	} else {
		in.row.times.note(c.name.role, w)
	}
	return true
}

func isMidnight(w clock.Written) bool {
	var anyOrder clock.Calendar
	s := anyOrder.Stamp(w)
	return s.Form == clock.Dated && int64(s.Seconds)%day == 0
}

func (t *rowTimes) note(p role, w clock.Written) {
	switch {
	case p == startRole:
		t.start = w
	case p == endRole && !t.isEnd, !t.ownStamp, w.Form() > t.stamp.Form() && !t.isEnd:
		t.stamp, t.ownStamp, t.isEnd = w, true, p == endRole
	}
}

// applyUnixTime reports whether a number is seconds, milliseconds, microseconds or nanoseconds
// that fall in 2001 to 2096, and if so takes it as the row's time.
func (in *Interpreter) applyUnixTime(c *Column, v float64) bool {
	for _, perSecond := range [...]float64{1, 1e3, 1e6, 1e9} {
		if s := v / perSecond; s >= 1e9 && s < 4e9 {
			in.row.times.note(c.name.role, clock.Known(clock.Stamp{Seconds: s, Form: clock.Dated}))
			c.roleUsed = true
			return true
		}
	}
	return false
}

// applyClock takes a number under a name such as "ts", and reports whether it is a Unix time.
func (in *Interpreter) applyClock(c *Column, v float64) bool {
	if in.applyUnixTime(c, v) {
		return true
	}
	if t := &in.row.times; c.fix != nil {
		t.clock, t.hasClock, c.roleUsed = c.fix.unit.Convert(v), true, true
	}
	return false
}

// setTime gives a draft the time at which it ended and, if the row tells that, its start.
func (in *Interpreter) setTime(d *record.Draft, r *row) {
	t := &r.times
	end := in.resolve(t, t.stamp)
	start := in.resolve(t, t.start)
	total, _ := d.Num(record.TotalS)
	isRun := d.Kind == record.Request
	switch {
	case start.Form != clock.None && !t.ownStamp && (isRun || end.Form == clock.None):
		end = start
		end.Seconds += total
	case end.Form == clock.None:
		end = in.calendar.Stamp(t.day)
	}
	took := end.Seconds - start.Seconds
	hasStart := isRun && start.Form != clock.None && start.Form == end.Form && took >= 0
	if hasStart {
		in.sink.Elapsed(start) // the first run's start is the clock's origin
	}
	d.Stamp(end)
	in.lastStamp = end
	if at, ok := d.Num(record.TimeS); ok && hasStart {
		d.Set(record.StartS, math.Round((at-took)*1e6)/1e6)
	}
	if t.hasClock {
		d.Set(record.TimeS, t.clock)
	}
}

// resolve returns the moment that w means, dating a time of day by its row or by a header above.
func (in *Interpreter) resolve(t *rowTimes, w clock.Written) clock.Stamp {
	s := in.calendar.Stamp(w)
	switch {
	case s.Form != clock.TimeOfDay:
		return s
	case t.day.Present():
		s.Seconds += in.calendar.Stamp(t.day).Seconds
	case t.anchor > 0:
		if t.anchor != in.anchorUsed {
			in.anchorUsed, in.lastAnchored = t.anchor, t.anchor
		}
		s.Seconds += math.Floor(in.lastAnchored/day) * day
		if s.Seconds < in.lastAnchored-day/2 {
			s.Seconds += day
		}
		in.lastAnchored = s.Seconds
	default:
		return s
	}
	s.Form = clock.Dated
	return s
}

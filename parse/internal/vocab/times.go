package vocab

import (
	"bytes"
	"math"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

const day = 24 * 60 * 60

// An anchor dates the times of day that follow a header with a date.
type anchor struct {
	known bool
	last  float64 // Unix seconds
}

func (c *anchor) date(s clock.Stamp) clock.Stamp {
	if s.Form != clock.TimeOfDay || !c.known {
		return s
	}
	at := math.Floor(c.last/day)*day + s.Seconds
	if at < c.last-day/2 {
		at += day
	}
	c.last = at
	return clock.Stamp{Seconds: at, Form: clock.Dated}
}

// StartAt tells the interpreter the local date and time in a header. It dates
// the rows below that give only a time of day.
func (in *Interpreter) StartAt(s clock.Stamp) {
	if s.Form == clock.Dated {
		in.anchor = anchor{true, s.Seconds}
	}
}

func (in *Interpreter) applyStamp(text []byte) bool {
	w, n := clock.Read(text)
	if n == 0 {
		v, n := scan.Float(text)
		if w = clock.Known(unixStamp(v)); n < len(text) || !w.Present() {
			return false
		}
		text = nil
	}
	if w.Open() {
		if in.firstDate == "" {
			in.firstDate, in.dateLine = string(text[:n]), in.draft.Line
		}
		in.dateOrder.Observe(w)
	}
	switch s := in.dateOrder.Stamp(w); {
	case text != nil && s.Form == clock.Dated && int64(s.Seconds)%day == 0 && bytes.IndexByte(text, ':') < 0:
		in.row.day = s
	case !in.row.stamped || s.Form > in.row.stamp.Form:
		in.row.stamp, in.row.stamped = s, true
	}
	return true
}

// applyClock takes a number under a name such as "ts", and reports whether it is a Unix time.
func (in *Interpreter) applyClock(c *Column, v float64) bool {
	if s := unixStamp(v); s.Form != clock.None {
		if !in.row.stamped {
			in.row.stamp, in.row.stamped, c.roleUsed = s, true, true
		}
		return true
	}
	if c.fix != nil {
		in.row.clock, in.row.hasClock, c.roleUsed = c.fix.unit.Convert(v), true, true
	}
	return false
}

// unixStamp reads seconds, milliseconds, microseconds or nanoseconds that fall in 2001 to 2096.
func unixStamp(v float64) clock.Stamp {
	for _, perSecond := range [...]float64{1, 1e3, 1e6, 1e9} {
		if s := v / perSecond; s >= 1e9 && s < 4e9 {
			return clock.Stamp{Seconds: s, Form: clock.Dated}
		}
	}
	return clock.Stamp{}
}

func (in *Interpreter) setTime() {
	r := &in.row
	switch {
	case r.day.Form != clock.None && r.stamp.Form == clock.None:
		r.stamp = r.day
	case r.day.Form != clock.None && r.stamp.Form == clock.TimeOfDay:
		r.stamp = clock.Stamp{Seconds: r.day.Seconds + r.stamp.Seconds, Form: clock.Dated}
	}
	in.draft.Stamp(in.anchor.date(r.stamp))
	if r.hasClock {
		in.draft.Set(record.TimeS, r.clock)
	}
}

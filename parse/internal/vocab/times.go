package vocab

import (
	"math"

	"tokscope/internal/clock"
	"tokscope/internal/record"
	"tokscope/parse/internal/scan"
)

const day = 24 * 60 * 60

// A calendar dates the times of day that follow a header with a date.
type calendar struct {
	known bool
	last  float64 // Unix seconds
}

func (c *calendar) date(s clock.Stamp) clock.Stamp {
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
		in.calendar = calendar{true, s.Seconds}
	}
}

func (in *Interpreter) playStamp(text []byte) bool {
	s, n := clock.Parse(text)
	if n == 0 {
		if v, n := scan.Float(text); n == len(text) {
			s = unixStamp(v)
		} else if date := dateOnly(text); date.Form != clock.None {
			in.row.day = date
			return true
		}
	}
	if s.Form == clock.None {
		return false
	}
	if !in.row.stamped || s.Form > in.row.stamp.Form {
		in.row.stamp, in.row.stamped = s, true
	}
	return true
}

// dateOnly reads a date with no time, by giving it one.
func dateOnly(text []byte) clock.Stamp {
	if len(text) > len("30 September 2026") {
		return clock.Stamp{}
	}
	whole := append(append(make([]byte, 0, 32), text...), " 00:00:00"...)
	if s, n := clock.Parse(whole); n == len(whole) && s.Form == clock.Dated {
		return s
	}
	return clock.Stamp{}
}

// playClock takes a number under a name such as "ts", and reports whether it is a Unix time.
func (in *Interpreter) playClock(c *Column, v float64) bool {
	if s := unixStamp(v); s.Form != clock.None {
		if !in.row.stamped {
			in.row.stamp, in.row.stamped, c.played = s, true, true
		}
		return true
	}
	if c.fix != nil {
		in.row.clock, in.row.hasClock, c.played = c.fix.unit.convert(v), true, true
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
	in.draft.Stamp(in.calendar.date(r.stamp))
	if r.hasClock {
		in.draft.Set(record.TimeS, r.clock)
	}
}

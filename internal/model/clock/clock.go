// Package clock reads the timestamps that logs print, and puts them on one elapsed-time axis.
package clock

import (
	"math"
	"time"
)

// A Form says how much of the date a timestamp gives.
type Form uint8

// The forms.
const (
	None      Form = iota // no timestamp
	TimeOfDay             // Seconds counts from midnight
	Yearless              // Seconds counts from the start of a leap year
	Dated                 // Seconds is Unix time; a clock with no zone is taken as UTC
)

// A Stamp is a timestamp. The zero Stamp is none.
type Stamp struct {
	Seconds float64
	Form    Form
	// Zoned says that a zone was printed, and Zone is its minutes east of UTC. Seconds has been moved to UTC.
	Zoned bool
	Zone  int16
}

const (
	day      = 24 * 60 * 60
	leapYear = 366 * day
	march1   = 60 * day // in a leap year

	// A number outside these is no year. A year of two digits lies within a century of the earliest.
	earliestYear, latestYear = 1970, 2199
	// furthestZone is in hours from UTC. Zones lie on multiples of zoneStep, which tells most from a signed number.
	furthestZone = 14
	zoneStep     = 15 * 60
	// Dates with no year are placed from standInYear on. It is a leap year, and no log's own date is so early.
	standInYear     = 1904
	lastStandInYear = 1950
)

// inZone returns s, whose Seconds are as printed, as a time in the zone that lies offset seconds east of UTC.
func (s Stamp) inZone(offset float64) Stamp {
	s.Seconds -= offset
	s.Zoned, s.Zone = true, int16(offset/60)
	return s
}

// Local returns Seconds as the log printed them, in its own zone.
func (s Stamp) Local() float64 { return s.Seconds + float64(s.Zone)*60 }

// TimeOfDay returns the seconds since midnight, as the log printed them.
func (s Stamp) TimeOfDay() float64 {
	seconds := s.Local() - math.Floor(s.Local()/day)*day
	return math.Round(seconds*1e6) / 1e6
}

// FromUnix undoes Timeline.Unix.
func FromUnix(seconds float64) Stamp {
	if start := Midnight(standInYear, 1, 1); seconds >= start-day && seconds < Midnight(lastStandInYear, 1, 1) {
		return Stamp{Seconds: seconds - start, Form: Yearless}
	}
	return Stamp{Seconds: seconds, Form: Dated}
}

// String spells s as RFC 3339 does. With no year it begins "--03-02T", as in ISO 8601.
func (s Stamp) String() string {
	layout, seconds := time.RFC3339Nano, s.Seconds
	switch s.Form {
	case None:
		return ""
	case TimeOfDay:
		layout = "15:04:05.999999"
	case Yearless:
		layout = "--01-02T15:04:05.999999"
		seconds += Midnight(standInYear, 1, 1)
	}
	at := time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC()
	if s.Zone != 0 {
		at = at.In(time.FixedZone("", int(s.Zone)*60))
	}
	return at.Format(layout)
}

// A Timeline turns timestamps, given in the order printed, into seconds since the first.
// Each form has its own origin, since forms cannot be compared.
type Timeline struct {
	forms [Dated + 1]struct {
		started             bool
		origin, last, carry float64
	}
	newYears int // that a clock with no year has passed
}

// Started reports whether a timestamp of that form has set its origin.
func (t *Timeline) Started(form Form) bool { return t.forms[form].started }

// Unix returns a timestamp that has a date as Unix time. One with no year is put in a stand-in year.
func (t *Timeline) Unix(s Stamp) float64 {
	if s.Form != Yearless {
		return s.Seconds
	}
	year := min(standInYear+t.newYears, lastStandInYear-1)
	if s.Seconds >= march1 {
		return Midnight(year, 3, 1) + s.Seconds - march1
	}
	return Midnight(year, 1, 1) + s.Seconds
}

// Elapsed returns the seconds from the first timestamp of its form to s.
// A clock with no date is taken to pass midnight, and one with no year New Year, when it jumps back.
func (t *Timeline) Elapsed(s Stamp) float64 {
	f := &t.forms[s.Form]
	if !f.started {
		f.started, f.origin, f.last = true, s.Seconds, s.Seconds
	}
	switch {
	case s.Form == TimeOfDay && s.Seconds < f.last-day/2:
		f.carry += day
	case s.Form == Yearless && s.Seconds < f.last-leapYear/2:
		f.carry += leapYear
		t.newYears++
	case s.Form == Yearless && f.last < march1-day && s.Seconds >= march1:
		f.carry -= day // no line fell on 29 February, so the year is likelier not to have one
	}
	f.last = s.Seconds
	return math.Round((s.Seconds+f.carry-f.origin)*1e6) / 1e6
}

// WithoutYear returns the seconds from the start of a leap year to t's month, day and time, so that a date
// can be compared with one that has no year.
func WithoutYear(t time.Time) float64 {
	inLeapYear := t.AddDate(standInYear-t.Year(), 0, 0)
	return inLeapYear.Sub(time.Date(standInYear, time.January, 1, 0, 0, 0, 0, t.Location())).Seconds()
}

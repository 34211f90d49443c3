// Package clock reads the timestamps that logs print, and puts them on one elapsed-time axis.
package clock

import "math"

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
}

const (
	day      = 24 * 60 * 60
	leapYear = 366 * day
	march1   = 60 * day // in a leap year
)

// A Timeline turns timestamps, given in the order printed, into seconds since the first.
// Each form has its own origin, since forms cannot be compared.
type Timeline struct {
	forms [Dated + 1]struct {
		started             bool
		origin, last, carry float64
	}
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
	case s.Form == Yearless && f.last < march1-day && s.Seconds >= march1:
		f.carry -= day // no line fell on 29 February, so the year is likelier not to have one
	}
	f.last = s.Seconds
	return math.Round((s.Seconds+f.carry-f.origin)*1e6) / 1e6
}

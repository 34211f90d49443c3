package clock

import "time"

// WithoutYear returns the seconds from the start of a leap year to t's month, day and time, so that a date
// can be compared with one that has no year.
func WithoutYear(t time.Time) float64 {
	inLeapYear := t.AddDate(standInYear-t.Year(), 0, 0)
	return inLeapYear.Sub(time.Date(standInYear, time.January, 1, 0, 0, 0, 0, t.Location())).Seconds()
}

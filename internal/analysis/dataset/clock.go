package dataset

import (
	"math"
	"time"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
)

const (
	hour     = 3600
	day      = 24 * hour
	leapYear = 366 * day
)

// A sourceClock puts one source's time_s on the clock that it shares with the logs that it ran beside.
type sourceClock struct {
	first      clock.Stamp // the wall clock of a record; zero where the source prints none
	firstAt    float64     // that record's time_s
	timed      bool        // some record has a time_s
	from, to   float64     // the least and the greatest time, before offset
	repeatFrom int         // the line from which an hour repeats because the clocks went back, or 0
	offset     float64
}

func newSourceClock(rows record.Rows) *sourceClock {
	c := &sourceClock{}
	times := VectorOf(rows, record.TimeS)
	const looked = 64
	for i := 0; i < len(times) && c.first.Form == clock.None; i++ {
		if times.Has(i) {
			c.first, c.firstAt, c.timed = rows.At(i).Clock(), times[i], true
		}
		if c.timed && i > looked {
			break
		}
	}
	if !c.timed {
		return c
	}
	if c.first.Form >= clock.Yearless && !c.first.Zoned {
		c.repeatFrom = findRepeatedHour(rows, times)
	}
	if c.repeatFrom > 0 {
		times = c.times(rows)
	}
	c.from, c.to = times.RangeOfTimes()
	return c
}

// correction returns the seconds that make a record's time_s run forward through a repeated hour.
func (c *sourceClock) correction(r record.Row) float64 {
	if c.repeatFrom > 0 && r.Line() >= c.repeatFrom {
		return hour
	}
	return 0
}

// times returns the corrected time_s of the source's records.
func (c *sourceClock) times(rows record.Rows) Vector {
	times := VectorOf(rows, record.TimeS)
	for i := 0; c.repeatFrom > 0 && i < len(times); i++ {
		times[i] += c.correction(rows.At(i))
	}
	return times
}

// findRepeatedHour returns the first line after the clocks went back at the end of summer time, or 0.
func findRepeatedHour(rows record.Rows, times Vector) int {
	last := math.NaN()
	for i, t := range times {
		if last-t > maxJitter && last-t < hour && clocksMayGoBack(rows.At(i).Clock()) && !runsBackward(times) {
			return rows.At(i).Line()
		}
		if t >= lowest {
			last = t
		}
	}
	return 0
}

// clocksMayGoBack reports whether summer time can end at s: between 1 and 4 at night, in the weeks when
// Europe, North America or Australia and New Zealand end it.
func clocksMayGoBack(s clock.Stamp) bool {
	at := DateOf(s)
	isAutumn := at.Month() == time.October && at.Day() >= 25 || (at.Month() == time.November || at.Month() == time.April) && at.Day() <= 7
	return isAutumn && at.Hour() >= 1 && at.Hour() < 4
}

// someLeapYear holds the dates that have no year.
var someLeapYear = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// DateOf returns a stamp's date and time as they were printed.
func DateOf(s clock.Stamp) time.Time {
	seconds := s.Local()
	if s.Form != clock.Dated {
		seconds = float64(someLeapYear.Unix()) + seconds
	}
	return time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC()
}

// since returns a less b, by as much of the date as both give. Unless both name their zone, they are taken to be in one.
func since(a, b clock.Stamp) float64 {
	switch form := min(a.Form, b.Form); {
	case form == clock.TimeOfDay:
		return math.Remainder(a.Local()-b.Local(), day)
	case form == clock.Yearless:
		return math.Remainder(clock.WithoutYear(DateOf(a))-clock.WithoutYear(DateOf(b)), leapYear)
	case a.Zoned && b.Zoned:
		return a.Seconds - b.Seconds
	}
	return a.Local() - b.Local()
}

// shiftTo returns the seconds that put c's time_s on other's, if both print a wall clock.
func (c *sourceClock) shiftTo(other *sourceClock) (seconds float64, ok bool) {
	if c.first.Form == clock.None || other.first.Form == clock.None {
		return 0, false
	}
	return math.Round((since(c.first, other.first)+other.firstAt-c.firstAt)*1e6) / 1e6, true
}

func (c *sourceClock) period() Period { return Period{c.from, c.to} }

// A Period is a stretch of time, in seconds.
type Period struct{ From, To float64 }

// Always is the period that holds every other.
var Always = Period{math.Inf(-1), math.Inf(1)}

// Length returns the seconds that p lasts.
func (p Period) Length() float64 { return p.To - p.From }

func (p Period) shifted(seconds float64) Period { return Period{p.From + seconds, p.To + seconds} }

// Overlap returns the seconds that p and q share, or less than zero by the gap between them.
func (p Period) Overlap(q Period) float64 { return min(p.To, q.To) - max(p.From, q.From) }

// overlapShare returns the overlap as a share of the shorter period.
func (p Period) overlapShare(q Period) float64 {
	return p.Overlap(q) / max(min(p.Length(), q.Length()), 1)
}

package clock

import (
	"fmt"
	"math"
	"math/bits"
	"time"
)

// An order says which part of a date such as 01/02/03 comes first.
type order uint8

const (
	dayFirst order = iota
	monthFirst
	yearFirst
	orderCount
)

// orders has a bit for each order.
type orders uint8

// midnight returns the start of w's date in one order, if that is a date.
func (w Written) midnight(o order) (float64, bool) {
	a, b, c := int(w.parts[0]), int(w.parts[1]), int(w.parts[2])
	year, month, dayOfMonth := c, b, a
	switch o {
	case monthFirst:
		month, dayOfMonth = a, b
	case yearFirst:
		year, dayOfMonth = a, c
	}
	if year < earliestYear%100 {
		year += 2000
	} else if year < 100 {
		year += 1900
	}
	return Midnight(year, month, dayOfMonth), plausible(year) && validDate(month, dayOfMonth)
}

// A Calendar works out whether one source's dates have the day, the month or the year first.
// Show it as many as can be waited for before asking for a Stamp.
type Calendar struct {
	first, last Written
	possible    orders
	travel      [orderCount]float64 // how far the dates have moved in each order
	chosen      order
	decided     bool // a stamp has been given out, so the order stays while it can
}

// Observe narrows down the orders by one more date.
func (c *Calendar) Observe(w Written) {
	switch {
	case !w.Open() || w.parts == c.last.parts:
		return
	case !c.first.Open():
		c.first, c.last, c.possible = w, w, w.open
	case c.possible&w.open != 0:
		c.possible &= w.open
	}
	for o := range orderCount {
		from, _ := c.last.midnight(o)
		to, _ := w.midnight(o)
		c.travel[o] += math.Abs(to - from)
	}
	c.last = w
}

// Settled reports whether the dates so far leave no choice.
func (c *Calendar) Settled() bool { return bits.OnesCount8(uint8(c.possible)) <= 1 }

// likeliest returns the one of some orders in which the dates lie closest together.
func (c *Calendar) likeliest(among orders) order {
	best := c.first.usual
	for o := range orderCount {
		if among&(1<<o) != 0 && (among&(1<<best) == 0 || c.travel[o] < c.travel[best]) {
			best = o
		}
	}
	return best
}

// Stamp returns the moment that w most likely means.
func (c *Calendar) Stamp(w Written) Stamp {
	if !w.Open() {
		return w.stamp
	}
	if !c.decided {
		c.decided, c.chosen = true, c.likeliest(c.possible)
	}
	o := c.chosen
	if c.possible&w.open&(1<<o) == 0 {
		o = c.likeliest(c.possible)
		if w.open&(1<<o) == 0 {
			o = c.likeliest(w.open)
		}
	}
	midnight, _ := w.midnight(o)
	stamp := w.stamp
	stamp.Seconds += midnight
	return stamp
}

// Doubt returns a sentence on the first date, as it was spelt, if its order was a guess or a wrong one.
func (c *Calendar) Doubt(spelt string) string {
	if !c.decided {
		return ""
	}
	date := func(o order) string {
		midnight, _ := c.first.midnight(o)
		return time.Unix(int64(midnight), 0).UTC().Format("2 January 2006")
	}
	other := c.possible &^ (1 << c.chosen)
	switch {
	case other == 0:
		return ""
	case other == c.possible:
		return fmt.Sprintf("The date %s was read as %s, but much later dates show that it is %s. Times before those are wrong.",
			spelt, date(c.chosen), date(c.likeliest(other)))
	case date(c.likeliest(other)) == date(c.chosen) && c.first.parts == c.last.parts:
		return ""
	}
	return fmt.Sprintf("Day and month are ambiguous: %s was read as %s, but may be %s. Dates written as 2024-12-31 leave no doubt.",
		spelt, date(c.chosen), date(c.likeliest(other)))
}

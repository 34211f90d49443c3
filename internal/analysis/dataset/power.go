package dataset

import (
	"math"
	"sort"

	"tokscope/internal/model/record"
)

// An integral is the running total of a rate, such as joules of watts, and of the time for which that is known.
type integral struct {
	times, totals, covered []float64
}

// extend adds the time up to t, at a rate that is NaN where it is not known.
func (c *integral) extend(t, rate float64) {
	var total, covered float64
	if last := len(c.times) - 1; last >= 0 {
		total, covered = c.totals[last], c.covered[last]
		if !math.IsNaN(rate) {
			total += rate * (t - c.times[last])
			covered += t - c.times[last]
		}
	}
	c.times = append(c.times, t)
	c.totals = append(c.totals, total)
	c.covered = append(c.covered, covered)
}

func (c integral) upTo(t float64) (total, seconds float64) {
	switch i := sort.SearchFloat64s(c.times, t); i {
	case 0:
		return 0, 0
	case len(c.times):
		return c.totals[i-1], c.covered[i-1]
	default:
		share := (t - c.times[i-1]) / (c.times[i] - c.times[i-1])
		return c.totals[i-1] + share*(c.totals[i]-c.totals[i-1]), c.covered[i-1] + share*(c.covered[i]-c.covered[i-1])
	}
}

func (c integral) over(p Period) (total, seconds float64) {
	before, secondsBefore := c.upTo(p.From)
	after, secondsAfter := c.upTo(p.To)
	return after - before, secondsAfter - secondsBefore
}

// maxSampleSteps is the longest gap between readings, in usual steps, that is not a hole.
const maxSampleSteps = 10

// energyCurve adds up one device's power. Between readings the power runs straight from one to the next; a reading
// that is the mean of a window holds for that window. A hole counts for neither energy nor time.
func energyCurve(samples record.Rows, times Vector) integral {
	watts, windows := VectorOf(samples, record.PowerW), VectorOf(samples, record.WindowS)
	hole := maxSampleSteps * usualGap(times, watts)
	var c integral
	var before float64
	for i, t := range times {
		if !times.Has(i) || !watts.Has(i) {
			continue
		}
		window := windows.Or(i, 0)
		if len(c.times) == 0 {
			c.extend(t-max(window, 0), math.NaN())
		}
		switch gap := t - c.times[len(c.times)-1]; {
		case gap <= 0:
		case gap > max(hole, window):
			c.extend(t, math.NaN())
		case window > 0:
			c.extend(t, watts[i])
		default:
			c.extend(t, (watts[i]+before)/2)
		}
		before = watts[i]
	}
	return c
}

// A Power is the draw of a sensor's devices together.
type Power []integral

// PowerOf reads some of one sensor's samples. Samples with no clock give no power, unless the user has said how far apart they are.
func (d *Dataset) PowerOf(samples record.Rows) Power {
	var power Power
	for _, device := range samples.Having(record.PowerW).GroupBy(record.Series.Name()) {
		if c := energyCurve(device.Rows, d.SampleTimes(device.Rows)); len(c.times) > 1 {
			power = append(power, c)
		}
	}
	return power
}

// Energy returns the joules that were read in a period of the shared clock, and for how many seconds there were readings.
func (p Power) Energy(period Period) (joules, seconds float64) {
	for _, device := range p {
		j, s := device.over(period)
		joules += j
		seconds = max(seconds, s)
	}
	return joules, seconds
}

package overview

import (
	"sort"

	"tokscope/internal/model/record"
)

// A powerCurve is one device's energy since its first reading. Between readings the power runs straight
// from one to the next; a reading that is the mean of a window holds for that window. A hole in the
// readings counts for neither energy nor time.
type powerCurve struct {
	times, joules, covered []float64
}

func newPowerCurve(samples record.Rows) powerCurve {
	c := pointsOf(samples, field(record.TimeS), field(record.PowerW))
	hole := 10 * c.usualStep()
	var m powerCurve
	extend := func(t, watts float64, counts bool) {
		var joules, covered float64
		if n := len(m.times) - 1; n >= 0 {
			joules, covered = m.joules[n], m.covered[n]
			if counts {
				joules, covered = joules+watts*(t-m.times[n]), covered+t-m.times[n]
			}
		}
		m.times, m.joules, m.covered = append(m.times, t), append(m.joules, joules), append(m.covered, covered)
	}
	for k, t := range c.xs {
		window := c.row(int32(k)).Or(record.WindowS, 0)
		switch last := len(m.times) - 1; {
		case last < 0 && window > 0:
			extend(t-window, 0, false)
			extend(t, c.ys[k], true)
		case last < 0:
			extend(t, 0, false)
		case t <= m.times[last]:
		case window > 0:
			extend(t, c.ys[k], t-m.times[last] <= hole)
		default:
			extend(t, (c.ys[k]+c.ys[k-1])/2, t-m.times[last] <= hole)
		}
	}
	return m
}

// upTo returns the energy until t, and the time for which there were readings.
func (m powerCurve) upTo(t float64) (joules, seconds float64) {
	switch i := sort.SearchFloat64s(m.times, t); i {
	case 0:
		return 0, 0
	case len(m.times):
		return m.total()
	default:
		share := (t - m.times[i-1]) / (m.times[i] - m.times[i-1])
		return m.joules[i-1] + share*(m.joules[i]-m.joules[i-1]), m.covered[i-1] + share*(m.covered[i]-m.covered[i-1])
	}
}

func (m powerCurve) total() (joules, seconds float64) {
	if n := len(m.times) - 1; n >= 0 {
		return m.joules[n], m.covered[n]
	}
	return 0, 0
}

func (m powerCurve) between(from, to float64) (joules, seconds float64) {
	j0, s0 := m.upTo(from)
	j1, s1 := m.upTo(to)
	return j1 - j0, s1 - s0
}

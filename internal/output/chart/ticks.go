package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aclements/go-moremath/scale"

	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const day = 86400

// clockSteps are the spacings, in seconds, that read well as times.
var clockSteps = []float64{1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, day}

// A ruler is a scale.Ticker that steps by 1, 2 and 5, or as a clock does. scale.Linear has no steps of 2.
type ruler struct {
	lo, hi  float64
	clock   bool
	outward bool // the ticks enclose the range
}

func (r ruler) step(level int) float64 {
	if last := len(clockSteps) - 1; r.clock && level > last {
		return day * ruler{}.step(level-last)
	} else if r.clock && level >= 0 {
		return clockSteps[level]
	}
	decade := math.Floor(float64(level) / 3)
	return [3]float64{1, 2, 5}[level-3*int(decade)] * math.Pow(10, decade)
}

// ends returns the first and last tick, as multiples of the step.
func (r ruler) ends(level int) (first, last float64) {
	const slack = 1e-9
	lo, hi := r.lo/r.step(level), r.hi/r.step(level)
	if r.outward {
		return math.Floor(lo + slack), math.Ceil(hi - slack)
	}
	return math.Ceil(lo - slack), math.Floor(hi + slack)
}

func (r ruler) CountTicks(level int) int {
	first, last := r.ends(level)
	if n := last - first + 1; n < 1e6 {
		return int(n)
	}
	return 1e6
}

func (r ruler) TicksAtLevel(level int) any { return r.ticks(level) }

func (r ruler) ticks(level int) []float64 {
	first, _ := r.ends(level)
	values := make([]float64, r.CountTicks(level))
	for i := range values {
		values[i] = (first + float64(i)) * r.step(level)
	}
	return values
}

// choose gives the axis at most limit ticks. With outward, it also widens the range to end on ticks.
func (a *axis) choose(limit int, outward bool) {
	outward = outward && !a.pinned
	if a.Log && a.hi/a.lo >= 2 {
		a.chooseLog(limit, outward)
		return
	}
	origin := a.origin()
	r := ruler{a.lo + origin, a.hi + origin, a.clock() || a.Unit == record.Seconds && a.hi > longSeconds, outward && !a.Log}
	options := scale.TickOptions{Max: limit, MinLevel: -900, MaxLevel: 910}
	if a.whole && a.hi-a.lo >= 1 && a.Unit != record.Fraction {
		options.MinLevel = 0
	}
	a.ticks = nil
	level, ok := options.FindLevel(r, min(max(3*int(math.Log10(a.hi-a.lo)), options.MinLevel), options.MaxLevel))
	if !ok {
		return
	}
	values := r.ticks(level)
	if r.outward && len(values) > 1 {
		a.lo, a.hi = values[0]-origin, values[len(values)-1]-origin
	}
	for _, v := range values {
		a.ticks = append(a.ticks, tick{v - origin, a.label(v, r.step(level), max(-a.lo, a.hi))})
	}
}

// origin is what turns a value into the clock time that its tick shows, or 0.
func (a *axis) origin() float64 {
	if a.Elapsed && a.Origin != nil {
		return *a.Origin
	}
	return 0
}

func (a *axis) chooseLog(limit int, outward bool) {
	if outward {
		a.lo, a.hi = a.lo/1.15, a.hi*1.15
	}
	a.ticks = nil
	for _, v := range a.logValues(limit) {
		if a.holds(v) && v >= a.lo/1.001 {
			a.ticks = append(a.ticks, tick{v, a.label(v, v/1000, v)})
		}
	}
}

// logValues prefers the data's own levels, such as batch sizes that double, then 1, 2, 5, then decades.
func (a *axis) logValues(limit int) []float64 {
	if n := len(a.levels); a.whole && n > 1 && n <= fewLevels && !a.pinned {
		levels := slices.Sorted(slices.Values(a.levels))
		least := math.Pow(a.hi/a.lo, 0.9/float64(limit))
		kept := levels[:1]
		for _, v := range levels[1:] {
			if v >= kept[len(kept)-1]*least {
				kept = append(kept, v)
			}
		}
		return kept
	}
	for _, multiples := range [][]float64{{1, 2, 3, 5, 7}, {1, 2, 5}, {1, 3}} {
		var values []float64
		for e := math.Floor(math.Log10(a.lo)); e <= math.Log10(a.hi); e++ {
			for _, m := range multiples {
				if v := m * math.Pow(10, e); v >= a.lo && v <= a.hi {
					values = append(values, v)
				}
			}
		}
		if len(values) <= limit {
			return values
		}
	}
	major, _ := scale.Log{Min: a.lo, Max: a.hi, Base: 10}.Ticks(scale.TickOptions{Max: limit})
	return major
}

// longSeconds is the duration past which ticks count minutes.
const longSeconds = 300

// label writes a tick. All ticks of a linear axis share one unit, chosen by the largest.
func (a *axis) label(v, step, largest float64) string {
	scaled := func(per float64, suffix string) string { return decimal(v/per, step/per) + suffix }
	switch {
	case largest >= 1e15 || largest < 1e-6:
		return strconv.FormatFloat(v+0, 'g', 4, 64)
	case a.Unit == record.Instant && !a.Elapsed, a.Elapsed && a.Origin != nil:
		return instantLabel(v, step)
	case a.Elapsed:
		return elapsedLabel(v, step)
	case a.Unit == record.Fraction:
		return scaled(0.01, "%")
	case v == 0:
		return "0"
	case math.Abs(v) < 1000 && a.Unit != record.Seconds && a.Unit != record.Bytes:
		return scaled(1, "")
	}
	for _, m := range multiplesOf(a.Unit) {
		if largest >= m.from && step >= m.per/100 || a.Log && largest >= m.from && isRound(v/m.per) || m.from == 0 {
			return scaled(m.per, m.suffix)
		}
	}
	return scaled(1, "")
}

func isRound(v float64) bool { return math.Abs(v-math.Round(v)) < 1e-6 }

// A multiple is a larger or smaller unit, used from some size on.
type multiple struct {
	from, per float64
	suffix    string
}

func multiplesOf(u record.Unit) []multiple {
	switch u {
	case record.Seconds:
		return []multiple{{5 * day, day, " d"}, {5 * 3600, 3600, " h"}, {longSeconds + 1, 60, " min"}, {1, 1, " s"}, {0, 1e-3, " ms"}}
	case record.Bytes:
		return []multiple{{1e12, 1e12, " TB"}, {1e9, 1e9, " GB"}, {1e6, 1e6, " MB"}, {1e3, 1e3, " kB"}, {0, 1, " B"}}
	default:
		return []multiple{{1e12, 1e12, "T"}, {1e9, 1e9, "G"}, {1e6, 1e6, "M"}, {2e3, 1e3, "k"}}
	}
}

// decimal writes v with the digits that step needs, and no zeros after them.
func decimal(v, step float64) string {
	if isRound(v) && (step >= 1 || math.Abs(v) >= 1000) {
		return human.Count(v)
	}
	s := strconv.FormatFloat(v+0, 'f', max(1, int(math.Ceil(-math.Log10(step)-1e-9))), 64)
	return strings.TrimSuffix(strings.TrimRight(s, "0"), ".")
}

func elapsedLabel(v, step float64) string {
	switch {
	case step < 1:
		return decimal(v, step) + " s"
	case step >= day:
		return human.Count(v/day) + " d"
	case step >= 3600:
		return human.Count(v/3600) + " h"
	}
	return human.Clock(v)
}

func instantLabel(v, step float64) string {
	layout := "15:04:05.000"
	switch {
	case step >= 20*day:
		layout = "2006-01-02"
	case step >= day || step >= 600 && math.Mod(v, day) == 0:
		layout = "Jan 2"
	case step >= 60:
		layout = "15:04"
	case step >= 1:
		layout = "15:04:05"
	}
	return instant(v).Format(layout)
}

func instant(v float64) time.Time { return time.UnixMilli(int64(math.Round(v * 1000))).UTC() }

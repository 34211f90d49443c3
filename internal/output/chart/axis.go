package chart

import (
	"math"
	"slices"
	"time"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// An axis maps values to pixels.
type axis struct {
	doc.Axis
	lo, hi   float64 // the values at from and to
	from, to float64 // pixels
	ticks    []tick

	pinned  bool      // lo and hi may not be rounded outwards
	whole   bool      // every value is a whole number, so ticks must be too
	levels  []float64 // the distinct values, while they are few
	labelUp bool      // categories are named above their rows, for want of room beside them
}

type tick struct {
	at    float64
	label string
}

// huge bounds values so that no difference between two overflows.
const huge = 1e300

// places reports whether v has a place on the axis.
func places(a doc.Axis, v float64) bool {
	if n := len(a.Categories); n > 0 {
		return v > -0.5 && v < float64(n)-0.5
	}
	return math.Abs(v) < huge && (!a.Log || v > 1/huge)
}

func newAxis(spec doc.Axis) *axis {
	a := &axis{Axis: spec, lo: huge, hi: -huge, whole: true}
	a.Log = a.Log && !a.discrete()
	return a
}

func (a *axis) discrete() bool { return len(a.Categories) > 0 }

func (a *axis) clock() bool { return a.Elapsed || a.Unit == record.Instant }

const (
	// An axis with no more distinct values than this may take them as its ticks.
	fewLevels = 16
	// An axis starts at zero if its least value is under this share of its greatest.
	nearZero = 0.25
)

// cover widens the axis to hold v.
func (a *axis) cover(v float64) {
	if !places(a.Axis, v) {
		return
	}
	a.lo, a.hi = min(a.lo, v), max(a.hi, v)
	a.whole = a.whole && v == math.Trunc(v)
	if len(a.levels) <= fewLevels && !slices.Contains(a.levels, v) {
		a.levels = append(a.levels, v)
	}
}

// settle fixes the range once the data is covered.
func (a *axis) settle(zoom view.Span, fromZero bool) {
	fixed := view.Span{From: a.Min, To: a.Max}
	usable := func(r view.Span) bool { return isSet(r) && places(a.Axis, r.From) && places(a.Axis, r.To) }
	switch {
	case a.discrete():
		a.lo, a.hi, a.pinned = -0.5, float64(len(a.Categories))-0.5, true
	case usable(zoom):
		a.lo, a.hi, a.pinned = zoom.From, zoom.To, true
	case usable(fixed):
		a.lo, a.hi = fixed.From, fixed.To
	case a.lo > a.hi:
		a.lo, a.hi = 0, 1
		if a.Log {
			a.lo, a.hi = 1, 10
		}
	case !a.Log && (fromZero && !a.clock() || a.lo > 0 && a.lo < nearZero*a.hi):
		a.lo, a.hi = min(a.lo, 0), max(a.hi, 0)
	}
	if a.hi-a.lo > 1e-12*max(math.Abs(a.lo), math.Abs(a.hi), 1e-200) {
		return
	}
	switch pad := math.Abs(a.lo) / 2; {
	case a.Log:
		a.lo, a.hi = a.lo/2, a.hi*2
	case pad < 1e-200:
		a.lo, a.hi = 0, 1
	case a.clock() && pad < 1e11:
		a.lo, a.hi = a.lo-1, a.hi+1
	default:
		a.lo, a.hi = a.lo-pad, a.hi+pad
	}
}

// pad keeps the outermost points off the edges of a linear axis.
func (a *axis) pad() {
	if a.pinned || a.Log {
		return
	}
	margin := (a.hi - a.lo) / 60
	a.hi += margin
	if a.lo < 0 || a.lo > margin {
		a.lo -= margin
	}
}

// pixel places v. Far-off values are held in, to keep the text short.
func (a *axis) pixel(v float64) float64 {
	t := (v - a.lo) / (a.hi - a.lo)
	if a.Log {
		t = (math.Log(max(v, 1/huge)) - math.Log(a.lo)) / (math.Log(a.hi) - math.Log(a.lo))
	}
	return a.from + min(max(t, -1000), 1000)*(a.to-a.from)
}

func (a *axis) value(pixel float64) float64 {
	return Plot{Left: a.from, Right: a.to, Min: a.lo, Max: a.hi, Log: a.Log}.X(pixel, 0)
}

func (a *axis) holds(v float64) bool {
	slack := (a.hi - a.lo) * 1e-9
	return v >= a.lo-slack && v <= a.hi+slack
}

// band is the pixels that each category has.
func (a *axis) band() float64 { return math.Abs(a.to-a.from) / float64(len(a.Categories)) }

// say writes v for a tooltip.
func (a *axis) say(v float64) string {
	switch {
	case a.discrete():
		return a.Categories[min(max(int(math.Round(v)), 0), len(a.Categories)-1)]
	case a.Elapsed && a.Origin != nil:
		return instant(v + *a.Origin).Format(time.TimeOnly)
	case a.Elapsed:
		return human.Clock(v)
	}
	return human.Bare(a.Unit, v)
}

// tell writes a line of a tooltip.
func (a *axis) tell(value string) string {
	switch symbol := human.Symbol(a.Unit); {
	case a.discrete():
		return value
	case a.Title == "" || a.Title == symbol:
		return value + " " + symbol
	}
	return a.Title + ": " + value
}

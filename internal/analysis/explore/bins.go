package explore

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/filter"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// binned gives a level to each of at most about l.bins ranges with round ends.
func binned(rows record.Rows, name string, l limits) dimension {
	xs := dataset.Column(rows, name)
	d := dimension{name: name, codes: make([]int32, len(xs)), numeric: true, binned: true}
	least, most, whole, unfit := math.Inf(1), math.Inf(-1), true, 0
	for i, x := range xs {
		if !(math.Abs(x) < 1e300) || l.log && x < 1e-300 {
			xs[i], unfit = math.NaN(), unfit+1
			continue
		}
		if x < least {
			least = x
		}
		if x > most {
			most = x
		}
		whole = whole && x == math.Floor(x)
	}
	if unfit > 0 {
		d.notes = []string{fmt.Sprintf("%s left out for having no number in %s that the chart can show.", human.Were(unfit, "record"), dataset.Term(name))}
	}
	var edges []float64
	switch {
	case unfit == len(xs):
	case l.log && most > 10*least:
		edges = logEdges(least, most, l.bins)
	default:
		edges = linearEdges(least, most, stepFor(name, (most-least)/float64(l.bins), whole))
	}
	for i := 1; i < len(edges); i++ {
		d.levels = append(d.levels, rangeLevel(name, edges[i-1], edges[i]))
	}
	for i, x := range xs {
		d.codes[i] = binOf(edges, x)
	}
	return d
}

// binOf checks the edges themselves, so that a bin's filter selects exactly its records.
func binOf(edges []float64, x float64) int32 {
	if math.IsNaN(x) {
		return leftOut
	}
	last := len(edges) - 1
	if i := slot(x, edges[0], edges[last], last); edges[i] <= x && x < edges[i+1] {
		return int32(i) // as nearly always with bins of one width
	}
	i, onEdge := slices.BinarySearch(edges, x)
	if !onEdge {
		i--
	}
	return int32(i)
}

// stepFor returns the first round width that is at least rough.
func stepFor(name string, rough float64, whole bool) float64 {
	switch {
	case whole && rough < 1 || rough < 1e-300:
		return 1
	case isTime(name):
		return human.RoundTimeStep(rough)
	}
	return human.RoundStep(rough)
}

// tidy drops the noise in the last digits of a product such as 3 × 0.1.
func tidy(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 15, 64), 64) // its own output always parses
	return x
}

func linearEdges(least, most, step float64) []float64 {
	// A step too fine for the size of the numbers would never advance.
	if finest := max(math.Abs(least), math.Abs(most)) * 1e-13; step < finest {
		step = stepFor("", finest, false)
	}
	k := math.Floor(least / step)
	if tidy(k*step) > least {
		k--
	}
	edges := []float64{tidy(k * step)}
	for edges[len(edges)-1] <= most {
		k++
		edges = append(edges, tidy(k*step))
	}
	return edges
}

// logEdges cuts each decade at the most round numbers that bins allows.
func logEdges(least, most float64, bins int) []float64 {
	decades := math.Log10(most) - math.Log10(least)
	cuts, stride := []float64{1}, math.Ceil(decades/float64(bins))
	for _, finer := range [][]float64{{1, 3}, {1, 2, 5}, {1, 1.5, 2, 3, 5, 7}, {1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8}} {
		if float64(len(finer))*decades <= float64(bins) {
			cuts = finer
		}
	}
	var edges []float64
	for exponent := math.Floor(math.Log10(least)) - 1; ; exponent += stride {
		for _, cut := range cuts {
			edge := min(tidy(cut*math.Pow(10, min(exponent, 301))), math.MaxFloat64)
			if edge <= least {
				edges = edges[:0]
			}
			edges = append(edges, edge)
			if edge > most {
				return edges
			}
		}
	}
}

func rangeLevel(name string, from, to float64) level {
	label := edgeText(name, from, to-from) + " to " + edgeText(name, to, to-from)
	if name == record.Time.Name() {
		label = edgeText(name, from, to-from)
	}
	selects := filter.Term(name, ">=", record.Num(from).String()) + " " + filter.Term(name, "<", record.Num(to).String())
	return level{label, dataset.Term(name) + " " + label, selects, from, to}
}

// edgeText writes a bin's end with enough digits to tell it from the next.
func edgeText(name string, x, width float64) string {
	switch unit := dataset.UnitOf(name); {
	case name == record.TimeS.Name() && width >= 1:
		return human.Clock(x)
	case unit == record.Instant && width >= 1 && math.Abs(x) < 1e11:
		return time.Unix(int64(x), 0).UTC().Format(time.DateTime)
	case x != math.Floor(x) && (unit == record.Plain || unit == record.TokensPerSecond), width < math.Abs(x)/100 && x != math.Floor(x):
		return record.Num(x).String()
	case unit == record.Seconds && math.Abs(x) >= 1:
		return record.Num(x).String() + " s"
	case unit == record.Seconds || unit == record.Bytes || unit == record.Fraction:
		return human.Bare(unit, x)
	default:
		return human.Bare(record.Plain, x)
	}
}

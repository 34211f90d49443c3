package diff

import (
	"cmp"
	"slices"
	"sort"
)

// A stretch is some lines of one run, both ends included.
type stretch struct{ first, last int }

// A parting is the stretches in which two runs do different things, between two lines that both print.
type parting struct{ good, bad stretch }

// An anchor is where both runs first print an entry.
type anchor struct{ good, bad int }

// severityWeights say how many other differences a new line counts for. A report that something failed marks the place best.
var severityWeights = [...]int{Plain: 1, Warning: 1, Summary: 20, SoundsWrong: 10, Error: 10}

const skippedLinesPerWeight = 10

// gaps are the stretches between the entries that both runs print in the same order.
type gaps struct {
	good, bad *Run
	ends      []anchor // of each gap; the last lies past the logs' ends
	weights   []int    // how much the runs differ in each
	firstNew  []int    // the first line in each that only the bad run has, or 0
}

func gapsBetween(good, bad *Run) gaps {
	ends := append(alignment(good, bad), anchor{good.table.Lines + 1, bad.table.Lines + 1})
	g := gaps{good, bad, ends, make([]int, len(ends)), make([]int, len(ends))}
	for _, e := range good.entries {
		if bad.countOf(e.key) == 0 {
			g.weights[sort.Search(len(ends), func(i int) bool { return ends[i].good > e.line })]++
		}
	}
	for _, e := range bad.entries {
		if good.countOf(e.key) == 0 {
			gap := g.holding(e.line)
			g.weights[gap] += severityWeights[e.severity]
			g.firstNew[gap] = cmp.Or(g.firstNew[gap], e.line)
		}
	}
	var previous anchor
	for i, a := range ends {
		// A run that stops early lacks lines, even if they are of kinds that it printed before.
		if skipped := a.good - previous.good - (a.bad - previous.bad); skipped > 0 && g.weights[i] > 0 {
			g.weights[i] += skipped / skippedLinesPerWeight
		}
		previous = a
	}
	return g
}

func (g gaps) holding(badLine int) int {
	return sort.Search(len(g.ends), func(i int) bool { return g.ends[i].bad > badLine })
}

// widest returns the gap in which the runs differ most.
func (g gaps) widest() parting { return g.parting(slices.Index(g.weights, slices.Max(g.weights))) }

// around returns the gap that holds a line of the bad run.
func (g gaps) around(badLine int) parting { return g.parting(g.holding(badLine)) }

func (g gaps) parting(gap int) parting {
	if g.weights[gap] == 0 || len(g.ends) == 1 {
		return parting{}
	}
	var before anchor
	if gap > 0 {
		before = g.ends[gap-1]
	}
	p := parting{stretch{before.good + 1, g.ends[gap].good - 1}, stretch{max(before.bad+1, g.firstNew[gap]), g.ends[gap].bad - 1}}
	if i := slices.IndexFunc(g.good.entries, func(e *entry) bool { return e.line >= p.good.first && e.line <= p.good.last }); i >= 0 {
		p.good.first = g.good.entries[i].line
	}
	p.good.first, p.bad.first = min(p.good.first, g.good.table.Lines), min(p.bad.first, g.bad.table.Lines)
	return p
}

// alignment returns the longest list of shared entries whose first appearances are in the same order in both runs.
func alignment(good, bad *Run) []anchor {
	var shared []anchor
	for _, e := range bad.entries {
		if other := good.byKey[e.key]; other != nil {
			shared = append(shared, anchor{other.line, e.line})
		}
	}
	// This is the longest increasing subsequence. ends[n] ends the best list of n+1 so far.
	var ends []int
	previous := make([]int, len(shared))
	for i, a := range shared {
		n := sort.Search(len(ends), func(n int) bool { return shared[ends[n]].good > a.good })
		if n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	anchors := make([]anchor, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		anchors[n] = shared[ends[n]]
		if n > 0 {
			ends[n-1] = previous[ends[n]]
		}
	}
	return anchors
}

package diff

import (
	"slices"
	"sort"
)

// A stretch is some lines of one run, both ends included.
type stretch struct{ first, last int }

// A parting is the stretches in which two runs do different things, between two lines that both print.
type parting struct{ good, bad stretch }

// An anchor is where both runs first print an entry.
type anchor struct{ good, bad int }

// errorWeight is how many other differences a new error counts for, and summaryWeight a report that something failed.
const errorWeight, summaryWeight = 10, 20

const skippedLinesPerWeight = 10

// partingOf aligns the runs on the entries that both print in the same order, and returns the gap in which they differ most.
func partingOf(good, bad *Run) parting {
	anchors := append(alignment(good, bad), anchor{good.table.Lines + 1, bad.table.Lines + 1})
	weights := make([]int, len(anchors)) // of the gap before each anchor
	for _, e := range good.entries {
		if bad.countOf(e.key) == 0 {
			weights[sort.Search(len(anchors), func(i int) bool { return anchors[i].good > e.line })]++
		}
	}
	firstNew := make([]int, len(anchors))
	for _, e := range bad.entries {
		if good.countOf(e.key) > 0 {
			continue
		}
		gap := sort.Search(len(anchors), func(i int) bool { return anchors[i].bad > e.line })
		weights[gap] += [...]int{Plain: 1, Warning: 1, Summary: summaryWeight, SoundsWrong: errorWeight, Error: errorWeight}[e.severity]
		if firstNew[gap] == 0 {
			firstNew[gap] = e.line
		}
	}
	var previous anchor
	for i, a := range anchors {
		// A run that stops early lacks lines, even if they are of kinds that it printed before.
		if skipped := a.good - previous.good - (a.bad - previous.bad); skipped > 0 && weights[i] > 0 {
			weights[i] += skipped / skippedLinesPerWeight
		}
		previous = a
	}
	gap := slices.Index(weights, slices.Max(weights))
	if weights[gap] == 0 || len(anchors) == 1 {
		return parting{}
	}
	var before anchor
	if gap > 0 {
		before = anchors[gap-1]
	}
	p := parting{stretch{before.good + 1, anchors[gap].good - 1}, stretch{max(before.bad+1, firstNew[gap]), anchors[gap].bad - 1}}
	if i := slices.IndexFunc(good.entries, func(e *entry) bool { return e.line >= p.good.first }); i >= 0 && good.entries[i].line <= p.good.last {
		p.good.first = good.entries[i].line
	}
	p.good.first, p.bad.first = min(p.good.first, good.table.Lines), min(p.bad.first, bad.table.Lines)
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

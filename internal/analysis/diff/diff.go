// Package diff compares a good run's log with a bad run's: what is new, what is gone, what is far
// more or less frequent, which options differ, and where the two part. Two lines are the same if
// they differ only in values, such as ids, times, hashes, ports and paths.
package diff

import (
	"cmp"
	"math"
	"slices"

	"tokscope/internal/model/record"
)

// A Kind says how the bad run differs from the good one.
type Kind string

// The kinds of change.
const (
	New    Kind = "new"
	Gone   Kind = "gone"
	More   Kind = "more"
	Fewer  Kind = "fewer"
	Option Kind = "option"
)

// A Change is one difference between the runs.
type Change struct {
	Kind Kind

	Template         string
	Message          string // of the first entry, or its innermost cause
	Count, BaseCount int
	Line, LastLine   int // of the first entry with its stack trace: in the bad run, or for Gone in the good one
	Severity         Severity

	Name, Value, BaseValue string // of an option; a value is empty where that run does not have it

	traced   record.Row
	score    float64
	words    []uint64
	fromText bool // an option that is a version in some line, and so a guess
}

// A Result is all that differs, the most telling first.
type Result struct {
	Good, Bad *record.Table
	Changes   []Change
	// GoodLine and BadLine are the first lines that differ where the runs part. Both are 0 if no such place shows.
	GoodLine, BadLine int
	// Likeness is the share of the shorter run's entries that the other has too.
	Likeness float64
}

const (
	// leastRatio is how many times more or less frequent an entry must be, both in count and as a share of its log.
	leastRatio = 3
	// leastDeviations is how many standard deviations of chance the counts must lie apart.
	leastDeviations = 4
	// leastErrorDeviations is the same for errors, where fewer are worth a look.
	leastErrorDeviations = 2
)

// Compare returns how bad differs from good.
func Compare(good, bad *Run) Result {
	r := Result{Good: good.table, Bad: bad.table, Likeness: likeness(good, bad)}
	for _, e := range bad.entries {
		base := good.countOf(e.key)
		if base == 0 {
			r.Changes = append(r.Changes, e.change(New, e.count, 0))
		} else if kind, ok := frequencyChange(e, base, good.total, bad.total); ok {
			r.Changes = append(r.Changes, e.change(kind, e.count, base))
		}
	}
	for _, e := range good.entries {
		if bad.countOf(e.key) == 0 {
			r.Changes = append(r.Changes, e.change(Gone, 0, e.count))
		}
	}
	r.Changes = append(r.Changes, optionChanges(good.table, bad.table)...)
	if len(bad.table.Setups) == 0 {
		r.Changes = append(r.Changes, versionChanges(good, bad)...)
	}
	gaps := gapsBetween(good, bad)
	parted := gaps.widest()
	rank(r.Changes, good, bad, parted.bad)
	if len(r.Changes) > 0 && r.Changes[0].Kind == New && r.Changes[0].Severity >= Summary {
		parted = gaps.around(r.Changes[0].Line)
	}
	r.GoodLine, r.BadLine = parted.good.first, parted.bad.first
	return r
}

func (e *entry) change(kind Kind, count, base int) Change {
	return Change{
		Kind: kind, Template: e.template, Message: e.message, Count: count, BaseCount: base,
		Line: e.line, LastLine: e.lastLine, Severity: e.severity, words: e.words, traced: e.traced,
	}
}

func frequencyChange(e *entry, base, baseTotal, total int) (Kind, bool) {
	a, b := float64(base), float64(e.count)
	deviations := float64(leastDeviations)
	if e.severity >= SoundsWrong {
		deviations = leastErrorDeviations
	}
	if math.Abs(a-b) < deviations*math.Sqrt(a+b) {
		return "", false
	}
	inCount, inShare := b/a, b/float64(total)/(a/float64(baseTotal))
	// A flood of one entry raises the total too, so the share is also taken among the other entries.
	amongOthers := inCount * float64(max(baseTotal-base, 1)) / float64(max(total-e.count, 1))
	switch {
	case inCount >= leastRatio && max(inShare, amongOthers) >= leastRatio && baseTotal > base:
		return More, true
	case inCount <= 1.0/leastRatio && min(inShare, amongOthers) <= 1.0/leastRatio && total > e.count:
		return Fewer, true
	}
	return "", false
}

func likeness(good, bad *Run) float64 {
	shorter, longer := good, bad
	if bad.total < good.total {
		shorter, longer = bad, good
	}
	shared := 0
	for _, e := range shorter.entries {
		if longer.countOf(e.key) > 0 {
			shared += e.count
		}
	}
	return float64(shared) / float64(max(shorter.total, 1))
}

// Count returns the number of changes of a kind.
func (r Result) Count(kind Kind) int { return len(r.of(kind)) }

func (r Result) of(kinds ...Kind) []Change {
	return slices.DeleteFunc(slices.Clone(r.Changes), func(c Change) bool { return !slices.Contains(kinds, c.Kind) })
}

// What makes a change telling. Errors come first, then options, then the rest.
var (
	kindScores     = map[Kind]float64{New: 4, More: 3, Option: 7.5, Gone: 1, Fewer: 0}
	severityScores = [...]float64{Plain: 0, Warning: 1, Summary: 4, SoundsWrong: 6.5, Error: 7}
)

const (
	noveltyScore = 2   // for a line whose words the good run never printed
	partingScore = 1.5 // for a line in the stretch where the runs part
	endingScore  = 2   // for an error within endingLines of the end, which the run did not outlive
	endingLines  = 50
	versionScore = 3.5
	// reranked is how many of the best changes are reordered so that near copies of one do not crowd out the others.
	reranked = 200
)

func rank(changes []Change, good, bad *Run, parted stretch) {
	seen := good.vocabulary()
	for i := range changes {
		c := &changes[i]
		c.score = kindScores[c.Kind]
		if c.Kind == New || c.Kind == More {
			c.score += severityScores[c.Severity]
		}
		if c.Kind == New && c.Line >= parted.first && c.Line <= parted.last {
			c.score += partingScore
		}
		if c.Kind == New && c.Severity >= Summary && c.LastLine > bad.table.Lines-endingLines {
			c.score += endingScore
		}
		if c.fromText {
			c.score = versionScore
		}
		if c.Kind != New && c.Kind != Option {
			c.score += float64(max(c.Count, c.BaseCount)) / float64(good.total+bad.total)
		}
	}
	byScore := func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.score+b.novelty(seen), a.score+a.novelty(seen)), cmp.Compare(a.Line, b.Line))
	}
	slices.SortStableFunc(changes, byScore)
	best := changes[:min(len(changes), reranked)]
	for i := range best {
		slices.SortStableFunc(best[i:], byScore)
		for _, word := range best[i].words {
			seen[word] = true
		}
	}
}

// novelty scores a new line by how many of its words have not been seen. A few are enough.
func (c Change) novelty(seen map[uint64]bool) float64 {
	const enoughWords = 2
	if c.Kind != New {
		return 0
	}
	unseen := 0
	for _, word := range c.words {
		if !seen[word] {
			unseen++
		}
	}
	return noveltyScore * float64(min(unseen, enoughWords)) / enoughWords
}

package digest

import (
	"iter"
	"math"
	"sort"
	"strings"

	"tokscope/internal/doc"
	"tokscope/internal/human"
	"tokscope/internal/patterns"
	"tokscope/internal/record"
)

type level uint8

const (
	noLevel level = iota
	infoLevel
	warningLevel
	errorLevel
)

var (
	levelNames  = [...]string{"", record.Info, record.Warning, record.Error}
	levelTitles = [...]string{"No level", "Info", "Warnings", "Errors"}
)

func levelNamed(name string) level {
	switch name {
	case record.Info:
		return infoLevel
	case record.Warning:
		return warningLevel
	case record.Error:
		return errorLevel
	}
	return noLevel
}

type levelCounts [errorLevel + 1]int

func (c *levelCounts) add(other levelCounts) {
	for l, n := range other {
		c[l] += n
	}
}

func (c levelCounts) stated() bool { return c[infoLevel]+c[warningLevel]+c[errorLevel] > 0 }
func (c levelCounts) total() int {
	return c[noLevel] + c[infoLevel] + c[warningLevel] + c[errorLevel]
}

const (
	mostBins  = 120
	sparkBins = 24
	// Silences are found among this many cells of time, so that a log need not be in order.
	timeCells = 4096
	// mostTroubles bounds the groups of errors and warnings in one log.
	mostTroubles = 4 * patterns.Max
)

// A survey is all that is counted in one source. Its axis is time_s, or the line number where too few lines have a time.
type survey struct {
	rows  record.Rows
	table *record.Table
	set   *patterns.Set // may be nil

	timed    bool
	from, to float64
	start    string // the wall clock at from, in words
	origin   float64
	width    float64 // of a bin; the first begins at origin

	lines    int
	levels   levelCounts
	bins     []bin
	cells    []cell
	tallies  []tally // by pattern
	troubles map[troubleKey]*tally
}

type bin struct {
	levels levelCounts
	first  [errorLevel + 1]int // line
	line   int
}

// A cell is the first and last moments at which some line came in a short stretch of time.
type cell struct {
	first, last float64
	line        int // at first; 0 where there is none
}

// A tally is the lines of one pattern.
type tally struct {
	template string
	count    int
	levels   levelCounts
	spark    [sparkBins]int32
	at       doc.Ref
	example  record.Row // the first, of a trouble
}

type troubleKey struct {
	pattern   int
	level     level
	exception string // its type
}

func surveyAll(rows record.Rows, sets map[string]*patterns.Set) []*survey {
	var logs []*survey
	for _, t := range rows.Tables() {
		n := sort.Search(rows.Len(), func(i int) bool { return rows.At(i).Table() != t })
		s := &survey{rows: rows.Slice(0, n), table: t, set: sets[t.Source], troubles: map[troubleKey]*tally{}}
		rows = rows.Slice(n, rows.Len())
		s.chooseAxis()
		if s.count(); s.lines > 0 {
			logs = append(logs, s)
		}
	}
	return logs
}

func (s *survey) chooseAxis() {
	stamped := 0
	if s.table.Has(record.TimeS) {
		var earliest record.Row
		for r := range s.rows.All() {
			if t, ok := r.Num(record.TimeS); ok {
				if stamped++; stamped == 1 || t < s.from {
					s.from, earliest = t, r
				}
				if stamped == 1 || t > s.to {
					s.to = t
				}
			}
		}
		if stamped > 0 && earliest.Has(record.Time) {
			s.start = "from " + human.Bare(record.Instant, earliest.Or(record.Time, 0))
		}
	}
	const shortest, longest = 1e-6, 1e12
	if s.timed = stamped*5 >= s.rows.Len() && s.to-s.from > shortest && max(-s.from, s.to) < longest; s.timed {
		s.width, s.cells = timeStep((s.to-s.from)/float64(min(mostBins, stamped))), make([]cell, timeCells)
		s.origin = math.Floor(s.from/s.width) * s.width
	} else {
		s.from, s.to, s.origin = 1, float64(max(s.table.Lines, 1)), 1
		s.width = math.Ceil(roundUp(s.to / mostBins))
	}
	s.bins = make([]bin, int((s.to-s.origin)/s.width)+1)
}

// roundUp returns the least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is not below v.
func roundUp(v float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(v)))
	for _, step := range [...]float64{1, 2, 5} {
		if step*power >= v {
			return step * power
		}
	}
	return 10 * power
}

// timeStep is roundUp for seconds.
func timeStep(seconds float64) float64 {
	const minute, hour, day = 60, 3600, 86400
	if seconds <= 10 {
		return roundUp(seconds)
	}
	for _, step := range [...]float64{15, 30, minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute, hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour, day} {
		if step >= seconds {
			return step
		}
	}
	return roundUp(seconds/day) * day
}

// placed yields each record with its place on the axis. One with no time has that of the last before it.
func (s *survey) placed() iter.Seq2[record.Row, float64] {
	return func(yield func(record.Row, float64) bool) {
		x := s.from
		for r := range s.rows.All() {
			if s.timed {
				x = r.Or(record.TimeS, x)
			} else {
				x = float64(r.Line())
			}
			if !yield(r, x) {
				return
			}
		}
	}
}

// count goes through the lines in view: all of them, or under a filter those of its records.
func (s *survey) count() {
	if s.set != nil {
		s.tallies = make([]tally, len(s.set.Patterns))
	}
	whole := s.rows.Len() == s.table.Len()
	done, last := 0, s.from
	fillTo := func(end int) {
		for done++; whole && done < end; done++ {
			if !s.timed {
				last = float64(done)
			}
			s.add(done, last, noLevel)
		}
	}
	exception := record.Col("exception")
	for r, x := range s.placed() {
		if r.Line() <= done {
			continue
		}
		fillTo(r.Line())
		done, last = r.Line(), x
		l := levelNamed(r.Text(record.Level))
		s.add(done, x, l)
		if l >= warningLevel {
			kind, _, _ := strings.Cut(exception.Of(r).String(), ":")
			s.addTrouble(troubleKey{s.patternOf(done), l, kind}, r, x)
		}
	}
	fillTo(s.table.Lines + 1)
}

func (s *survey) patternOf(line int) int {
	if s.set == nil {
		return -1
	}
	return s.set.Of(line)
}

// slot returns which of n equal parts of the axis holds x.
func (s *survey) slot(x float64, n int) int {
	if s.to == s.from {
		return 0
	}
	return max(0, min(n-1, int((x-s.from)/(s.to-s.from)*float64(n))))
}

func (s *survey) binOf(x float64) int {
	return max(0, min(len(s.bins)-1, int((x-s.origin)/s.width)))
}

func (s *survey) middle(bin int) float64 { return s.origin + (float64(bin)+0.5)*s.width }

func (s *survey) add(line int, x float64, l level) {
	s.lines++
	s.levels[l]++
	b := &s.bins[s.binOf(x)]
	if b.levels[l]++; b.levels[l] == 1 {
		if b.first[l] = line; b.line == 0 {
			b.line = line
		}
	}
	if s.timed {
		switch c := &s.cells[s.slot(x, timeCells)]; {
		case c.line == 0:
			*c = cell{x, x, line}
		case x < c.first:
			c.first, c.line = x, line
		case x > c.last:
			c.last = x
		}
	}
	if p := s.patternOf(line); p >= 0 {
		s.addTo(&s.tallies[p], line, x, l)
	}
}

func (s *survey) addTo(t *tally, line int, x float64, l level) {
	if t.count++; t.count == 1 {
		if t.at = s.ref(line); s.patternOf(line) >= 0 {
			t.template = s.set.Patterns[s.patternOf(line)].Template
		}
	}
	t.levels[l]++
	t.spark[s.slot(x, sparkBins)]++
}

func (s *survey) addTrouble(key troubleKey, r record.Row, x float64) {
	if len(s.troubles) >= mostTroubles && s.troubles[key] == nil {
		key.exception = ""
	}
	t := s.troubles[key]
	if t == nil {
		t = &tally{example: r}
		s.troubles[key] = t
	}
	s.addTo(t, r.Line(), x, key.level)
}

func (s *survey) ref(line int) doc.Ref { return doc.Ref{Source: s.table.Source, Line: line} }

func (s *survey) axis() doc.Axis {
	if s.timed {
		return doc.Axis{Title: "Time since the first line", Unit: record.Seconds, Elapsed: true}
	}
	return doc.Axis{Title: "Line", Unit: record.Count}
}

// step writes the width of a bin.
func (s *survey) step() string {
	if s.timed {
		return human.Seconds(s.width)
	}
	return human.Plural(s.width, "line")
}

package digest

import (
	"cmp"
	"slices"
	"sort"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/patterns"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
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
)

// A survey is all that is counted in one source. Its axis is time_s, or the line number where too few lines have a time.
type survey struct {
	rows  record.Rows
	table *record.Table
	set   *patterns.Set // may be nil

	// places has each record's place on the axis. One with no time, or a stray one, has that of the record before it.
	places   dataset.Vector
	timed    bool
	from, to float64
	start    string // the wall clock at from, in words
	origin   float64
	width    float64 // of a bin; the first begins at origin

	lines   int
	levels  levelCounts
	bins    []bin
	cells   []cell
	tallies []tally // by pattern
}

type bin struct {
	levels levelCounts
	first  [errorLevel + 1]int // line
	line   int
}

// A cell is the first and last moments at which some line came in a short stretch of time.
type cell struct {
	first, last    float64
	line, lastLine int // at first and at last; 0 where there is none
}

// A tally is the lines of one pattern.
type tally struct {
	template  string
	count     int
	levels    levelCounts
	spark     [sparkBins]int32
	at        doc.Ref
	inSeveral bool // of the logs
}

func surveyAll(rows record.Rows, sets map[string]*patterns.Set) []*survey {
	var logs []*survey
	for _, t := range rows.Tables() {
		n := sort.Search(rows.Len(), func(i int) bool { return rows.At(i).Table() != t })
		s := &survey{rows: rows.Slice(0, n), table: t, set: sets[t.Source]}
		rows = rows.Slice(n, rows.Len())
		s.chooseAxis()
		s.count()
		if s.lines > 0 {
			logs = append(logs, s)
		}
	}
	return logs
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
	codes, names := s.rows.Codes(record.Level.Name())
	levels := make([]level, len(names))
	for i, name := range names {
		levels[i] = level(max(slices.Index(levelNames[:], name.String()), 0))
	}
	for i, x := range s.places {
		line := s.rows.At(i).Line()
		if line <= done {
			continue
		}
		fillTo(line)
		done, last = line, x
		s.add(done, x, levels[codes[i]])
	}
	fillTo(s.table.Lines + 1)
}

func (s *survey) patternOf(line int) int {
	if s.set == nil {
		return -1
	}
	return s.set.Of(line)
}

func (s *survey) add(line int, x float64, l level) {
	s.lines++
	s.levels[l]++
	b := &s.bins[s.binOf(x)]
	b.levels[l]++
	b.first[l] = cmp.Or(b.first[l], line)
	b.line = cmp.Or(b.line, line)
	if s.timed {
		switch c := &s.cells[s.slot(x, timeCells)]; {
		case c.line == 0:
			*c = cell{x, x, line, line}
		case x < c.first:
			c.first, c.line = x, line
		case x > c.last:
			c.last, c.lastLine = x, line
		}
	}
	if p := s.patternOf(line); p >= 0 {
		s.addTo(&s.tallies[p], line, x, l)
	}
}

func (s *survey) addTo(t *tally, line int, x float64, l level) {
	if t.count == 0 {
		t.at, t.template = s.ref(line), s.set.Patterns[s.patternOf(line)].Template
	}
	t.count++
	t.levels[l]++
	t.spark[s.slot(x, sparkBins)]++
}

func (s *survey) ref(line int) doc.Ref { return doc.Ref{Source: s.table.Source, Line: line} }

package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"tokscope/internal/analysis/errorgroup"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	mostTimelines = 6
	mostMarks     = 5 // of each kind

	burstFactor = 5  // times the usual bin
	leastBurst  = 20 // lines in a bin
	fewestBusy  = 8  // bins with lines, for there to be a usual one

	silenceFactor            = 20     // times the usual wait
	tickFactor, tickQuantile = 4, 0.9 // times this quantile of the waits
	leastSilence             = 0.03   // of the log's span
	fewestLines              = 20
)

var levelColours = [...]int{noLevel: 7, infoLevel: 0, warningLevel: 1, errorLevel: 3}

// activity returns each log's bursts and silences, or where it has no clock for a timeline, a chart of its levels by line.
func activity(logs []*survey) []doc.Section {
	var sections []doc.Section
	for _, s := range logs[:min(len(logs), mostTimelines)] {
		var section doc.Section
		if len(logs) > 1 {
			section.Title = s.table.Source
		}
		if marks := slices.Concat(s.bursts(), s.silences()); len(marks) > 0 {
			slices.SortFunc(marks, func(a, b doc.Mark) int { return cmp.Compare(a.From, b.From) })
			section.Tables = []doc.Table{s.markTable(marks)}
		}
		if !s.timed && s.levels[errorLevel]+s.levels[warningLevel] > 0 && s.lines >= fewestLines {
			section.Charts = []doc.Chart{s.levelChart()}
		}
		sections = append(sections, section)
	}
	return sections
}

func (s *survey) levelChart() doc.Chart {
	c := doc.Chart{
		Title: "Levels through the log", X: s.axis(), Stacked: true, Y: doc.Axis{Title: "Lines", Unit: record.Count},
		Note: "The log has too few timestamps for a time axis. Each bar is " + human.Plural(s.width, "line") + ".",
	}
	for _, l := range [...]level{errorLevel, warningLevel, infoLevel, noLevel} {
		series := doc.Series{Name: levelTitles[l], Shape: doc.Bars, Colour: levelColours[l], Pale: l < warningLevel, Width: s.width}
		for i, b := range s.bins {
			if b.levels[l] > 0 {
				series.Points = append(series.Points, doc.Point{X: s.middle(i), Y: float64(b.levels[l]), At: s.ref(b.first[l])})
			}
		}
		if len(series.Points) > 0 {
			c.Series = append(c.Series, series)
		}
	}
	return c
}

// A sizedMark is a burst or a silence.
type sizedMark struct {
	doc.Mark
	size float64
}

func largest(found []sizedMark) []doc.Mark {
	slices.SortStableFunc(found, func(a, b sizedMark) int { return cmp.Compare(b.size, a.size) })
	var marks []doc.Mark
	for _, s := range found[:min(len(found), mostMarks)] {
		marks = append(marks, s.Mark)
	}
	return marks
}

// bursts finds the runs of bins with several times the lines of the median busy bin.
func (s *survey) bursts() []doc.Mark {
	var busy []float64
	for _, b := range s.bins {
		if n := b.levels.total(); n > 0 {
			busy = append(busy, float64(n))
		}
	}
	if !s.timed || len(busy) < fewestBusy {
		return nil
	}
	usual := stats.Median(busy)
	var found []sizedMark
	for i := 0; i < len(s.bins); i++ {
		start := i
		var within levelCounts
		for ; i < len(s.bins) && float64(s.bins[i].levels.total()) >= max(burstFactor*usual, leastBurst); i++ {
			within.add(s.bins[i].levels)
		}
		if i == start {
			continue
		}
		detail := fmt.Sprintf("%s, where %s are usual", human.Plural(within.total(), "line"), human.Count(usual*float64(i-start)))
		if within[errorLevel] > 0 {
			detail += "; " + human.Plural(within[errorLevel], "error")
		}
		from, to := s.origin+float64(start)*s.width, s.origin+float64(i)*s.width
		found = append(found, sizedMark{doc.Mark{From: from, To: to, Label: "Burst", Detail: detail, Severity: doc.Note, At: s.ref(s.bins[start].line)}, float64(within.total())})
	}
	return largest(found)
}

// silences finds the stretches with no line that are far longer than the usual wait, and than chance would give.
func (s *survey) silences() []doc.Mark {
	busy := slices.DeleteFunc(slices.Clone(s.cells), func(c cell) bool { return c.line == 0 })
	if len(busy) < fewestBusy || s.lines < fewestLines {
		return nil
	}
	waits := make([]float64, len(busy)-1)
	for i := range waits {
		waits[i] = busy[i+1].first - busy[i].last
	}
	// A log that ticks has many equal long waits, which the higher quantile takes in.
	usual := stats.Quantiles(waits, 0.5, tickQuantile)
	least := max(leastSilence*(s.to-s.from), silenceFactor*usual[0], tickFactor*usual[1])
	var found []sizedMark
	for i, wait := range waits {
		if wait >= least {
			mark := doc.Mark{From: busy[i].last, To: busy[i+1].first, Label: "Silence", Severity: doc.Note, At: s.ref(busy[i].lastLine)}
			mark.Detail = "no line until line " + strconv.Itoa(busy[i+1].line)
			found = append(found, sizedMark{mark, wait})
		}
	}
	return largest(found)
}

func (s *survey) markTable(marks []doc.Mark) doc.Table {
	t := doc.Table{Title: "Bursts and silences", Columns: []doc.Column{{Title: "What"}, {Title: "From"}, numeric("Lasts"), {Title: "Lines"}}}
	for _, m := range marks {
		t.Rows = append(t.Rows, doc.Row{At: m.At, Cells: []doc.Cell{
			doc.TextCell(m.Label), doc.TextCell(errorgroup.When(s.rows.At(s.indexOf(m.At.Line)))),
			doc.NumberCell(human.Seconds(m.To-m.From), m.To-m.From), doc.TextCell(m.Detail),
		}})
	}
	return t
}

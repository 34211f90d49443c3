package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// caveats says what else could explain a difference, and what the figures leave out.
func (s *study) caveats(duels []duel) []string {
	var notes []string
	named := duels
	if ranked := s.ranked(duels); len(duels) > namedSides && len(ranked) > 1 {
		named = []duel{ranked[0], ranked[len(ranked)-1]}
	}
	notes = append(notes, s.alsoDiffer(duels), s.setupsDiffer())
	for _, d := range named {
		notes = append(notes, s.differentWork(d), s.differentTools(d), s.outsideTime(d))
		notes = append(notes, s.lacks(d.index, s.base), s.lacks(s.base, d.index))
	}
	notes = append(notes, s.leftOut(duels), s.short(duels), s.pooled(), s.dependence(), s.method(duels), s.fewRuns(duels), s.direction())
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}

// outsideTime gives both ratios where time outside prefill and decode makes a quarter or more of the difference in total time.
// Where it only waters the difference down, it explains none.
func (s *study) outsideTime(d duel) string {
	total := d.related[record.TotalS]
	if total.settings == 0 || d.working.settings != total.settings {
		return ""
	}
	whole, working := math.Log(total.ratio), math.Log(d.working.ratio)
	if gap := math.Abs(whole - working); gap < math.Log(1.1) || gap < math.Abs(whole)/4 || whole*working > whole*whole {
		return ""
	}
	stance := func(logRatio float64) string {
		if logRatio > 0 {
			return "loses by " + human.Ratio(math.Exp(logRatio))
		}
		return "wins by " + human.Ratio(math.Exp(-logRatio))
	}
	second := stance(working)
	if whole*working > 0 {
		_, second, _ = strings.Cut(second, " ")
	}
	return fmt.Sprintf("Against %s, %s %s on total time but %s on prefill and decode alone. The rest is time outside those two, which is often start-up and loading.",
		s.sides[s.base].label, d.side.label, stance(whole), second)
}

// differentTools warns where each side was timed by its own program.
func (s *study) differentTools(d duel) string {
	base := s.sides[s.base]
	ours, theirs := d.side.runs.At(0).Format(), base.runs.At(0).Format()
	format := record.FormatField.Name()
	if ours == theirs || dataset.IsGeneralFormat(ours) && dataset.IsGeneralFormat(theirs) || varies(d.side.runs, format) || varies(base.runs, format) {
		return ""
	}
	return fmt.Sprintf("The sides were timed by different tools (%s against %s). Those differ in what they count, such as sampling, the first token and a cached prompt.", ours, theirs)
}

func (s *study) lacks(side, other int) string {
	cells := s.cellsOnlyOf(other, side)
	if len(cells) == 0 {
		return ""
	}
	return fmt.Sprintf("%s lacks %s that %s has, which the ratio leaves out: %s.",
		s.sides[side].label, human.Plural(len(cells), "setting"), s.sides[other].label, s.someSettings(cells))
}

// leftOut names the sides that meet the baseline nowhere, and the sources that have no part.
func (s *study) leftOut(duels []duel) string {
	var sides, sources, sentences []string
	for i, d := range s.sides {
		if i != s.base && !slices.ContainsFunc(duels, func(d duel) bool { return d.index == i }) {
			sides = append(sides, d.label)
		}
	}
	if len(sides) > 0 {
		sentences = append(sentences, "Left out for sharing no setting with the baseline: "+dataset.Some(sides, 5)+".")
	}
	_, used := s.sample.Codes(source)
	_, loaded := dataset.Sample(s.all, 64).Codes(source)
	for _, name := range loaded {
		if !slices.Contains(used, name) {
			sources = append(sources, name.String())
		}
	}
	if len(sources) > 0 {
		sentences = append(sentences, fmt.Sprintf("Left out for having no %ss with %s: %s.", s.noun(), dataset.Term(s.value), dataset.Some(sources, 5)))
	}
	return strings.Join(sentences, " ")
}

// short names the settings that have under half the usual runs, and count in the mean like the rest.
func (s *study) short(duels []duel) string {
	var counts []float64
	for _, d := range duels {
		counts = append(counts, mapped(d.bouts, func(b bout) float64 { return float64(min(b.N, b.BaseN)) })...)
	}
	usual := stats.Median(counts)
	var cells []cell
	most, seen := 0, map[string]bool{}
	for _, d := range duels {
		for _, b := range d.bouts {
			if n := min(b.N, b.BaseN); len(d.bouts) > 1 && n < stats.IntervalRuns && float64(2*n) < usual && !seen[keyText(b.Key)] {
				cells, most, seen[keyText(b.Key)] = append(cells, b.cell), max(most, n), true
			}
		}
	}
	if len(cells) == 0 {
		return ""
	}
	runs := human.Plural(most, s.noun())
	if len(cells) > 1 {
		runs += " or fewer"
	}
	return fmt.Sprintf("Most settings have %s a side, but a side has only %s at %s.", human.Plural(math.Round(usual), s.noun()), runs, s.someSettings(cells))
}

// pooled names the settings that vary among runs that are treated as repeats.
func (s *study) pooled() string {
	mixed := slices.DeleteFunc(s.design.Names(), func(name string) bool {
		return s.matches(name) || !slices.ContainsFunc(s.cells, func(c cell) bool {
			return slices.ContainsFunc(c.runs, func(runs record.Rows) bool { return varies(dataset.Sample(runs, 200), name) })
		})
	})
	if len(mixed) == 0 {
		return ""
	}
	return fmt.Sprintf("Runs that differ in %s are pooled as if they were repeats, which blurs the medians.", human.List(mapped(mixed, dataset.Term)))
}

func (s *study) dependence() string {
	switch s.runs.At(0).Kind() {
	case record.Progress:
		return "Points within one request are not repeats, so each request counts once, with the median of its points."
	case record.Interval, record.Sample:
		return fmt.Sprintf("Successive %ss are not independent repeats, so the intervals and p-values look surer than they are.", s.noun())
	default:
		return ""
	}
}

func (s *study) method(duels []duel) string {
	var printed, assumed bool
	for _, d := range duels {
		for _, b := range d.bouts {
			printed = printed || b.side.sd > 0 || b.base.sd > 0
			assumed = assumed || b.side.assumed || b.base.assumed
		}
	}
	if !printed {
		return ""
	}
	text := "The log gives mean ± sd in place of its runs, so these are means, compared by Welch's test."
	if format := s.runs.At(0).Format(); assumed && usualRuns[format] > 0 {
		text += fmt.Sprintf(" It does not say how many runs; %s's default of %g is assumed.", format, usualRuns[format])
	}
	return text + " Runs made back to back agree better than runs on another day, so repeat both sides before trusting a few percent."
}

// fewRuns says what would settle the unsure verdicts, where the lead has not.
func (s *study) fewRuns(duels []duel) string {
	var needed []float64
	for _, d := range duels {
		for _, b := range d.bouts {
			if b.Verdict == Unsure && (len(d.bouts) > 1 || len(duels) > namedSides) {
				needed = append(needed, float64(b.RunsNeeded))
			}
		}
	}
	if len(needed) == 0 {
		return ""
	}
	runs := runsToTell(int(math.Ceil(stats.Median(needed))), "run")
	if len(needed) == 1 {
		return "One verdict is unsure; " + runs + " a side would settle it."
	}
	share := "half of them"
	if slices.Min(needed) == slices.Max(needed) {
		share = "them"
	}
	return fmt.Sprintf("%s verdicts are unsure; %s a side would settle %s.", human.Count(len(needed)), runs, share)
}

func (s *study) direction() string {
	direction, known := dataset.Better(s.value)
	if known {
		return ""
	}
	word := "more"
	if direction == record.LessIsBetter {
		word = "less"
	}
	return fmt.Sprintf("The verdicts take %s of %s to be better, which is a guess from its name.", word, dataset.Term(s.value))
}

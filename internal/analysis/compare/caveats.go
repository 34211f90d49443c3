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
func (s *comparison) caveats() []string {
	notes := []string{s.failedRuns(), s.alsoDiffer(), s.setupsDiffer()}
	for _, d := range s.named() {
		notes = append(notes, s.equalised(d), s.differentWork(d), s.differentTools(d), s.outsideTime(d), s.lacks(d.index, s.base), s.lacks(s.base, d.index))
	}
	notes = append(notes, s.unusedSides(), s.unusedSources(), s.short(), s.pooled(), s.dependence(), s.method(), s.fewRuns(), s.direction())
	return withoutEmpty(notes)
}

// failedRuns says how many runs of each side failed.
func (s *comparison) failedRuns() string {
	var parts []string
	for i, d := range s.sides {
		if failed, _ := s.failures(i); failed > 0 {
			parts = append(parts, fmt.Sprintf("%s of %s for %s", human.Count(failed), human.Count(failed+d.runs.Len()), d.label))
		}
	}
	sentences := s.whollyFailed()
	if len(parts) > 0 {
		sentences = append(sentences, fmt.Sprintf("Failed %ss are left out: %s.", s.noun(), dataset.Some(parts, namedItems)))
	}
	return strings.Join(sentences, " ")
}

// conditionNames words what a server's requests are compared at.
var conditionNames = map[record.Field]string{
	record.ContextTokens: "depth", record.Concurrency: "load", record.Running: "load", record.DraftRate: "draft acceptance",
	record.PromptTokens: "prompt length", record.OutputTokens: "reply length",
}

func (b settingResult) atEqual() string {
	return "at equal " + human.List(slices.Compact(mapped(b.equalised, func(f record.Field) string { return conditionNames[f] })))
}

func (s *comparison) equalised(d sideResult) string {
	b, unit := d.settings[0], dataset.UnitOf(s.value)
	if len(b.equalised) == 0 {
		return ""
	}
	text := fmt.Sprintf("The %ss are compared %s, where both logs cover them.", s.noun(), b.atEqual())
	if len(d.settings) > 1 {
		return text
	}
	return text + fmt.Sprintf(" Under its own traffic, the median of %s was %s.", d.side.label, human.In(unit, b.side.Median))
}

// Time outside prefill and decode is worth a note where it changes the ratio by outsideRatio, and makes outsideShare of the difference.
const outsideRatio, outsideShare = 1.1, 0.25

// outsideTime gives both ratios where time outside prefill and decode makes much of the difference in total time.
// Where it only waters the difference down, it explains none.
func (s *comparison) outsideTime(d sideResult) string {
	total := d.companions[record.TotalS]
	if total.count == 0 || d.working.count != total.count {
		return ""
	}
	whole, working := math.Log(total.ratio), math.Log(d.working.ratio)
	if gap := math.Abs(whole - working); gap < math.Log(outsideRatio) || gap < outsideShare*math.Abs(whole) || whole*working > whole*whole {
		return ""
	}
	verbs := map[bool]string{true: "loses ", false: "wins "}
	margin := func(logRatio float64) string { return "by " + human.Ratio(math.Exp(math.Abs(logRatio))) }
	second := margin(working)
	if whole*working <= 0 {
		second = verbs[working > 0] + second
	}
	return fmt.Sprintf("Against %s, %s %s on total time but %s on prefill and decode alone. The rest is time outside those two, which is often start-up and loading.",
		s.baseline().label, d.side.label, verbs[whole > 0]+margin(whole), second)
}

// differentTools warns where each side was timed by its own program.
func (s *comparison) differentTools(d sideResult) string {
	base := s.baseline()
	ours, theirs := d.side.runs.At(0).Format(), base.runs.At(0).Format()
	format := record.FormatField.Name()
	general := d.side.runs.At(0).Traits().Class == record.General && base.runs.At(0).Traits().Class == record.General
	if ours == theirs || general || varies(d.side.runs, format) || varies(base.runs, format) {
		return ""
	}
	return fmt.Sprintf("The sides were timed by different tools (%s against %s). Those differ in what they count, such as sampling, the first token and a cached prompt.", ours, theirs)
}

func (s *comparison) lacks(side, other int) string {
	settings := s.settingsOnlyOf(other, side)
	if len(settings) == 0 {
		return ""
	}
	return fmt.Sprintf("%s lacks %s that %s has, which the ratio leaves out: %s.",
		s.sides[side].label, human.Plural(len(settings), "setting"), s.sides[other].label, s.someSettings(settings))
}

func (s *comparison) unusedSides() string {
	var labels []string
	for i, d := range s.sides {
		if i != s.base && !slices.ContainsFunc(s.results, func(d sideResult) bool { return d.index == i }) {
			labels = append(labels, d.label)
		}
	}
	if len(labels) == 0 {
		return ""
	}
	return "Left out for sharing no setting with the baseline: " + dataset.Some(labels, namedItems) + "."
}

func (s *comparison) unusedSources() string {
	used := mapped(dataset.BySource(s.runs), func(rows record.Rows) string { return rows.At(0).Source() })
	var names []string
	for _, rows := range dataset.BySource(s.ds.Matched) {
		if name := rows.At(0).Source(); !slices.Contains(used, name) && rows.OfKind(record.Sample).Len() == 0 {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("Left out for having no %ss with %s: %s.", s.noun(), dataset.Term(s.value), dataset.Some(names, namedItems))
}

// shortShare is the share of the usual runs under which a setting has few.
const shortShare = 0.5

// short names the settings that have few runs, and count in the mean like the rest.
func (s *comparison) short() string {
	var counts []float64
	for _, d := range s.results {
		counts = append(counts, mapped(d.settings, func(b settingResult) float64 { return float64(min(b.N, b.BaseN)) })...)
	}
	usual := stats.Median(counts)
	var settings []setting
	most, seen := 0, map[string]bool{}
	for _, d := range s.results {
		for _, b := range d.settings {
			if n := min(b.N, b.BaseN); len(d.settings) > 1 && n < stats.IntervalRuns && float64(n) < shortShare*usual && !seen[dataset.KeyText(b.Key)] {
				settings, most = append(settings, b.setting), max(most, n)
				seen[dataset.KeyText(b.Key)] = true
			}
		}
	}
	if len(settings) == 0 {
		return ""
	}
	runs := human.Plural(most, s.noun())
	if len(settings) > 1 && most > 1 {
		runs += " or fewer"
	}
	return fmt.Sprintf("Most settings have %s a side, but a side has only %s at %s.", human.Plural(math.Round(usual), s.noun()), runs, s.someSettings(settings))
}

// pooled names the settings that vary among runs that are treated as repeats.
func (s *comparison) pooled() string {
	mixed := slices.DeleteFunc(s.design.Names(), func(name string) bool {
		return s.matches(name) || !slices.ContainsFunc(s.settings, func(c setting) bool {
			return slices.ContainsFunc(c.runs, func(runs record.Rows) bool { return varies(dataset.Sample(runs, sampleRepeats), name) })
		})
	})
	if len(mixed) == 0 {
		return ""
	}
	return fmt.Sprintf("Runs that differ in %s are pooled as if they were repeats, which blurs the medians.", human.List(mapped(mixed, dataset.Term)))
}

func (s *comparison) dependence() string {
	if s.runs.At(0).Kind() != record.Progress {
		return ""
	}
	return "Points within one request are not repeats, so each request counts once, with the median of its points."
}

func (s *comparison) method() string {
	var printed, assumed bool
	for _, d := range s.results {
		for _, b := range d.settings {
			printed = printed || b.side.Printed.N > 0 || b.base.Printed.N > 0
			assumed = assumed || b.side.Assumed || b.base.Assumed
		}
	}
	if !printed {
		return ""
	}
	text := "The log gives mean ± sd in place of its runs, so these are means, compared by Welch's test."
	if assumed {
		text += " It does not say how many runs, so the tool's default is assumed."
	}
	return text + " Runs made back to back agree better than runs on another day, so repeat both sides before trusting a few percent."
}

// fewRuns says what would settle the unsure verdicts, where the lead has not.
func (s *comparison) fewRuns() string {
	var needed []float64
	for _, d := range s.results {
		for _, b := range d.settings {
			if b.Verdict == Unsure && d.closing.Verdict == Unsure && (len(d.settings) > 1 || len(s.results) > namedSides) {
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

func (s *comparison) direction() string {
	if _, known := dataset.Better(s.value); known {
		return ""
	}
	word := "more"
	if s.better == record.LessIsBetter {
		word = "less"
	}
	return fmt.Sprintf("The verdicts take %s of %s to be better, which is a guess from its name.", word, dataset.Term(s.value))
}

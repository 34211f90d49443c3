package compare

import (
	"fmt"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/decision/builds"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A sentence names namedSides sides, and a note namedItems things.
const namedSides, namedItems = 3, 5

// rareShare is the share of the settings up to which a side is ahead or behind "only" there.
const rareShare = 1.0 / 3

// ranked returns the results that have a ratio, the best side first.
func (s *comparison) ranked() []sideResult {
	results := slices.DeleteFunc(slices.Clone(s.results), func(d sideResult) bool { return d.overall.count == 0 })
	order := stats.Order(mapped(results, func(d sideResult) float64 { return -s.gain(d.overall.ratio) }))
	return mapped(order, func(i int32) sideResult { return results[i] })
}

// named returns the results that sentences name: all of a few, else the best and the worst.
func (s *comparison) named() []sideResult {
	ranked := s.ranked()
	if len(ranked) > namedSides {
		return []sideResult{ranked[0], ranked[len(ranked)-1]}
	}
	return ranked
}

func (s *comparison) headline() string {
	if steps := s.buildSteps(); len(steps) > 0 {
		return dataset.Some(steps, namedSides)
	}
	named := s.named()
	if len(named) == 0 {
		return fmt.Sprintf("There is no ratio, since %s is not above zero on both sides", dataset.Term(s.value))
	}
	text := s.outcome(named[0])
	for _, d := range named[1:] {
		text += "; " + d.side.label + ", " + human.Ratio(d.overall.ratio)
	}
	return text
}

// buildSteps words the steps in the value over many builds. The best and the worst of those builds did not cause them.
func (s *comparison) buildSteps() []string {
	if !dataset.IsVersion(s.by) || len(s.results) <= namedSides {
		return nil
	}
	var steps []string
	for _, c := range builds.Of(s.ds).Changes {
		if c.Field().Name() == s.value {
			steps = append(steps, c.Title())
		}
	}
	return steps
}

// outcome words one side's ratio, with the chief reason to doubt it.
func (s *comparison) outcome(d sideResult) string {
	text := s.claim(d.side.label, human.Ratio(d.overall.ratio))
	switch {
	case len(d.workGaps) > 0:
		return text + ", but on different work"
	case d.closing.Verdict == Same:
		return s.claim(d.side.label, "")
	case d.closing.Verdict != Unsure:
		return text
	case d.count(Better) > 0 && d.count(Worse) > 0:
		return text + " on average, but the winner depends on the setting"
	case d.count(Better) > 0 || d.count(Worse) > 0:
		return text + " on average, but not at every setting"
	case !slices.ContainsFunc(d.settings, func(b settingResult) bool { return b.N > 1 || b.BaseN > 1 }):
		return text + ", from single " + s.noun() + "s"
	}
	return text + ", but the " + s.repeatNoun(d.settings[0]) + "s cannot rule out chance"
}

// repeatNoun is the word for what a row's counts count.
func (s *comparison) repeatNoun(b settingResult) string {
	if b.side.Printed.N > 0 {
		return "run"
	}
	return s.noun()
}

var verbs = map[string]string{record.DecodeTPS.Name(): "decodes", record.PrefillTPS.Name(): "prefills"}

// claim sets a side against the baseline in a sentence. With no ratio it says that they are equal.
func (s *comparison) claim(label, ratio string) string {
	base, term := s.baseline().label, dataset.Term(s.value)
	switch verb := verbs[s.value]; {
	case verb != "":
		return human.Join(" ", label, verb, ratio, "as fast as", base)
	case ratio == "":
		return fmt.Sprintf("%s has the same %s as %s", label, term, base)
	case dataset.UnitOf(s.value) == record.Seconds:
		return fmt.Sprintf("%s takes %s the %s of %s", label, ratio, term, base)
	}
	return fmt.Sprintf("%s has %s the %s of %s", label, ratio, term, base)
}

func (s *comparison) lead() string {
	var sentences []string
	if n := len(s.ranked()); n > namedSides {
		sentences = append(sentences, fmt.Sprintf("Of the %d that are compared with %s, the best and the worst follow.", n, s.baseline().label))
	}
	for _, d := range s.named() {
		if len(d.settings) == 1 {
			sentences = append(sentences, s.single(d))
		} else {
			sentences = append(sentences, s.tally(d), s.exceptions(d))
		}
	}
	return human.Join(" ", sentences...)
}

// single words a result that has one setting.
func (s *comparison) single(d sideResult) string {
	b, unit := d.settings[0], dataset.UnitOf(s.value)
	figure := human.In(unit, b.Median)
	if s.isSerial() && b.N > 1 && len(b.equalised) == 0 {
		figure = "a median of " + figure // the Overview shows some of a server's figures over all its tokens
	}
	text := fmt.Sprintf("%s has %s against %s", d.side.label, figure, human.In(unit, b.BaseMedian))
	if label := dataset.KeyLabel(s.match, b.Key); label != "" {
		text += " at " + label
	}
	if len(b.equalised) > 0 {
		text += " " + b.atEqual()
	}
	noun := s.repeatNoun(b)
	if b.N == b.BaseN {
		text += fmt.Sprintf(", from %s each", human.Plural(b.N, noun))
	} else {
		text += fmt.Sprintf(", from %s and %s %ss", human.Count(b.N), human.Count(b.BaseN), noun)
	}
	text += conclusion(b.Row)
	if b.Verdict == Unsure && len(d.workGaps) == 0 {
		text += "; " + runsToTell(b.RunsNeeded, noun) + " a side would tell"
	}
	return text + "."
}

// conclusion words a row's interval and verdict, to end a sentence.
func conclusion(r Row) string {
	var text string
	if r.Low.Present() {
		text = " (95% interval " + interval(r) + ")"
	}
	switch r.Verdict {
	case Unsure:
		return text + ": unsure"
	case Same:
		return text + ": the same, within " + human.Percent(sameWithin-1)
	default:
		return text + ": " + string(r.Verdict) + ", beyond chance"
	}
}

func runsToTell(n int, noun string) string {
	if n >= maxRunsNeeded {
		return "over " + human.Plural(n, noun)
	}
	return "about " + human.Plural(n, noun)
}

func (s *comparison) tally(d sideResult) string {
	text := fmt.Sprintf("Over %s, %s has a geometric mean of %s%s. Its ratios run from %s to %s", human.Plural(len(d.settings), "setting"),
		d.side.label, human.Ratio(d.overall.ratio), conclusion(d.closing), human.Ratio(d.overall.least), human.Ratio(d.overall.most))
	if d.count(Unsure) == len(d.settings) {
		return text + "."
	}
	var counts []string
	for _, v := range []Verdict{Better, Worse, Same, Unsure} {
		word := string(v)
		if v == Same {
			word = "the same"
		}
		if n := d.count(v); n == len(d.settings) {
			counts = append(counts, word+" at every one")
		} else if n > 0 {
			counts = append(counts, word+" at "+human.Count(n))
		}
	}
	return text + ": " + human.List(counts) + "."
}

// exceptions names the settings whose ratio lies on the other side of 1 from the geometric mean.
func (s *comparison) exceptions(d sideResult) string {
	var settings []setting
	proven := false
	for _, b := range d.settings {
		if ratio, ok := b.Ratio.Num(); ok && b.Verdict != Same && math.Log(ratio)*math.Log(d.overall.ratio) < 0 {
			settings = append(settings, b.setting)
			proven = proven || b.Verdict != Unsure
		}
	}
	// Where nothing is settled there is no winner to make an exception to.
	if len(settings) == 0 || d.count(Better)+d.count(Worse) == 0 {
		return ""
	}
	stance := "It is ahead"
	if s.gain(d.overall.ratio) > 1 {
		stance = "It is behind"
	}
	if float64(len(settings))/float64(len(d.settings)) <= rareShare {
		stance += " only"
	}
	if !proven {
		return fmt.Sprintf("%s at %s, where the runs cannot tell.", stance, s.someSettings(settings))
	}
	return fmt.Sprintf("%s at %s.", stance, s.someSettings(settings))
}

// figures puts prefill, decode and total side by side for a single side. Several get a table.
func (s *comparison) figures() []doc.Figure {
	if len(s.results) > 1 || len(s.results[0].companions) < 2 {
		return nil
	}
	var figures []doc.Figure
	for _, f := range companions {
		o, ok := s.results[0].companions[f]
		if !ok {
			continue
		}
		note := "more is better"
		if f.Better() == record.LessIsBetter {
			note = "less is better"
		}
		if o.count > 1 {
			note = fmt.Sprintf("%s to %s; %s", human.Ratio(o.least), human.Ratio(o.most), note)
		}
		figures = append(figures, doc.Figure{Label: f.Title(), Value: human.Ratio(o.ratio), Note: note})
	}
	return figures
}

func interval(r Row) string {
	low, ok := r.Low.Num()
	if !ok {
		return human.Missing
	}
	high, _ := r.High.Num()
	return human.Ratio(low) + " to " + human.Ratio(high)
}

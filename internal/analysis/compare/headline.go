package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// namedSides is how many sides a sentence names.
const namedSides = 3

// ranked returns the duels that have a ratio, the best side first.
func (s *study) ranked(duels []duel) []duel {
	direction, _ := dataset.Better(s.value)
	duels = slices.DeleteFunc(slices.Clone(duels), func(d duel) bool { return d.overall.settings == 0 })
	order := stats.Order(mapped(duels, func(d duel) float64 { return -gainOf(d.overall.ratio, direction) }))
	return mapped(order, func(i int32) duel { return duels[i] })
}

func (s *study) headline(duels []duel) string {
	ranked := s.ranked(duels)
	if len(ranked) == 0 {
		return fmt.Sprintf("There is no ratio, since %s is not above zero on both sides", dataset.Term(s.value))
	}
	first := ranked[0]
	if len(ranked) == 1 && first.count(Same) == len(first.bouts) {
		return s.claim(first.side.label, "")
	}
	text := s.claim(first.side.label, human.Ratio(first.overall.ratio))
	rest := ranked[1:]
	if len(ranked) > namedSides {
		rest = ranked[len(ranked)-1:]
	}
	for _, d := range rest {
		text += "; " + d.side.label + ", " + human.Ratio(d.overall.ratio)
	}
	switch settled := func(d duel) bool { return d.count(Unsure) < len(d.bouts) }; {
	case len(first.workGaps) > 0:
		text += ", but on different work"
	case !slices.ContainsFunc(first.bouts, func(b bout) bool { return b.N > 1 || b.BaseN > 1 }):
		text += ", from single " + s.noun() + "s"
	case !slices.ContainsFunc(ranked, settled):
		text += ", but the runs cannot rule out chance"
	}
	return text
}

var verbs = map[string]string{record.DecodeTPS.Name(): "decodes", record.PrefillTPS.Name(): "prefills"}

// claim sets a side against the baseline in a sentence. With no ratio it says that they are equal.
func (s *study) claim(label, ratio string) string {
	base, term := s.sides[s.base].label, dataset.Term(s.value)
	switch verb := verbs[s.value]; {
	case verb != "":
		return strings.Join(slices.DeleteFunc([]string{label, verb, ratio, "as fast as", base}, func(w string) bool { return w == "" }), " ")
	case ratio == "":
		return fmt.Sprintf("%s has the same %s as %s", label, term, base)
	case dataset.UnitOf(s.value) == record.Seconds:
		return fmt.Sprintf("%s takes %s the %s of %s", label, ratio, term, base)
	}
	return fmt.Sprintf("%s has %s the %s of %s", label, ratio, term, base)
}

func (s *study) lead(duels []duel) string {
	ranked := s.ranked(duels)
	var sentences []string
	if n := len(ranked); n > namedSides {
		sentences = append(sentences, fmt.Sprintf("Those are the best and the worst of %d sides against the baseline.", n))
		ranked = []duel{ranked[0], ranked[n-1]}
	}
	if slices.ContainsFunc(ranked, func(d duel) bool { return d.overall.settings > 1 }) {
		sentences = append(sentences, "Ratios are geometric means over the matched settings.")
	}
	for _, d := range ranked {
		if len(d.bouts) == 1 {
			sentences = append(sentences, s.single(d))
		} else {
			sentences = append(append(sentences, s.tally(d)), s.reversals(d)...)
		}
	}
	return strings.Join(sentences, " ")
}

// single words a duel that has one setting.
func (s *study) single(d duel) string {
	b, unit := d.bouts[0], dataset.UnitOf(s.value)
	text := fmt.Sprintf("%s has %s against %s", d.side.label, human.In(unit, b.Median), human.In(unit, b.BaseMedian))
	if label := dataset.KeyLabel(s.match, b.Key); label != "" {
		text += " at " + label
	}
	noun := s.noun()
	if b.side.sd > 0 {
		noun = "run"
	}
	if b.N == b.BaseN {
		text += fmt.Sprintf(", from %s each", human.Plural(b.N, noun))
	} else {
		text += fmt.Sprintf(", from %s and %s %ss", human.Count(b.N), human.Count(b.BaseN), noun)
	}
	if b.Low.Present() {
		text += " (95% interval " + interval(b.Row) + ")"
	}
	switch b.Verdict {
	case Unsure:
		return text + ": unsure; " + runsToTell(b.RunsNeeded, noun) + " a side would tell."
	case Same:
		return text + ": the same, within " + human.Percent(sameWithin-1) + "."
	default:
		return text + ": " + string(b.Verdict) + ", beyond chance."
	}
}

func runsToTell(n int, noun string) string {
	if n >= maxRunsNeeded {
		return "over " + human.Plural(n, noun)
	}
	return "about " + human.Plural(n, noun)
}

func (s *study) tally(d duel) string {
	var counts []string
	for _, v := range []Verdict{Better, Worse, Same, Unsure} {
		word := strings.Replace(string(v), string(Same), "the same", 1)
		if n := d.count(v); n == len(d.bouts) {
			counts = append(counts, word+" at every one")
		} else if n > 0 {
			counts = append(counts, word+" at "+human.Count(n))
		}
	}
	return fmt.Sprintf("Over %s %s ranges from %s to %s: %s.", human.Plural(len(d.bouts), "setting"), d.side.label,
		human.Ratio(d.overall.least), human.Ratio(d.overall.most), human.List(counts))
}

// reversals names the settings where the side that is behind overall comes out ahead.
func (s *study) reversals(d duel) []string {
	direction, _ := dataset.Better(s.value)
	var cells []cell
	proven := false
	for _, b := range d.bouts {
		if ratio, ok := b.Ratio.Num(); ok && b.Verdict != Same && math.Log(ratio)*math.Log(d.overall.ratio) < 0 {
			cells, proven = append(cells, b.cell), proven || b.Verdict != Unsure
		}
	}
	// Where nothing is settled there is no winner to change.
	if len(cells) == 0 || d.count(Better)+d.count(Worse) == 0 {
		return nil
	}
	stance := "It is ahead"
	if gainOf(d.overall.ratio, direction) > 1 {
		stance = "It is behind"
	}
	if 3*len(cells) <= len(d.bouts) {
		stance += " only"
	}
	if !proven {
		return []string{fmt.Sprintf("%s at %s, where the runs cannot tell.", stance, s.someSettings(cells))}
	}
	return []string{fmt.Sprintf("%s at %s.", stance, s.someSettings(cells))}
}

// figures puts prefill, decode and total side by side for a single duel. Several get a table.
func (s *study) figures(duels []duel) []doc.Figure {
	if len(duels) > 1 || len(duels[0].related) < 2 {
		return nil
	}
	var figures []doc.Figure
	for _, f := range companions {
		o, ok := duels[0].related[f]
		if !ok {
			continue
		}
		note := "more is better"
		if f.Better() == record.LessIsBetter {
			note = "less is better"
		}
		if o.settings > 1 {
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

package capacity

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

func (sr series) subject() string { return cmp.Or(sr.label, "This server") }

func (sr series) bestThroughput() float64 {
	if sr.best < 0 {
		return 0
	}
	return sr.tests[sr.best].throughput
}

func tokens(throughput float64) string { return human.In(record.TokensPerSecond, throughput) }

func loadNumber(t test) string { return human.Value("", record.Num(t.load)) }

// loadName words a load for a sentence.
func (s Sweep) loadName(t test) string {
	noun := " concurrent request"
	if s.load == record.OfferedRate {
		noun = " request"
	}
	if t.load != 1 {
		noun += "s"
	}
	switch {
	case math.IsInf(t.load, 1):
		return "all requests at once"
	case s.load == record.OfferedRate:
		return loadNumber(t) + noun + " a second"
	}
	return loadNumber(t) + noun
}

// loadLabel words a load for a chart or a table.
func (s Sweep) loadLabel(t test) string {
	switch {
	case math.IsInf(t.load, 1):
		return "no bound"
	case s.load == record.OfferedRate:
		return loadNumber(t) + " req/s"
	}
	return loadNumber(t) + " at once"
}

func money(v record.Value) string {
	x, _ := v.Num()
	if x < 0.1 {
		return fmt.Sprintf("%.3f", x)
	}
	return fmt.Sprintf("%.2f", x)
}

func (s Sweep) costPhrase(t test) string {
	if !s.cost(t).Present() {
		return ""
	}
	return ", at $" + money(s.cost(t)) + " per million output tokens"
}

func (s Sweep) answer() *doc.Answer {
	ranked := slices.SortedStableFunc(slices.Values(s.series), func(a, b series) int { return cmp.Compare(b.bestThroughput(), a.bestThroughput()) })
	first := ranked[0]
	a := &doc.Answer{Verdict: doc.Result, Label: "Capacity", Controls: s.controls()}
	var detail []string
	switch {
	case first.best < 0:
		lightest := first.tests[0]
		a.Text = "No tested load is within your limits."
		if !s.goals.areSet() {
			a.Text = "Requests failed at every tested load."
		}
		detail = []string{fmt.Sprintf("The lightest, %s, misses on %s.", s.loadName(lightest), human.List(lightest.missed))}
	case s.goals.areSet():
		best := first.tests[first.best]
		a.Text = fmt.Sprintf("%s takes %s within your limits%s.", first.subject(), s.loadName(best), s.costPhrase(best))
		detail = []string{"That gives " + tokens(best.throughput) + ".", s.beyond(first), s.below(first)}
	default:
		a.Text, detail = s.levelsOff(first)
	}
	if first.best >= 0 && len(ranked) > 1 {
		detail = append(detail, s.rivals(first, ranked[1:]))
	}
	if !s.goals.areSet() {
		detail = append(detail, "Set limits to find the most that it can take.")
	}
	a.Detail = human.Join(" ", detail...)
	return a
}

// beyond says what happens at the next load after the best.
func (s Sweep) beyond(sr series) string {
	best := sr.tests[sr.best]
	i := slices.IndexFunc(sr.tests, func(t test) bool { return t.load > best.load })
	if i < 0 {
		return "It is the highest load that was tested, so the server may take more."
	}
	next := sr.tests[i]
	if next.meets() {
		return fmt.Sprintf("With %s it still meets them, but gives no more.", s.loadName(next))
	}
	text := fmt.Sprintf("With %s it misses on %s.", s.loadName(next), human.List(next.missed))
	if s.load == record.Concurrency && next.load == best.load+1 {
		return text
	}
	return text + " No load in between was tested."
}

// below names a lighter load that failed, which a reader would not expect.
func (s Sweep) below(sr series) string {
	i := slices.IndexFunc(sr.tests[:sr.best], func(t test) bool { return !t.meets() })
	if i < 0 {
		return ""
	}
	return fmt.Sprintf("The test with %s also missed, on %s, so repeat it.", s.loadName(sr.tests[i]), human.List(sr.tests[i].missed))
}

// levelShare is the share of the highest throughput from which it has levelled off.
const levelShare = 0.9

func (s Sweep) levelsOff(sr series) (text string, detail []string) {
	knee := sr.tests[slices.IndexFunc(sr.tests, func(t test) bool { return t.meets() && t.throughput >= levelShare*sr.bestThroughput() })]
	last, whose := sr.tests[len(sr.tests)-1], "Throughput"
	if sr.label != "" {
		whose = "The throughput of " + sr.label
	}
	if knee.load == last.load {
		return fmt.Sprintf("%s is still rising at the highest load tested: %s with %s%s.", whose, tokens(knee.throughput), s.loadName(knee), s.costPhrase(knee)), nil
	}
	text = fmt.Sprintf("%s levels off at %s, with %s%s.", whose, s.loadName(knee), tokens(knee.throughput), s.costPhrase(knee))
	more := fmt.Sprintf("With %s it gives %s", s.loadName(last), tokens(last.throughput))
	if shown := s.shownLatencies(); len(shown) > 0 && knee.Has(s.fieldOf(shown[0])) && last.Has(s.fieldOf(shown[0])) {
		f := s.fieldOf(shown[0])
		more += fmt.Sprintf(", and %s goes from %s to %s", s.titleOf(shown[0]), human.Seconds(knee.Or(f, 0)), human.Seconds(last.Or(f, 0)))
	}
	if !last.meets() {
		more += ", with failed requests"
	}
	return text, []string{more + "."}
}

// tieShare is the share of the best throughput from which another series is as good.
const tieShare = 0.98

func (s Sweep) rivals(first series, others []series) string {
	var parts []string
	for _, sr := range others {
		switch {
		case sr.best < 0:
			parts = append(parts, sr.subject()+" passes at no load")
		case sr.bestThroughput() >= tieShare*first.bestThroughput():
			parts = append(parts, fmt.Sprintf("%s does as well, with %s", sr.subject(), tokens(sr.bestThroughput())))
		default:
			parts = append(parts, fmt.Sprintf("%s gives %s with %s", sr.subject(), tokens(sr.bestThroughput()), s.loadName(sr.tests[sr.best])))
		}
	}
	return "Of the others, " + dataset.Some(parts, 3) + "."
}

func (s Sweep) controls() []doc.Control {
	choice := doc.Control{Input: percentileInput, Label: "Percentile", Value: s.goals.percentile.name}
	for _, p := range percentiles {
		if p.isIn(s.rows) || p == s.goals.percentile {
			choice.Choices = append(choice.Choices, doc.Choice{Name: p.name, Title: p.name})
		}
	}
	controls := []doc.Control{choice}
	for _, l := range latencies {
		reported := slices.ContainsFunc(percentiles, func(p percentile) bool { return s.rows.Any(l.field.With(p.stat)) })
		if reported || s.typed[l.input] != "" {
			controls = append(controls, doc.Control{Input: l.input, Label: human.Capital(l.name) + " under", Hint: "e.g. " + l.hint})
		}
	}
	if s.typed[SLOInput] != "" {
		controls = append(controls, doc.Control{Input: SLOInput, Label: "Limits"})
	}
	controls = append(controls, doc.Control{Input: PriceInput, Label: "Price an hour ($)", Hint: "e.g. 2.00"})
	for i := 1; i < len(controls); i++ {
		c := &controls[i]
		c.Typed, c.Value, c.Mistake = true, s.typed[c.Input], s.goals.mistakes[c.Input]
	}
	return controls
}

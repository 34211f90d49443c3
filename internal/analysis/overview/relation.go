package overview

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	maxNamed     = 4 // logs in one sentence
	maxSentences = 6
)

// Relation says how the logs were taken to belong together, with the controls that change it. It is nil for a single log.
func Relation(data *dataset.Dataset) *doc.Section {
	sentences := slices.Concat(logSentences(data), meterSentences(data))
	if more := len(sentences) - maxSentences; more > 0 {
		sentences = append(sentences[:maxSentences], human.Count(more)+" more are not described.")
	}
	s := doc.Section{Text: human.Join(" ", sentences...), Controls: slices.Concat(relationControl(data), meterControl(data), periodControl(data))}
	if s.Text == "" && len(s.Controls) == 0 {
		return nil
	}
	return &s
}

func namesOf(systems []*dataset.System) string {
	names := make([]string, len(systems))
	for i, s := range systems {
		names[i] = s.Name
	}
	return dataset.Some(names, maxNamed)
}

func logSentences(data *dataset.Dataset) []string {
	var sentences []string
	for _, s := range data.Systems() {
		var parts []string
		for _, t := range s.Tables {
			parts = append(parts, t.Source)
		}
		sentence := dataset.Some(parts, maxNamed) + " are parts of one log, in that order."
		if len(parts) > 1 && !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	if twice := data.Repeated(); twice > 0 {
		sentences = append(sentences, "Where parts overlap, "+human.Plural(twice, "record")+" counted once.")
	}
	for _, deployment := range data.Deployments() {
		if len(deployment) > 1 {
			sentences = append(sentences, namesOf(deployment)+" ran together, so their totals add up.")
		}
	}
	if n := len(data.Deployments()); n > 1 {
		sentences = append(sentences, "There are "+human.Count(n)+" separate runs, which can be compared.")
	}
	return sentences
}

func meterSentences(data *dataset.Dataset) []string {
	var sentences []string
	for _, m := range data.Meters() {
		if m.Basis != dataset.SameLog {
			sentences = append(sentences, m.Sensor.Name+" measures "+namesOf(m.Of)+", "+basisOf(m)+".")
		}
	}
	for _, u := range data.UnpairedSensors() {
		sentences = append(sentences, u.Sensor.Name+" gives no energy per token: "+mismatchOf(u)+".")
	}
	return sentences
}

func basisOf(m *dataset.Meter) string {
	switch {
	case m.Basis == dataset.ByUser:
		return "with its times moved by " + human.Seconds(m.Shift) + " as you set it"
	case m.Basis == dataset.ByFit:
		return "by a guess: moving its times by " + human.Seconds(m.Shift) + " puts the most power where the engine was busy"
	case m.Zone != 0:
		return "by their clocks, which are taken to be " + human.Seconds(math.Abs(m.Zone)) + " apart"
	}
	return "by their clocks"
}

func mismatchOf(u dataset.Unpaired) string {
	switch u.Why {
	case dataset.NoPeriod:
		return "it has no clock, so give the seconds between its samples (-period)"
	case dataset.NoWorkTime:
		return "the engine's log does not say when it worked"
	case dataset.Ambiguous:
		return "neither a clock nor a name tells which log it measured"
	case dataset.Declined:
		return "you chose no log for it"
	default:
		if u.Apart == 0 {
			return "it barely overlaps the work"
		}
		return "it was recorded " + human.Seconds(u.Apart) + " away from the work"
	}
}

var relationLabels = map[dataset.Relation]string{
	dataset.Parts: "parts of one log", dataset.Replicas: "replicas that ran together", dataset.Alternatives: "alternatives to compare",
}

func relationControl(data *dataset.Dataset) []doc.Control {
	sources := map[*record.Table]bool{}
	for _, s := range slices.Concat(data.Deployments()...) {
		for _, t := range s.Tables {
			sources[t] = true
		}
	}
	isOrdinary := len(sources) == 0
	if len(sources) < 2 && (!isOrdinary || data.Relation() == "") {
		return nil
	}
	c := doc.Control{Input: dataset.RelationInput, Label: "Read the logs as", Value: string(data.Relation())}
	for _, r := range dataset.Relations {
		if r != dataset.Replicas || !isOrdinary {
			c.Choices = append(c.Choices, doc.Choice{Name: string(r), Title: relationLabels[r]})
		}
	}
	if chosen := dataset.Relation(data.Input(dataset.RelationInput)); chosen != "" && chosen != data.Relation() {
		c.Mistake = fmt.Sprintf("These logs cannot all be read as %s.", chosen)
	}
	return []doc.Control{c}
}

func meterControl(data *dataset.Dataset) []doc.Control {
	if len(data.Deployments()) == 0 || !slices.ContainsFunc(data.Systems(), (*dataset.System).IsMeter) {
		return nil
	}
	c := doc.Control{Input: dataset.MeterInput, Label: "The sensors measured", Choices: []doc.Choice{{Title: "whatever ran at their time"}}}
	for i, deployment := range data.Deployments() {
		c.Choices = append(c.Choices, doc.Choice{Name: strconv.Itoa(i + 1), Title: namesOf(deployment)})
	}
	c.Choices = append(c.Choices, doc.Choice{Name: dataset.NoMeter, Title: "none of these logs"})
	if chosen := data.Input(dataset.MeterInput); slices.ContainsFunc(c.Choices, func(choice doc.Choice) bool { return choice.Name == chosen }) {
		c.Value = chosen
	} else {
		c.Mistake = "There is no log " + chosen + " with work in it."
	}
	return []doc.Control{c}
}

func periodControl(data *dataset.Dataset) []doc.Control {
	if !slices.ContainsFunc(data.Systems(), func(s *dataset.System) bool { return s.IsMeter() && s.Samples.Len() > 1 && !s.HasClock() }) {
		return nil
	}
	c := doc.Control{Input: dataset.PeriodInput, Label: "Seconds between the sensor's samples", Hint: "1", Typed: true}
	if typed := data.Input(dataset.PeriodInput); dataset.ParsePeriod(typed) > 0 {
		c.Value = typed
	} else if typed != "" {
		c.Mistake = "Give a number of seconds above 0, and at most a day."
	}
	return []doc.Control{c}
}

// energyContent gives the joules per token of each pair of a sensor and an engine. A filter on the work does not hide the sensor.
func (in input) energyContent() content {
	c := content{subject: "Energy"}
	meters := slices.Clone(in.data.Meters())
	slices.SortStableFunc(meters, func(a, b *dataset.Meter) int {
		return slices.Index(in.data.Systems(), a.Of[0]) - slices.Index(in.data.Systems(), b.Of[0])
	})
	for _, m := range meters {
		for _, u := range m.Uses() {
			if slices.ContainsFunc(u.Work, func(w dataset.Work) bool { return in.data.IsShown(w.At) }) {
				f := newFigure("Energy per token", record.Joules, u.Joules/u.Output, "per output token; "+human.In(record.Watts, u.Joules/u.Seconds)+" while busy")
				f.Subject = cmp.Or(u.Model, m.Of[0].Name)
				c.figures = append(c.figures, f)
			}
		}
	}
	return c
}

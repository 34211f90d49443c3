package stretch

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// A category's share has risen from this factor, or by leastRise.
const leastShareRatio, leastRise = 3, 0.3

// longestValue is how many characters of a category are shown.
const longestValue = 60

// prepositions are our fields that sort records, each with the words between a noun and its value.
var prepositions = map[record.Field]string{
	record.Client: "from", record.Route: "for", record.HTTPStatus: "with status", record.Model: "for", record.Instance: "on",
	record.StatusField: "that were", record.Level: "at level", record.Topic: "about", record.Throttle: "throttled for", record.SourceField: "in",
}

func (s sides) categories() []Change {
	var changes []Change
	for _, name := range s.names() {
		f, isOurs := record.FieldNamed(name)
		preposition := prepositions[f]
		switch {
		case !isOurs && s.repeatsOurs(name):
		case !isOurs:
			changes = append(changes, s.risen(name, "with "+name, false)...)
		case preposition == "", s.inside.Any(record.HTTPStatus) && (f == record.Level || f == record.StatusField):
		default:
			changes = append(changes, s.risen(name, preposition, true)...)
		}
	}
	return append(changes, s.failuresAt()...)
}

// repeatsOurs reports whether a source's field is the one that gave a request its client, its route or its level.
func (s sides) repeatsOurs(name string) bool {
	r := s.inside.At(0)
	text := record.Col(name).Of(r).String()
	route, _, _ := strings.Cut(r.Text(record.Route), "/:id")
	return text != "" && text == r.Text(record.Client) || route != "" && strings.HasPrefix(text, route) || r.Has(record.Level) && scan.LevelNamed(text) != scan.NoLevel
}

// A tally counts the records that have each value of a field.
type tally struct {
	values []record.Value // in order of first appearance
	counts map[record.Value]int
	first  map[record.Value]record.Row
	total  int
}

func tallyOf(rows record.Rows, name string) tally {
	t := tally{counts: map[record.Value]int{}, first: map[record.Value]record.Row{}, total: rows.Len()}
	for _, g := range rows.GroupBy(name) {
		if v := g.Key[0]; v.Present() {
			t.values = append(t.values, v)
			t.counts[v], t.first[v] = g.Rows.Len(), g.Rows.At(0)
		}
	}
	return t
}

func (t tally) share(v record.Value) float64 { return float64(t.counts[v]) / float64(t.total) }

// risen returns the values of a field that are far commoner in the stretch. Numbers count only where they are codes.
func (s sides) risen(name, preposition string, numbersToo bool) []Change {
	if !numbersToo && !slices.ContainsFunc([]int{0, s.inside.Len() / 2, s.inside.Len() - 1}, func(i int) bool {
		return record.Col(name).Of(s.inside.At(i)).Type() == record.Text
	}) {
		return nil
	}
	inside, rest := tallyOf(s.inside, name), tallyOf(s.rest, name)
	var changes []Change
	for _, v := range inside.values {
		now, before := inside.share(v), rest.share(v)
		if !hasRisen(inside, rest, v) || now < leastShareRatio*before && now < before+leastRise {
			continue
		}
		what := fmt.Sprintf("%s %s %s", s.class.noun(), preposition, human.Clip(v.String(), longestValue))
		c := Change{Subject: human.Capital(what), Inside: human.WholePercent(now), Rest: human.WholePercent(before), At: inside.first[v], weight: weightOfRise(now, before)}
		c.Phrase = fmt.Sprintf("%s %s → %s", what, c.Rest, c.Inside)
		if now == 1 {
			c.Phrase = "all " + what
		}
		if status, ok := v.Num(); ok && status >= serverError {
			c.weight += mostWeight / 2
		}
		changes = append(changes, c)
	}
	return changes
}

// hasRisen reports whether a value's share in some records is above that in others by more than chance.
func hasRisen(some, others tally, v record.Value) bool {
	const fewest, leastShare = 4, 0.02
	pooled := float64(some.counts[v]+others.counts[v]) / float64(some.total+others.total)
	spread := math.Sqrt(pooled * (1 - pooled) * (1/float64(some.total) + 1/float64(others.total)))
	return some.counts[v] >= fewest && some.share(v) >= leastShare && some.share(v)-others.share(v) > leastZ*spread
}

// weightOfRise is mostWeight for a rise from none to all.
func weightOfRise(now, before float64) float64 {
	return mostWeight * (math.Sqrt(now) - math.Sqrt(before))
}

// failuresAt returns the route, client, model or instance that the stretch's failures keep to.
func (s sides) failuresAt() []Change {
	const leastOfFailures = 0.8
	failed := s.inside.Where(hasFailed)
	others := s.inside.Where(func(r record.Row) bool { return !hasFailed(r) })
	if failed.Len() == 0 || others.Len() == 0 {
		return nil
	}
	var changes []Change
	for _, f := range []record.Field{record.Route, record.Client, record.Model, record.Instance} {
		failures, successes := tallyOf(failed, f.Name()), tallyOf(others, f.Name())
		for _, v := range failures.values {
			if failures.share(v) < leastOfFailures || !hasRisen(failures, successes, v) {
				continue
			}
			where := prepositions[f] + " " + human.Clip(v.String(), longestValue)
			c := Change{Subject: "Failures " + where, Inside: human.WholePercent(failures.share(v)), Rest: "–", At: failures.first[v], weight: mostWeight}
			c.Phrase = c.Inside + " of failures " + where
			if failures.share(v) == 1 {
				c.Phrase = "all failures " + where
			}
			changes = append(changes, c)
		}
	}
	return changes
}

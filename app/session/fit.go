package session

import (
	"maps"
	"slices"
	"strconv"

	"tokscope/app/host"
	"tokscope/app/wire"
	"tokscope/internal/analysis/explore"
	"tokscope/internal/model/human"
	"tokscope/internal/model/view"
)

// fit keeps the view's choices from outliving the logs that they were made for.
type fit struct {
	due     bool                // the sources have changed since the choices were checked
	madeFor map[string][]string // by a choice's name, the ids of the sources that were open when it was made
	reset   []string            // the names of the choices reset since the user last acted
}

// A choice is one part of a view that can be reset alone. It is reset once all the logs that it
// was made for are gone, or when it fails one of its checks.
type choice struct {
	name  string // with its value, as the user is told of it
	reset func(*view.View)

	field    string       // a field that the sources must have
	source   string       // a log that must be open
	needsAll bool         // it is lost with any one of its logs
	probe    wire.Request // a list that must have a row
}

// choices lists those that are made in v.
func choices(v view.View) []choice {
	all := slices.Concat(selectionChoices(v), recordsChoices(v.Records), compareChoices(v.Compare), exploreChoices(v.Question), logChoices(v.Log))
	for _, input := range slices.Sorted(maps.Keys(v.Inputs)) {
		all = append(all, choice{name: named("the choice of "+string(input), v.Inputs[input]), reset: func(v *view.View) { v.Set(input, "") }})
	}
	if len(v.Charts) > 0 {
		all = append(all, choice{name: "the charts' zoom and hidden series", reset: func(v *view.View) { v.Charts = nil }})
	}
	return slices.DeleteFunc(all, func(c choice) bool { return c.name == "" })
}

// named returns a choice's name, or "" where it has no value.
func named(what, value string) string {
	if value == "" {
		return ""
	}
	return what + " “" + value + "”"
}

func selectionChoices(v view.View) []choice {
	records := func(v view.View) wire.Request { return wire.Request{Op: wire.Records, View: v} }
	all := []choice{
		{name: named("the filter", v.Filter), reset: func(v *view.View) { v.Filter = "" }, probe: records(view.View{Filter: v.Filter, Warmup: v.Warmup, Discard: v.Discard})},
		{name: named("the warm-up rows", v.Warmup), reset: func(v *view.View) { v.Warmup = "" }, probe: records(view.View{Filter: v.Warmup})},
		{name: named("the discarded rows", v.Discard), reset: func(v *view.View) { v.Discard = "" }, probe: records(view.View{Filter: v.Discard})},
	}
	if v.Time != nil {
		name := "the time " + v.Time.Times()
		all = append(all, choice{name: name, reset: func(v *view.View) { v.Time = nil }, probe: records(view.View{Time: v.Time})})
	}
	if v.SensorOffset != nil {
		name := "the sensor's offset of " + human.Number(*v.SensorOffset) + " s"
		all = append(all, choice{name: name, reset: func(v *view.View) { v.SensorOffset = nil }, needsAll: true})
	}
	return all
}

func recordsChoices(l view.Listing) []choice {
	all := []choice{{name: named("the sorting by", l.Sort), field: l.Sort, reset: func(v *view.View) { v.Records.Sort, v.Records.Descending = "", false }}}
	for _, column := range l.Columns {
		all = append(all, choice{name: named("the column", column), field: column, reset: func(v *view.View) {
			v.Records.Columns = slices.DeleteFunc(slices.Clone(v.Records.Columns), func(other string) bool { return other == column })
		}})
	}
	return all
}

// compareChoices have no checks, since a comparison says itself which of them it could not use.
func compareChoices(c view.Comparison) []choice {
	return []choice{
		{name: named("the compared value", c.Value), reset: func(v *view.View) { v.Compare.Value = "" }},
		{name: named("the comparison across", c.By), reset: func(v *view.View) { v.Compare.By = "" }},
		{name: named("the baseline", c.Base), reset: func(v *view.View) { v.Compare.Base = "" }},
		{name: named("the matched settings", human.List(c.Match)), reset: func(v *view.View) { v.Compare.Match = nil }},
	}
}

func exploreChoices(q view.Question) []choice {
	if q.Pattern != "" {
		return []choice{{name: named("the chart of", q.Pattern), reset: func(v *view.View) { v.Question = view.Question{} }}}
	}
	axis := func(what, field string, reset func(*view.View)) choice {
		if field == explore.None {
			return choice{}
		}
		return choice{name: named(what, field), field: field, reset: reset}
	}
	return []choice{
		axis("the X axis", q.X, func(v *view.View) { v.Question.X = "" }),
		axis("the Y axis", q.Y, func(v *view.View) { v.Question.Y = "" }),
		axis("the colour by", q.Colour, func(v *view.View) { v.Question.Colour = "" }),
		axis("the panels by", q.Panels, func(v *view.View) { v.Question.Panels = "" }),
	}
}

func logChoices(p view.Place) []choice {
	lines := wire.Request{Op: wire.Log, View: view.View{Log: view.Place{Source: p.Source, Pattern: p.Pattern, Merged: p.Merged}}}
	all := []choice{
		{name: named("the search for", p.Search), reset: func(v *view.View) { v.Log.Search = "" }},
		{name: named("the pattern", p.Pattern), reset: func(v *view.View) { v.Log.Pattern = "" }, source: p.Source, probe: lines},
	}
	if p.Like > 0 {
		all = append(all, choice{name: "the error of line " + strconv.Itoa(p.Like), reset: func(v *view.View) { v.Log.Like = 0 }, source: p.Source})
	}
	if p.Line > 0 {
		all = append(all, choice{name: "the mark on line " + strconv.Itoa(p.Line), reset: func(v *view.View) { v.Log.Line = 0 }, source: p.Source})
	}
	return all
}

// noteChoices records the logs for which the view's new choices were made.
func (s *Session) noteChoices(logs []string) {
	madeFor := map[string][]string{}
	for _, c := range choices(s.View) {
		earlier, known := s.fit.madeFor[c.name]
		madeFor[c.name] = logs
		if known {
			madeFor[c.name] = earlier
		}
	}
	s.fit.madeFor = madeFor
}

// adopt takes a view that was chosen elsewhere or earlier, for the sources with those ids. With
// nil it is taken to be about the open ones, but is still checked.
func (s *Session) adopt(v view.View, logs []string) {
	open := s.sourceIDs()
	s.View = v
	s.fit = fit{due: !slices.Equal(logs, open)}
	if logs == nil {
		logs = open
	}
	s.noteChoices(logs)
}

// checkChoices resets the choices that no longer fit, and queues the probes of the others.
func (s *Session) checkChoices() {
	s.fit.due = false
	if len(s.Sources) == 0 {
		return
	}
	for _, c := range choices(s.View) {
		switch {
		case !s.fits(c):
			s.resetChoice(c)
		case c.probe.Op != "":
			s.queue = append(s.queue, s.probeTask(c))
		}
	}
	if s.source(s.View.Log.Source) == nil {
		s.View.Log.Source = ""
	}
	s.replaceEntry()
}

func (s *Session) fits(c choice) bool {
	open := map[string]bool{}
	for _, src := range s.Sources {
		open[src.id] = true
	}
	madeFor := s.fit.madeFor[c.name]
	gone := slices.DeleteFunc(slices.Clone(madeFor), func(id string) bool { return open[id] })
	switch {
	case len(gone) > 0 && (c.needsAll || len(gone) == len(madeFor)):
		return false
	case c.source != "" && s.source(c.source) == nil:
		return false
	}
	return c.field == "" || slices.Contains(s.Held.Names, c.field)
}

func (s *Session) probeTask(c choice) *task {
	return newTask("Analysing", c.probe, nil, func(reply wire.Reply, _ []host.Blob) {
		empty := reply.Records != nil && reply.Records.Total == 0 || reply.Log != nil && reply.Log.Total == 0
		wrong := reply.Mistake != nil && reply.Mistake.Filter == c.probe.View.Filter
		if _, stillMade := s.fit.madeFor[c.name]; stillMade && (empty || wrong) {
			s.resetChoice(c)
			s.replaceEntry()
		}
	})
}

func (s *Session) resetChoice(c choice) {
	c.reset(&s.View)
	delete(s.fit.madeFor, c.name)
	s.fit.reset = append(s.fit.reset, c.name)
}

// ResetChoices names the choices that the last change of logs has reset, in a sentence, or is "".
func (s *Session) ResetChoices() string {
	if len(s.fit.reset) == 0 {
		return ""
	}
	return "No longer fits these logs, and was reset: " + shortList(s.fit.reset, "other choice") + "."
}

// shortList joins the first few names, and counts the rest as so many of other.
func shortList(names []string, other string) string {
	const mostNamed = 5
	if len(names) > mostNamed {
		names = append(slices.Clone(names[:mostNamed-1]), human.Plural(len(names)-mostNamed+1, other))
	}
	return human.List(names)
}

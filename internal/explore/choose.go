package explore

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis"
	"tokscope/internal/human"
	"tokscope/internal/record"
	"tokscope/internal/stats"
)

// A class is a kind of record in a role. Figures of different classes are never pooled unasked.
type class struct {
	kind record.Kind
	role record.Role
}

// A census counts records by class.
type census [record.Event + 1][record.Discarded + 1]int

// choose keeps the records that can answer the question, and notes which others hold its fields.
func (a *answer) choose(rows record.Rows) {
	var x, y *record.Column
	if a.X != "" {
		x = record.Col(a.X)
	}
	if a.Y != "" {
		y = record.Col(a.Y)
	}
	var counts census
	lacking := 0
	a.rows = rows.Where(func(r record.Row) bool {
		if y != nil {
			if _, ok := y.Num(r); !ok {
				return false
			}
		}
		if x != nil && !x.Of(r).Present() {
			lacking++
			return false
		}
		counts[r.Kind()][r.Role()]++
		return true
	})
	var wanted [record.Event + 1][record.Discarded + 1]bool
	var others []string
	for k, roles := range counts {
		for r, n := range roles {
			c := class{record.Kind(k), record.Role(r)}
			if wanted[k][r] = a.wants(c, &counts); n > 0 && !wanted[k][r] {
				others = append(others, c.count(n))
			} else if n > 0 {
				a.classes = append(a.classes, c)
			}
		}
	}
	if len(others) > 0 {
		a.rows = a.rows.Where(func(r record.Row) bool { return wanted[r.Kind()][r.Role()] })
		a.note("Left out: %s. To see them, filter or colour by kind or role.", human.List(others))
	}
	if y != nil && lacking > 0 {
		a.note("%s left out for having %s but not %s.", counted(lacking, "record"), analysis.Term(a.Y), analysis.Term(a.X))
	}
}

// wants follows analysis.Measured, except in what the question itself tells apart.
func (a *answer) wants(c class, counts *census) bool {
	splitsBy := func(f record.Field) bool { return slices.Contains([]string{a.X, a.Colour, a.Panels}, f.Name()) }
	var measured, all [record.Event + 1]int
	for k, roles := range counts {
		measured[k], all[k] = roles[record.Measured], stats.Total(roles[:])
	}
	if splitsBy(record.RoleField) || slices.Max(measured[:]) == 0 {
		measured = all
	} else if c.role != record.Measured {
		return a.Y == "" && splitsBy(record.KindField)
	}
	kind := analysis.ChiefKind(measured)
	// Lines of a plain log are counted together, whether or not they had fields.
	lines := func(k record.Kind) bool { return k == record.Event || k == record.Other }
	return splitsBy(record.KindField) || c.kind == kind || lines(c.kind) && lines(kind) || a.Y == "" && splitsBy(record.SourceField)
}

var kindNouns = map[record.Kind]string{
	record.Other: "row", record.Request: "request", record.Progress: "progress point", record.Summary: "summary row",
	record.Interval: "interval", record.Sample: "sample", record.Event: "event",
}

func (c class) noun() string {
	switch c.role {
	case record.Warmup:
		return "warm-up run"
	case record.Discarded:
		return "discarded run"
	default:
		return kindNouns[c.kind]
	}
}

func (c class) count(n int) string { return human.Plural(n, c.noun()) }

// noun is the word for one of the records in the answer.
func (a *answer) noun() string {
	if len(a.classes) == 1 {
		return a.classes[0].noun()
	}
	return "record"
}

func (a *answer) note(format string, args ...any) {
	a.notes = append(a.notes, fmt.Sprintf(format, args...))
}

// noteMixing names the settings of a benchmark that vary within a point of the chart.
func (a *answer) noteMixing() {
	if a.Y == "" || a.Chart == scatterChart || len(a.classes) != 1 || a.classes[0].kind != record.Request && a.classes[0].kind != record.Summary {
		return
	}
	sample := analysis.Sample(a.rows, 1500)
	shown := slices.DeleteFunc([]string{a.X, a.Colour, a.Panels}, func(name string) bool { return name == "" })
	if a.Chart == histogramChart {
		shown = slices.DeleteFunc(shown, func(name string) bool { return name == a.X })
	} else if a.x.binned {
		shown = shown[1:]
	}
	groups := len(sample.GroupBy(shown...))
	design := analysis.Infer(sample)
	var mixed []string
	for _, s := range design.Settings {
		if !s.Is(a.X) && len(sample.GroupBy(append(slices.Clip(shown), s.Name)...)) > groups {
			mixed = append(mixed, analysis.Term(s.Name))
		}
	}
	if len(mixed) > 0 {
		a.note("This pools runs that differ in %s. To keep them apart, use colour, panels or a filter.", analysis.Some(mixed, 5))
	}
}

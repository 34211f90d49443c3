package explore

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A class is a kind of record, with its role and status where those keep it from giving figures.
// Figures of different classes are never pooled unasked.
type class struct {
	kind   record.Kind
	role   record.Role
	status record.Status
}

const (
	kinds    = record.Event + 1
	roles    = record.Discarded + 1
	statuses = record.Unfinished + 1
)

// A census counts records by class.
type census [kinds][roles][statuses]int

func (c *census) at(k class) *int { return &c[k.kind][k.role][k.status] }

// classes returns those that have records.
func (c *census) classes() []class {
	var all []class
	for kind := range kinds {
		for role := range roles {
			for status := range statuses {
				if c[kind][role][status] > 0 {
					all = append(all, class{kind, role, status})
				}
			}
		}
	}
	return all
}

func (a *answer) classOf(r record.Row) class {
	if a.data.Counts(r) {
		return class{kind: r.Kind()}
	}
	if r.Role() != record.Measured {
		return class{kind: r.Kind(), role: r.Role()}
	}
	return class{kind: r.Kind(), status: r.Status()}
}

// choose keeps the records that can answer the question, and notes which others hold its fields.
func (a *answer) choose(rows record.Rows) {
	if a.Y != "" {
		a.ys = dataset.Column(rows, a.Y)
	}
	codes, firsts := rows.Classes()
	positions := make([]int32, 0, rows.Len())
	for i := range codes {
		if a.ys == nil || dataset.Vector(a.ys).Has(i) {
			positions = append(positions, int32(i))
		}
	}
	count := func(holds []bool) (counts census) {
		sizes := make([]int, len(firsts))
		for _, i := range positions {
			if holds == nil || holds[i] {
				sizes[codes[i]]++
			}
		}
		for code, first := range firsts {
			*counts.at(a.classOf(first)) += sizes[code]
		}
		return counts
	}
	counts := count(nil)
	// Reading X here costs a pass over the records, and can only matter to the choice between classes.
	if len(counts.classes()) > 1 {
		counts = count(rows.Holding(a.X))
	}
	a.chooseClasses(&counts)
	chosen := make([]bool, len(firsts))
	for code, first := range firsts {
		chosen[code] = slices.Contains(a.classes, a.classOf(first))
	}
	a.keep(rows, positions, codes, chosen)
}

// keep takes the records at those of the positions whose code is chosen.
func (a *answer) keep(rows record.Rows, positions []int32, codes []uint8, chosen []bool) {
	kept := 0
	for _, i := range positions {
		if !chosen[codes[i]] {
			continue
		}
		positions[kept] = i
		if a.ys != nil {
			a.ys[kept] = a.ys[i]
		}
		kept++
	}
	a.rows = rows
	if kept < rows.Len() {
		a.rows, a.ys = rows.Pick(positions[:kept]), a.ys[:min(kept, len(a.ys))]
	}
}

// chooseClasses follows Dataset.Measured, except in what the question itself tells apart.
func (a *answer) chooseClasses(counts *census) {
	present := counts.classes()
	allowed := slices.DeleteFunc(slices.Clone(present), func(c class) bool { return !a.allows(c) })
	if len(allowed) == 0 {
		allowed = present
	}
	var byKind [kinds]int
	for _, c := range allowed {
		byKind[c.kind] += *counts.at(c)
	}
	chief := dataset.ChiefKind(byKind)
	// A line or a panel for each request is about what happened inside it.
	if id := record.RequestID.Name(); (a.Colour == id || a.Panels == id) && a.Y != "" && byKind[record.Progress] > 0 {
		chief = record.Progress
	}
	// Lines of a plain log are counted together, whether or not they had fields.
	isLine := func(k record.Kind) bool { return k == record.Event || k == record.Other }
	anyKind := a.splitsBy(record.KindField) || a.Y == "" && a.splitsBy(record.SourceField)
	var others []string
	for _, c := range present {
		if slices.Contains(allowed, c) && (anyKind || c.kind == chief || isLine(c.kind) && isLine(chief)) {
			a.classes = append(a.classes, c)
		} else {
			others = append(others, human.Plural(*counts.at(c), c.noun()))
		}
	}
	if len(others) > 0 {
		a.note("Left out: %s. To see them, filter or colour by kind, role or status.", human.List(others))
	}
}

// allows reports whether a class's role and status suit the question. A request that failed gives no figures, but is counted.
func (a *answer) allows(c class) bool {
	if c.role != record.Measured {
		return a.splitsBy(record.RoleField) || a.Y == "" && a.splitsBy(record.KindField)
	}
	onlyCounts := a.Y == "" && a.Chart != histogramChart
	return c.status == record.OK || onlyCounts || a.splitsBy(record.StatusField) || a.splitsBy(record.HTTPStatus)
}

func (a *answer) splitsBy(f record.Field) bool {
	return slices.Contains([]string{a.X, a.Colour, a.Panels}, f.Name())
}

var kindNouns = map[record.Kind]string{
	record.Other: "row", record.Request: "request", record.Progress: "progress point", record.Summary: "summary row",
	record.Interval: "interval", record.Sample: "sample", record.Event: "event",
}

func (c class) noun() string {
	switch {
	case c.role == record.Warmup:
		return "warm-up run"
	case c.role == record.Discarded:
		return "discarded run"
	case c.status != record.OK:
		return c.status.String() + " " + kindNouns[c.kind]
	}
	return kindNouns[c.kind]
}

// noun is the word for one of the records in the answer.
func (a *answer) noun() string {
	first := a.classes[0]
	switch {
	case len(a.classes) == 1:
		return first.noun()
	case first.kind == a.classes[len(a.classes)-1].kind:
		return kindNouns[first.kind]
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
	sample := dataset.Sample(a.rows, shapeSample)
	shown := slices.DeleteFunc([]string{a.X, a.Colour, a.Panels}, func(name string) bool { return name == "" })
	if a.Chart == histogramChart {
		shown = slices.DeleteFunc(shown, func(name string) bool { return name == a.X })
	} else if a.x.binned {
		shown = shown[1:]
	}
	groups := len(sample.GroupBy(shown...))
	design := a.data.MeasuredOfKind(a.Y, a.classes[0].kind).Design()
	var mixed []string
	for _, s := range design.Settings {
		if !s.Is(a.X) && len(sample.GroupBy(append(slices.Clip(shown), s.Name)...)) > groups {
			mixed = append(mixed, dataset.Term(s.Name))
		}
	}
	if len(mixed) > 0 {
		a.note("This pools runs that differ in %s. To keep them apart, use colour, panels or a filter.", dataset.Some(mixed, 5))
	}
}

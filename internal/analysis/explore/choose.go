package explore

import (
	"fmt"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A class is a kind of record in a role. Figures of different classes are never pooled unasked.
type class struct {
	kind record.Kind
	role record.Role
}

// A census counts records by class.
type census [record.Event + 1][record.Discarded + 1]int

func (c census) kinds() int {
	n := 0
	for _, roles := range c {
		n += min(stats.Total(roles[:]), 1)
	}
	return n
}

// choose keeps the records that can answer the question, and notes which others hold its fields.
func (a *answer) choose(rows record.Rows) {
	if a.Y != "" {
		a.ys = dataset.Column(rows, a.Y)
	}
	positions, classes := make([]int32, 0, rows.Len()), make([]class, 0, rows.Len())
	var counts census
	for i := range rows.Len() {
		if a.ys == nil || !math.IsNaN(a.ys[i]) {
			r := rows.At(i)
			c := class{r.Kind(), r.Role()}
			positions, classes = append(positions, int32(i)), append(classes, c)
			counts[c.kind][c.role]++
		}
	}
	// Reading X here costs a pass over the records, and can only matter to the choice between kinds.
	if counts.kinds() > 1 {
		counts = holding(rows, record.Col(a.X), positions, classes)
	}
	wanted, kept := a.want(&counts), 0
	for k, i := range positions {
		if c := classes[k]; wanted[c.kind][c.role] {
			if positions[kept] = i; a.ys != nil {
				a.ys[kept] = a.ys[i]
			}
			kept++
		}
	}
	if a.rows = rows; kept < rows.Len() {
		a.rows, a.ys = rows.Pick(positions[:kept]), a.ys[:min(kept, len(a.ys))]
	}
}

// holding counts the records at the positions that hold a column.
func holding(rows record.Rows, col *record.Column, positions []int32, classes []class) (counts census) {
	for k, i := range positions {
		if col.Of(rows.At(int(i))).Present() {
			counts[classes[k].kind][classes[k].role]++
		}
	}
	return counts
}

// want settles which classes the answer is about.
func (a *answer) want(counts *census) (wanted [record.Event + 1][record.Discarded + 1]bool) {
	var others []string
	for k, roles := range counts {
		for r, n := range roles {
			switch c := (class{record.Kind(k), record.Role(r)}); {
			case n == 0:
			case a.wants(c, counts):
				wanted[k][r], a.classes = true, append(a.classes, c)
			default:
				others = append(others, human.Plural(n, c.noun()))
			}
		}
	}
	if len(others) > 0 {
		a.note("Left out: %s. To see them, filter or colour by kind or role.", human.List(others))
	}
	return wanted
}

// wants follows dataset.Measured, except in what the question itself tells apart.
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
	kind := dataset.ChiefKind(measured)
	// A line or a panel for each request is about what happened inside it.
	if id := record.RequestID.Name(); (a.Colour == id || a.Panels == id) && a.Y != "" && measured[record.Progress] > 0 {
		kind = record.Progress
	}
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
	sample := dataset.Sample(a.rows, 1500)
	shown := slices.DeleteFunc([]string{a.X, a.Colour, a.Panels}, func(name string) bool { return name == "" })
	if a.Chart == histogramChart {
		shown = slices.DeleteFunc(shown, func(name string) bool { return name == a.X })
	} else if a.x.binned {
		shown = shown[1:]
	}
	groups := len(sample.GroupBy(shown...))
	design := dataset.Infer(sample)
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

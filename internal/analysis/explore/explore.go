// Package explore answers the questions that no Overview foresaw: it describes the fields of any
// records, and charts one against another.
package explore

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// The bounds of a chart. Past them an answer says what it left out.
const (
	maxColours    = 8
	maxPanels     = 12
	maxCategories = 30
	maxLinePoints = 400
	maxTableRows  = 500
	maxMessages   = 50_000 // each is read back from the source
)

// An answer is a question being worked out. In a histogram, X is the field counted and Y is "".
type answer struct {
	view.Question
	data    *dataset.Dataset
	summary summary
	rows    record.Rows
	classes []class
	// x, colour and panel sort the rows; groups holds the parts, by panel, then colour, then x.
	x, colour, panel dimension
	groups           []group
	ys               []float64 // one for each row, unless only counting
	notes            []string
}

// A group is the records at one point of a chart.
type group struct {
	size   int
	first  int // a position in rows
	values []float64
	figure float64 // their summary
}

// Ask answers a question about the matched records, proposing whatever it leaves empty. A choice that does not fit
// the records gives way to the proposed one, with a note. A question that cannot be answered has the reason in Empty.
func Ask(data *dataset.Dataset, q view.Question) doc.Exploration {
	rows := data.Matched
	if rows.Len() == 0 {
		return doc.Exploration{Chosen: q, Empty: "There are no records to explore. Loosen the filter, or choose a pattern to explore its numbers."}
	}
	q, resets := resetUnfit(rows, q)
	q = propose(data, q)
	a, err := newAnswer(data, q)
	if err != nil {
		return doc.Exploration{Chosen: q, Empty: strings.Join(append(resets, human.Capital(err.Error())+"."), " ")}
	}
	section := doc.Section{Charts: a.charts(), Tables: []doc.Table{a.table()}}
	return doc.Exploration{Chosen: q, Document: doc.Document{
		Headline: a.title(), Lead: a.lead(), Notes: slices.Concat(resets, a.notes), Sections: []doc.Section{section},
	}}
}

// unshadowed returns the source's field where ours of that name is empty, as "status" is in an access log.
func unshadowed(rows record.Rows, name string) string {
	theirs := record.NameOf(name)
	if theirs != name && shapeOf(rows, name).held == 0 && shapeOf(rows, theirs).held > 0 {
		return theirs
	}
	return name
}

// resetUnfit empties each choice that does not fit the records, and says so.
func resetUnfit(rows record.Rows, q view.Question) (view.Question, []string) {
	var notes []string
	reset := func(choice *string, control, reason string) {
		notes = append(notes, fmt.Sprintf("%s is no longer “%s”: %s.", control, dataset.Clip(*choice), reason))
		*choice = ""
	}
	for _, c := range []struct {
		control string
		name    *string
	}{{"X", &q.X}, {"Y", &q.Y}, {"Colour", &q.Colour}, {"Panels", &q.Panels}} {
		switch name := *c.name; {
		case name == "" || name == None:
		case dataset.CheckNames(rows, name) != nil:
			reset(c.name, c.control, "these records have no such field")
		case name == record.Message.Name() && rows.Len() > maxMessages:
			reset(c.name, c.control, "messages can be charted for at most "+human.Count(maxMessages)+" records, so filter some out or use the patterns")
		default:
			*c.name = unshadowed(rows, name)
		}
	}
	if q.Chart != "" && !slices.Contains(chartKinds, q.Chart) {
		reset(&q.Chart, "The chart", "the charts are "+human.List(chartKinds))
	}
	if _, known := summaryNamed(q.Summary); q.Summary != "" && !known {
		reset(&q.Summary, "The summary", "use count, sum, mean, median, min, max or a percentile such as p95")
	}
	return q, notes
}

func newAnswer(data *dataset.Dataset, q view.Question) (*answer, error) {
	a, rows := &answer{Question: q, data: data}, data.Matched
	a.summary, _ = summaryNamed(q.Summary)
	for _, name := range []*string{&a.Colour, &a.Panels} {
		if *name == None {
			*name = ""
		}
	}
	if a.Chart == histogramChart {
		a.X = cmp.Or(a.Y, a.X)
	}
	if a.X == "" || a.Y == "" && (a.Summary != count || a.Chart == scatterChart || a.Chart == boxChart) {
		return nil, errors.New("this needs a number for y, and none was found; choose one, or count the records in a bar chart")
	}
	a.choose(rows)
	if a.rows.Len() == 0 {
		return nil, a.whyNone(rows)
	}
	a.x = newDimension(a.rows, a.X, a.xLimits())
	if len(a.x.levels) == 0 && !a.x.binned {
		return nil, a.whyNone(rows)
	}
	a.colour = newDimension(a.rows, a.Colour, limits{values: maxColours, numbers: maxColours - 1, bins: maxColours - 2})
	a.panel = newDimension(a.rows, a.Panels, limits{values: maxPanels, numbers: maxPanels - 1, bins: maxPanels / 2})
	a.notes = slices.Concat(a.notes, a.x.notes, a.colour.notes, a.panel.notes)
	a.noteMixing()
	if a.Chart == histogramChart {
		a.Y = ""
	}
	a.split()
	if !slices.ContainsFunc(a.groups, func(g group) bool { return g.size > 0 }) {
		return nil, errors.New("no record has values that these axes can show; a log axis needs numbers above zero")
	}
	return a, nil
}

func (a *answer) whyNone(rows record.Rows) error {
	switch {
	case a.Y == "":
		return fmt.Errorf("no record in view has %s", a.X)
	case len(dataset.Numbers(rows, a.Y)) == 0:
		return fmt.Errorf("no record in view has a number in %s; to count its values, choose it for x with the summary count", a.Y)
	}
	return fmt.Errorf("no record in view has both %s and %s", a.X, a.Y)
}

func (a *answer) xLimits() limits {
	l := limits{values: maxCategories, numbers: maxCategories, bins: 60, log: a.LogX, required: true}
	switch {
	case a.Chart == lineChart && a.Y != "":
		l.numbers = maxLinePoints
		if a.Colour == "" { // several lines need calmer ones
			l.bins = maxLinePoints / 2
		}
	case a.Chart == boxChart || a.Chart == scatterChart:
		l.bins = 16
	case a.Chart == histogramChart:
		l.numbers, l.bins = 1, min(max(a.rows.Len()/2, 10), 50)
	case isTime(a.X):
		l.numbers = 1
	}
	if a.LogX && shapes[a.Chart] == doc.Bars { // each bar is then named
		l.bins = min(l.bins, maxCategories-5)
	}
	return l
}

// place returns the index in groups of record i, or leftOut.
func (a *answer) place(i int) int {
	p, c, x := a.panel.of(i), a.colour.of(i), a.x.of(i)
	if p|c|x < 0 {
		return leftOut
	}
	return (p*len(a.colour.levels)+c)*len(a.x.levels) + x
}

// series returns the groups of one colour in one panel, one for each level of x.
func (a *answer) series(panel, colour int) []group {
	n := len(a.x.levels)
	return a.groups[(panel*len(a.colour.levels)+colour)*n:][:n]
}

// split sorts the records into groups and summarises each.
func (a *answer) split() {
	a.groups = make([]group, len(a.panel.levels)*len(a.colour.levels)*len(a.x.levels))
	places := make([]int32, a.rows.Len())
	for i := len(places) - 1; i >= 0; i-- {
		k := a.place(i)
		places[i] = int32(k)
		if k != leftOut {
			a.groups[k].size++
			a.groups[k].first = i
		}
	}
	if a.Y != "" {
		free := make([]float64, len(places))
		for k, g := range a.groups {
			a.groups[k].values, free = free[:0:g.size], free[g.size:]
		}
		for i, k := range places {
			if k != leftOut {
				a.groups[k].values = append(a.groups[k].values, a.ys[i])
			}
		}
	}
	for k, g := range a.groups {
		a.groups[k].figure = float64(g.size)
		if a.Y != "" {
			a.groups[k].figure = a.summary.of(g.values)
		}
	}
}

// summarises reports whether some point stands for several records.
func (a *answer) summarises() bool {
	return slices.ContainsFunc(a.groups, func(g group) bool { return g.size > 1 })
}

// figureTitle names what the chart shows upwards: "Median decode speed", "Requests".
func (a *answer) figureTitle() string {
	switch {
	case a.Y == "":
		return human.Capital(a.noun()) + "s"
	case !a.summarises():
		return dataset.Title(a.Y)
	}
	return a.summary.title + " " + dataset.Term(a.Y)
}

func (a *answer) title() string {
	subject := a.figureTitle()
	if a.Chart == scatterChart || a.Chart == boxChart {
		subject = dataset.Title(a.Y)
	}
	by := []string{dataset.Term(a.X)}
	for _, name := range []string{a.Colour, a.Panels} {
		if name != "" && !slices.Contains(by, dataset.Term(name)) {
			by = append(by, dataset.Term(name))
		}
	}
	return subject + " by " + human.List(by)
}

func (a *answer) lead() string {
	shown := 0
	for _, g := range a.groups {
		shown += g.size
	}
	text := "From " + human.Plural(shown, a.noun())
	if first := a.x.levels[0]; a.x.binned && isTime(a.X) && !a.LogX && a.Chart != scatterChart {
		text += ", in steps of " + human.Seconds(first.to-first.from)
	}
	if a.Chart == boxChart {
		text += ". A box spans the middle half, and its whiskers the least and the greatest"
	}
	return text + "."
}

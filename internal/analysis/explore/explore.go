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

// Ask answers a question, proposing whatever it leaves empty. A question
// that cannot be answered has the reason in Empty.
func Ask(rows record.Rows, q view.Question) doc.Exploration {
	if rows.Len() == 0 {
		return doc.Exploration{Chosen: q, Empty: "There are no records to explore. Loosen the filter, or choose a pattern to explore its numbers."}
	}
	if err := check(rows, q); err != nil {
		return refusal(q, err)
	}
	for _, name := range []*string{&q.X, &q.Y, &q.Colour, &q.Panels} {
		*name = unshadowed(rows, *name)
	}
	q = propose(rows, q)
	a, err := newAnswer(rows, q)
	if err != nil {
		return refusal(q, err)
	}
	section := doc.Section{Charts: a.charts(), Tables: []doc.Table{a.table()}}
	return doc.Exploration{Chosen: q, Document: doc.Document{Headline: a.title(), Lead: a.lead(), Notes: a.notes, Sections: []doc.Section{section}}}
}

// unshadowed returns the source's field where ours of that name is empty, as "status" is in an access log.
func unshadowed(rows record.Rows, name string) string {
	theirs := record.NameOf(name)
	if theirs != name && shapeOf(rows, name).held == 0 && shapeOf(rows, theirs).held > 0 {
		return theirs
	}
	return name
}

func refusal(q view.Question, err error) doc.Exploration {
	text := err.Error()
	return doc.Exploration{Chosen: q, Empty: strings.ToUpper(text[:1]) + text[1:] + "."}
}

func check(rows record.Rows, q view.Question) error {
	if q.Chart != "" && !slices.Contains(chartKinds, q.Chart) {
		return fmt.Errorf("there is no chart %q; the charts are %s", q.Chart, human.List(chartKinds))
	}
	names := slices.DeleteFunc([]string{q.X, q.Y, q.Colour, q.Panels}, func(name string) bool { return name == "" || name == None })
	if slices.Contains(names, record.Message.Name()) && rows.Len() > maxMessages {
		return fmt.Errorf("messages can be charted for at most %s records; filter some out, or use the patterns, which group like lines", human.Count(maxMessages))
	}
	return dataset.CheckNames(rows, names...)
}

func newAnswer(rows record.Rows, q view.Question) (*answer, error) {
	a := &answer{Question: q}
	var err error
	if a.summary, err = summaryNamed(q.Summary); err != nil {
		return nil, err
	}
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
	if a.choose(rows); a.rows.Len() == 0 {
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
	if a.split(); !slices.ContainsFunc(a.groups, func(g group) bool { return g.size > 0 }) {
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
		if l.numbers = maxLinePoints; a.Colour == "" { // several lines need calmer ones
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
		if places[i] = int32(k); k != leftOut {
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
		if a.groups[k].figure = float64(g.size); a.Y != "" {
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
		return strings.ToUpper(a.noun()[:1]) + a.noun()[1:] + "s"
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

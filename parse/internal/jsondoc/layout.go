package jsondoc

import (
	"slices"

	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/vocab"
)

const maxLists = 256

// A layout sorts out the members of an object that are more than values of it.
type layout struct {
	tables []*format.JSON // arrays of objects
	parts  []*format.JSON // objects that hold tables, or that are rows under a name
	lists  []list         // arrays of numbers, one for each run
}

type list struct {
	member *member
	items  []format.JSON
}

// A survey is what the names under a value measure.
type survey struct {
	any       bool
	inference bool // a speed or a time that only inference has
	energy    bool
}

func (w *walker) survey(j *format.JSON, m *member) (s survey) {
	w.eachValue(j, m, func(m *member, _ *format.JSON) {
		f, ok := w.column(m).Quantity()
		s.any = s.any || ok
		s.inference = s.inference || ok && isPerRun(f)
		s.energy = s.energy || ok && (f == record.EnergyJ || f == record.PowerW)
	})
	return s
}

// isPerRun reports whether a run has exactly one value of f, so that a list of them is a list of runs.
func isPerRun(f record.Field) bool {
	return f.Unit() == record.TokensPerSecond || f == record.TTFTS || f == record.PrefillS
}

func (w *walker) layOut(o *format.JSON, at place) layout {
	var l layout
	beside := others{object: o}
	root := w.rootFor(at.label)
	var m *member
	for i := range o.Items {
		item := &o.Items[i]
		m = w.child(root, m, item.Key)
		switch {
		case item.Shape == format.Scalar:
		case isTable(item):
			if w.isOwnTable(item, &beside, at) {
				l.tables = append(l.tables, item)
			}
		case item.Shape == format.Object && (w.isNamedRow(o, i) || w.holdsRows(item, at)):
			l.parts = append(l.parts, item)
		default:
			w.findLists(item, m, &l)
		}
	}
	i := slices.IndexFunc(l.lists, func(c list) bool {
		f, ok := w.column(c.member).Quantity()
		return ok && isPerRun(f)
	})
	if i < 0 {
		l.lists = nil
		return l
	}
	runs := len(l.lists[i].items)
	l.lists = slices.DeleteFunc(l.lists, func(c list) bool { return len(c.items) != runs })
	return l
}

func (w *walker) findLists(j *format.JSON, m *member, l *layout) {
	if j.Shape == format.Array && len(j.Items) > 1 && j.Items[0].Shape == format.Scalar && len(l.lists) < maxLists {
		l.lists = append(l.lists, list{m, j.Items})
	}
	for i := range j.Items {
		if item := &j.Items[i]; j.Shape == format.Object && item.Shape != format.Scalar {
			w.findLists(item, w.child(m, nil, item.Key), l)
		}
	}
}

// isOwnTable tells a table from an array that is only a detail of its object, as the messages of
// a request are.
func (w *walker) isOwnTable(table *format.JSON, beside *others, at place) bool {
	first := table
	for first.Shape == format.Array && len(first.Items) > 0 {
		first = &first.Items[len(first.Items)-1]
	}
	rows := w.survey(first, w.rootFor(""))
	switch {
	case rows.inference || holdsObjects(first):
		return true
	case at.isRow:
		return rows.any && len(table.Items) > 1 && !w.surveyOthers(beside).inference || len(table.Items) > shortList && rows.energy
	}
	return rows.any || len(table.Items) > shortList || !w.surveyOthers(beside).any
}

// others is the members of an object that are not tables, surveyed when first asked for.
type others struct {
	object   *format.JSON
	surveyed bool
	survey   survey
}

func (w *walker) surveyOthers(o *others) survey {
	if !o.surveyed {
		rest := without(o.object, isTable)
		o.surveyed, o.survey = true, w.survey(&rest, w.rootFor(""))
	}
	return o.survey
}

// without returns an object less some of its members.
func without(o *format.JSON, drop func(*format.JSON) bool) format.JSON {
	rest := format.JSON{Shape: format.Object}
	for i := range o.Items {
		if !drop(&o.Items[i]) {
			rest.Items = append(rest.Items, o.Items[i])
		}
	}
	return rest
}

// holdsRows reports whether an object has a table or named rows, at any depth.
func (w *walker) holdsRows(o *format.JSON, at place) bool {
	beside := others{object: o}
	for i := range o.Items {
		item := &o.Items[i]
		if isTable(item) && w.isOwnTable(item, &beside, at) || item.Shape == format.Object && (w.isNamedRow(o, i) || w.holdsRows(item, at)) {
			return true
		}
	}
	return false
}

// isNamedRow reports whether o's ith member is one of a table kept as an object, as in
// {"small": {"decode_tps": 9}, "large": {"decode_tps": 3}}.
func (w *walker) isNamedRow(o *format.JSON, i int) bool {
	row := &o.Items[i]
	alike := func(k int) bool {
		return k >= 0 && k < len(o.Items) && o.Items[k].Shape == format.Object && len(o.Items[k].Items) > 0 &&
			len(row.Items) > 0 && row.Get(o.Items[k].Items[0].Key) != nil
	}
	return (alike(i-1) || alike(i+1)) && w.survey(row, w.rootFor("")).inference && w.isRowName(row.Key)
}

// isRowName reports whether a key names a subject, and not a phase or a statistic of one run.
func (w *walker) isRowName(key string) bool {
	m := w.child(w.rootFor(""), nil, key)
	if !m.judged {
		m.judged, m.namesRow = true, !vocab.IsStatistic(key) && !vocab.IsPhase(key)
	}
	return m.namesRow
}

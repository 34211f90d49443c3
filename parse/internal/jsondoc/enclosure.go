package jsondoc

import (
	"slices"

	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/vocab"
)

// enclosure reads an object that holds rows. Its settings go to scope, and its figures make a
// summary in the rows' section. Where covers is set, runs within it have been read already.
func (w *walker) enclosure(o *format.JSON, at place, l layout, scope *record.Scope, covers bool) {
	tables := slices.DeleteFunc(slices.Clone(l.tables), func(t *format.JSON) bool { return vocab.IsTag(t.Key) })
	if at.path == "" && len(tables) == 1 {
		at.path = tables[0].Key
	}
	if o.Get("cold") != nil {
		w.in.ExpectCold()
	}
	if vocab.IsPhaseTag([]byte(at.label)) {
		at.phase = at.label
	}
	before := w.in.Requests()
	for _, t := range l.tables {
		path := at.path
		if len(tables) > 1 && !vocab.IsTag(t.Key) {
			path = join(path, t.Key)
		}
		w.rows(t, place{path: path, label: t.Key, phase: at.phase, scope: scope, isRow: true})
	}
	for _, part := range l.parts {
		w.object(part, place{path: join(at.path, part.Key), label: part.Key, phase: at.phase, scope: scope})
	}
	w.listedRuns(l.lists, place{path: at.path, phase: at.phase, scope: scope})
	covers = covers || w.in.Requests() > before

	own := w.ownMembers(o, l, place{path: at.path, scope: scope})
	w.figures(&own, at, l, scope, covers)
}

func (w *walker) rows(table *format.JSON, at place) {
	for i := range table.Items {
		switch row := &table.Items[i]; row.Shape {
		case format.Object:
			w.object(row, at)
		case format.Array:
			w.rows(row, at)
		}
	}
}

// listedRuns reads arrays that have one number for each run.
func (w *walker) listedRuns(lists []list, at place) {
	if len(lists) == 0 {
		return
	}
	for i := range lists[0].items {
		w.begin(lists[0].items[i].Line, at)
		for _, l := range lists {
			w.put(l.member, &l.items[i])
		}
		w.in.Add(w.in.End())
	}
}

// ownMembers reads o's power meters, and returns o without them and without its rows.
func (w *walker) ownMembers(o *format.JSON, l layout, at place) format.JSON {
	own := format.JSON{Shape: format.Object, Line: o.Line}
	tables, parts := l.tables, l.parts
	for i := range o.Items {
		switch item := &o.Items[i]; {
		case len(tables) > 0 && tables[0] == item:
			tables = tables[1:]
		case len(parts) > 0 && parts[0] == item:
			parts = parts[1:]
		case !w.meters(item, at, ""):
			own.Items = append(own.Items, *item)
		}
	}
	return own
}

// figures makes a record of an enclosing object's own figures, if it has any, and lets the rows
// inherit the rest.
func (w *walker) figures(own *format.JSON, at place, l layout, scope *record.Scope, covers bool) {
	root := w.rootFor(at.label)
	listed := func(m *member) bool { return slices.ContainsFunc(l.lists, func(c list) bool { return c.member == m }) }
	w.begin(own.Line, at)
	if covers {
		w.in.Covers()
	}
	w.eachValue(own, root, func(m *member, j *format.JSON) {
		if !listed(m) {
			w.put(m, j)
		}
	})
	d := w.in.End()
	isRecord := d.Kind == record.Summary || d.Kind == record.Request || d.Kind == record.Event
	if isRecord {
		w.in.Add(d)
	} else {
		w.in.Drop(d)
	}
	w.eachValue(own, root, func(m *member, j *format.JSON) {
		w.sink.At = j.Line
		c := w.column(m)
		f, isQuantity := c.Quantity()
		isResult := isQuantity && f.Unit() != record.Tokens && f.Unit() != record.Count
		switch v := valueOf(j); {
		case listed(m) || isRecord && isResult:
		case v.Type() == record.Text:
			w.in.Inherit(scope, c, []byte(v.String()))
		default:
			w.in.InheritValue(scope, c, v)
		}
	})
}

// meters reads j if it is the totals of a power meter, or holds some, and reports whether it did.
// A meter within a meter is a part of it.
func (w *walker) meters(j *format.JSON, at place, within string) bool {
	if j.Shape != format.Object {
		return false
	}
	root := w.rootFor(j.Key)
	if s := w.survey(j, root); s.inference {
		return false
	}
	own := without(j, func(item *format.JSON) bool { return item.Shape == format.Object })
	found := w.survey(&own, root).energy
	if found {
		d := w.begin(j.Line, at)
		d.SetText(record.Meter, j.Key)
		d.SetText(record.PartOf, within)
		w.in.Covers()
		w.eachValue(&own, root, w.put)
		w.in.Add(w.in.End())
		within = j.Key
	}
	for i := range j.Items {
		found = w.meters(&j.Items[i], at, within) || found
	}
	return found
}

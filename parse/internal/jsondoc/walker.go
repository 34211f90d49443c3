package jsondoc

import (
	"strconv"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/vocab"
)

// A walker turns parsed values into records.
type walker struct {
	sink *format.Sink
	in   *vocab.Interpreter

	// About the value being parsed, from the reader.
	stamp        clock.Stamp // of its first line
	inSeries     bool        // it is one of JSON Lines
	onlyMeasured bool        // it is wanted only if it holds measurements
	partial      bool        // it lacks its start or its end, so it is no row
	read         int         // objects taken from it

	pattern    linePattern
	learning   bool // the value is a line that did not fit the line pattern
	forEngines bool // an engine has taken an object, and so is shown every one

	roots    map[string]*member
	lastRoot *member
	members  int
	sections map[string]int
	buffer   []byte
}

// A place is where an object lies in its document.
type place struct {
	path  string // the Section of its records
	label string // the name that it or its array has
	phase string // the nearest label above it that is "prefill" or "decode"
	scope *record.Scope
	isRow bool // it is one of several alike
}

func newWalker(sink *format.Sink) *walker {
	root := &member{}
	return &walker{
		sink: sink, in: vocab.New(sink, formatName),
		roots: map[string]*member{"": root}, lastRoot: root, sections: map[string]int{},
	}
}

// top reads an outermost object, or one in an outermost array. It has a scope already if rows
// within it were streamed.
func (w *walker) top(o *format.JSON, scope *record.Scope, inArray bool) {
	defer w.resumeAt(w.sink.At)
	partial := w.partial
	w.partial = false
	switch {
	case w.sink.OfferObject(o):
		w.forEngines = true
	case scope != nil:
		w.streamed(o, place{}, scope)
	case partial && !holdsObjects(o), w.onlyMeasured && !w.survey(o, w.rootFor("")).inference:
		return
	default:
		w.object(o, place{isRow: inArray || w.inSeries})
	}
	w.read, w.learning = w.read+1, false
}

// nestedRows reads the objects of an array within an outermost array.
func (w *walker) nestedRows(j *format.JSON) {
	if j.Shape == format.Object {
		w.top(j, nil, true)
	}
	for i := range j.List() {
		w.nestedRows(&j.Items[i])
	}
}

// streamed reads a row of an array too large to hold or, given its scope, an object around one.
func (w *walker) streamed(o *format.JSON, at place, scope *record.Scope) {
	defer w.resumeAt(w.sink.At)
	switch {
	case scope != nil:
		w.enclosure(o, at, w.layOut(o, at), scope, true)
	case o.Shape == format.Object:
		at.isRow = true
		w.object(o, at)
	}
}

func (w *walker) object(o *format.JSON, at place) {
	if !isFlat(o) {
		if rows := frameRows(o); rows != nil {
			at.isRow, w.learning = true, false
			w.rows(&format.JSON{Items: rows}, at)
			return
		}
		if l := w.layOut(o, at); len(l.tables)+len(l.parts)+len(l.lists) > 0 {
			if at.isRow {
				at.path = w.sectionFor(o, at.path)
			}
			w.enclosure(o, at, l, w.sink.NewScope(at.scope), false)
			return
		}
	}
	w.begin(o.Line, at)
	root := w.rootFor(at.label)
	var m *member
	for i := range o.Items {
		item := &o.Items[i]
		m = w.child(root, m, item.Key)
		if item.Shape == format.Scalar {
			w.put(m, item)
		} else {
			w.eachValue(item, m, w.put)
		}
	}
	d := w.in.End()
	// Beside an engine's lines, an object with nothing that we know is a request or a setting that it quotes.
	if len(o.Items) == 0 || w.sink.Engine && d.Kind == record.Other && !d.Has(record.Level) && !at.isRow {
		w.in.Drop(d)
		return
	}
	w.in.Add(d)
	if w.learning && at == (place{isRow: true}) {
		w.pattern.learn(w.leaves(o))
	}
}

// usualLine reads one of JSON Lines if it fits the line pattern. If not, the line pattern may learn it.
func (w *walker) usualLine(l *text.Line, b []byte) bool {
	s := &w.pattern
	if w.forEngines {
		return false
	}
	if !s.fit(b) {
		s.misses++
		w.learning = s.wantsMore()
		return false
	}
	s.misses = 0
	w.in.Begin(l.Number)
	w.in.Stamp(l.Time)
	s.put(w)
	w.in.Add(w.in.End())
	return true
}

func isFlat(o *format.JSON) bool {
	for i := range o.Items {
		if o.Items[i].Shape != format.Scalar {
			return false
		}
	}
	return true
}

func (w *walker) begin(line int, at place) *record.Draft {
	d := w.in.Begin(line)
	d.Scope = at.scope
	w.in.Stamp(w.stamp)
	if at.path != "" {
		d.SetText(record.Section, at.path)
	}
	for _, label := range [...]string{at.phase, at.label} {
		if label != "" {
			w.buffer = append(w.buffer[:0], label...)
			w.in.Words(w.buffer)
		}
	}
	return d
}

// sectionFor names the section of one of several objects that each hold runs.
func (w *walker) sectionFor(o *format.JSON, path string) string {
	name := "#"
	for _, key := range [...]string{"name", "label", "scenario", "test", "model", "id"} {
		if given := o.Get(key).Text(); given != "" && len(given) <= 80 {
			name = given
			break
		}
	}
	section := join(path, name)
	if w.sections[section] == 0 && len(w.sections) >= record.MaxNames {
		name, section = "#", join(path, "#")
	}
	w.sections[section]++
	switch n := strconv.Itoa(w.sections[section]); {
	case name == "#":
		return section + n
	case n != "1":
		return section + " #" + n
	}
	return section
}

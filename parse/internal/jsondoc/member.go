package jsondoc

import (
	"strconv"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/vocab"
)

// shortList is the most items that an array may have and still be a value of its row.
const shortList = 8

// A member is a place in a row's nested objects, with the column that its dotted name has.
type member struct {
	key, name        string
	label            string // the name of what encloses the row, on which this name may lean
	column           *vocab.Column
	children         map[string]*member
	judged, namesRow bool // see isRowName
	first            *member
	next             *member // the sibling that followed it last time
}

// child returns the member named key, which follows previous (nil for the first).
func (w *walker) child(parent, previous *member, key string) *member {
	guess := &parent.first
	if previous != nil {
		guess = &previous.next
	}
	if m := *guess; m != nil && m.key == key {
		return m
	}
	m := parent.children[key]
	if m == nil {
		m = &member{key: key, name: join(parent.name, key), label: parent.label}
		if w.members == 4*record.MaxNames {
			return m // names without end, such as ids used as keys, are not remembered
		}
		w.members++
		if parent.children == nil {
			parent.children = map[string]*member{}
		}
		parent.children[key] = m
	}
	*guess = m
	return m
}

func (w *walker) column(m *member) *vocab.Column {
	if m.column == nil {
		m.column = w.in.ColumnIn(m.label, m.name)
	}
	return m.column
}

// rootFor returns the top member for objects that stand under a label.
func (w *walker) rootFor(label string) *member {
	if label == w.lastRoot.label {
		return w.lastRoot
	}
	if !vocab.Knows(label) || w.roots[label] == nil && len(w.roots) >= 256 {
		label = ""
	}
	if w.roots[label] == nil {
		w.roots[label] = &member{label: label}
	}
	w.lastRoot = w.roots[label]
	return w.lastRoot
}

// eachValue calls visit for the scalars and lists of scalars under j, by their dotted names.
func (w *walker) eachValue(j *format.JSON, m *member, visit func(*member, *format.JSON)) {
	switch {
	case j.Shape == format.Object:
		var child *member
		for i := range j.Items {
			child = w.child(m, child, j.Items[i].Key)
			w.eachValue(&j.Items[i], child, visit)
		}
	case !isTable(j):
		visit(m, j)
	case len(j.Items) <= shortList:
		for i := range j.Items {
			w.eachValue(&j.Items[i], w.child(m, nil, strconv.Itoa(i)), visit)
		}
	}
}

// put gives the interpreter's row one value.
func (w *walker) put(m *member, j *format.JSON) {
	w.sink.At = j.Line
	w.putValue(m, valueOf(j))
}

// resumeAt makes a line the one being read again, after put has cited those of a value's members.
func (w *walker) resumeAt(line int) { w.sink.At = line }

func (w *walker) putValue(m *member, v record.Value) {
	switch v.Type() {
	case record.Number:
		w.in.Exact(w.column(m), v)
	case record.Text:
		w.buffer = append(w.buffer[:0], v.String()...)
		w.in.Cell(w.column(m), w.buffer)
	case record.Bool:
		w.in.Flag(w.column(m), v == record.Flag(true))
	}
}

// valueOf returns a scalar's value, or a short list as one text.
func valueOf(j *format.JSON) record.Value {
	if j.Shape == format.Scalar || len(j.Items) > 2*shortList {
		return j.Value
	}
	if len(j.Items) == 1 {
		return j.Items[0].Value
	}
	var texts []string
	for i := range j.Items {
		if v := j.Items[i].Value; v.Present() {
			texts = append(texts, v.String())
		}
	}
	return record.Str(strings.Join(texts, ", "))
}

// isTable reports whether j is an array of objects, or of arrays of them.
func isTable(j *format.JSON) bool {
	if j.Shape != format.Array {
		return false
	}
	for i := range j.Items {
		if item := &j.Items[i]; item.Shape != format.Scalar || item.Value.Present() {
			return item.Shape == format.Object || isTable(item)
		}
	}
	return false
}

func join(path, key string) string {
	if path == "" || key == "" {
		return path + key
	}
	return path + "." + key
}

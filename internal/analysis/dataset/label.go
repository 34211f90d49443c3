package dataset

import (
	"strings"
	"unicode"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// Title returns the reader's term for a field: ours has a title, a source's only its name.
func Title(name string) string {
	if f, own := record.FieldNamed(name); own {
		return f.Title()
	}
	return strings.TrimPrefix(name, record.SourcePrefix)
}

// Term is Title for the middle of a sentence.
func Term(name string) string {
	title := Title(name)
	if _, own := record.FieldNamed(name); own && title[1:2] == strings.ToLower(title[1:2]) {
		return strings.ToLower(title[:1]) + title[1:]
	}
	return title
}

// UnitOf returns the unit of a field; a source's own has none.
func UnitOf(name string) record.Unit {
	if f, own := record.FieldNamed(name); own {
		return f.Unit()
	}
	return record.Plain
}

// WithUnit adds to a heading the symbol that human.Bare leaves out.
func WithUnit(heading string, u record.Unit) string {
	if symbol := human.Symbol(u); symbol != "" {
		return heading + " (" + symbol + ")"
	}
	return heading
}

// Axis returns the axis for a field.
func Axis(name string) doc.Axis {
	return doc.Axis{Title: WithUnit(Title(name), UnitOf(name)), Unit: UnitOf(name), Elapsed: name == record.TimeS.Name()}
}

// Cell returns a table's cell for a value of the named field.
func Cell(name string, v record.Value) doc.Cell {
	if x, ok := v.Num(); ok {
		return doc.NumberCell(human.Value(name, v), x)
	}
	return doc.TextCell(human.Value(name, v))
}

// Label words one value of a field so that it stands alone: "qwen3-8b", "threads 8".
func Label(name string, v record.Value) string {
	switch {
	case !v.Present():
		return "no " + Term(name)
	case v.Type() != record.Text || len(v.String()) < 2 || IsVersion(name) || !strings.ContainsFunc(v.String(), unicode.IsLetter) || switches[strings.ToLower(v.String())]:
		return Term(name) + " " + human.Value(name, v)
	}
	return v.String()
}

// switches are the values that say nothing without their field's name.
var switches = wordSet("on off yes no true false auto none default enabled disabled")

// KeyLabel words a group's key: "qwen3-8b, threads 8".
func KeyLabel(names []string, key []record.Value) string {
	var parts []string
	for i, name := range names {
		if key[i].Present() {
			parts = append(parts, Label(name, key[i]))
		}
	}
	return strings.Join(parts, ", ")
}

// Clip shortens a value from a log to what a label can hold.
func Clip(s string) string { return human.Clip(s, 48) }

// Some lists at most limit words, and counts the rest.
func Some(words []string, limit int) string {
	if len(words) <= limit {
		return human.List(words)
	}
	return strings.Join(words[:limit], ", ") + " and " + human.Count(len(words)-limit) + " more"
}

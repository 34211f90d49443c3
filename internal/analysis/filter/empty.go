package filter

import (
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// WhyEmpty names the term that leaves none of rows, for each alternative. It returns "" if some row passes.
func (f *Filter) WhyEmpty(rows record.Rows) string {
	var reasons []string
	for _, terms := range f.alternatives {
		reason := f.emptyingTerm(terms, rows)
		if reason == "" {
			return ""
		}
		reasons = append(reasons, reason)
	}
	return strings.Join(reasons, " ")
}

func (f *Filter) emptyingTerm(terms []term, all record.Rows) string {
	steps, err := f.compileAll(terms, all)
	if err != nil || all.Len() == 0 {
		return ""
	}
	rows := all
	for i, s := range steps {
		before := rows.Len()
		rows = s.keep(rows)
		switch {
		case rows.Len() > 0:
		case s.keep(all).Len() == 0:
			return strings.TrimSpace(fmt.Sprintf("No record passes %s. %s", terms[i].text, valuesHint(terms[i], all)))
		case before == 1:
			return terms[i].text + " leaves nothing of the 1 record that passes the terms before it."
		default:
			return fmt.Sprintf("%s leaves nothing of the %s records that pass the terms before it.", terms[i].text, human.Count(before))
		}
	}
	return ""
}

// valuesHint tells what the term's field holds.
func valuesHint(t term, rows record.Rows) string {
	const mostListed, longestListed = 5, 60
	name := t.name
	field, own := record.Col(name).Field()
	switch {
	case t.op == "" || own && field == record.Time && rows.Any(field):
		return ""
	case own && fixedValues[field] != nil && number(t.values[0]).Present():
		name = record.NameOf(name)
	}
	_, values := rows.Codes(name)
	values = slices.DeleteFunc(values, func(v record.Value) bool { return !v.Present() })
	if len(values) == 0 {
		return "None has that field."
	}
	if len(values) > 1 && !slices.ContainsFunc(values, func(v record.Value) bool { return v.Type() != record.Number }) {
		least, most := slices.MinFunc(values, record.Value.Compare), slices.MaxFunc(values, record.Value.Compare)
		return fmt.Sprintf("Its values here go from %s to %s.", human.Value(name, least), human.Value(name, most))
	}
	var listed []string
	for _, v := range values[:min(len(values), mostListed)] {
		if len(v.String()) <= longestListed {
			listed = append(listed, quote(v.String()))
		}
	}
	if len(listed) == 0 {
		return ""
	}
	return "Its values here include " + human.List(listed) + "."
}

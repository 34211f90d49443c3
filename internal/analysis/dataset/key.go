package dataset

import (
	"cmp"
	"slices"

	"tokscope/internal/model/record"
)

// KeyText makes a group's key fit for a map.
func KeyText(key []record.Value) string {
	var b []byte
	for _, v := range key {
		b = append(v.AppendJSON(b), ',')
	}
	return string(b)
}

// SortGroups orders groups by their keys: numbers by size, and words as they first appear,
// since a harness runs its models in an order that means something to its author.
func SortGroups(groups []record.Group) {
	appeared := map[record.Value]int{}
	for _, g := range groups {
		for _, v := range g.Key {
			if v.Type() == record.Text && appeared[v] == 0 {
				appeared[v] = len(appeared) + 1
			}
		}
	}
	slices.SortFunc(groups, func(a, b record.Group) int {
		return slices.CompareFunc(a.Key, b.Key, func(v, w record.Value) int {
			if v != w && v.Type() == record.Text && w.Type() == record.Text {
				return cmp.Compare(appeared[v], appeared[w])
			}
			return v.Compare(w)
		})
	})
}

// A Member is a named value of a JSON object.
type Member struct {
	Name  string
	Value record.Value
}

// AppendKeyed appends a line of JSON: the object "key", then the members. What is absent is left out.
func AppendKeyed(b []byte, names []string, key []record.Value, members []Member) []byte {
	parts := make([]Member, len(key))
	for i, v := range key {
		if f, own := record.FieldNamed(names[i]); own {
			v = f.Printed(v)
		}
		parts[i] = Member{names[i], v}
	}
	b = appendMembers(append(b, `{"key":{`...), parts)
	return append(appendMembers(append(b, '}'), members), '}', '\n')
}

func appendMembers(b []byte, members []Member) []byte {
	for _, m := range members {
		if !m.Value.Present() {
			continue
		}
		if b[len(b)-1] != '{' {
			b = append(b, ',')
		}
		b = m.Value.AppendJSON(append(record.Str(m.Name).AppendJSON(b), ':'))
	}
	return b
}

package record

import "slices"

// A Group is the records that agree on some fields.
type Group struct {
	Key  []Value // one for each field; absent where the records lack it
	Rows Rows
}

// GroupBy splits the records by the named fields, in order of first appearance.
func (rs Rows) GroupBy(names ...string) []Group {
	codes, n := make([]int32, rs.Len()), min(rs.Len(), 1)
	for i, name := range names {
		next, values := rs.Codes(name)
		if i == 0 {
			codes, n = next, len(values)
		} else {
			n = combine(codes, n, next, len(values))
		}
	}
	columns := make([]*Column, len(names))
	for i, name := range names {
		columns[i] = Col(name)
	}
	groups := make([]Group, n)
	for g, part := range rs.Split(codes, n) {
		groups[g] = Group{make([]Value, len(names)), part}
		for i, c := range columns {
			groups[g].Key[i] = c.Of(part.At(0))
		}
	}
	return groups
}

// Split returns n selections, with record i in selection codes[i].
func (rs Rows) Split(codes []int32, n int) []Rows {
	sizes := make([]int, n)
	for _, c := range codes {
		sizes[c]++
	}
	parts, ids := make([]Rows, n), make([]int32, len(codes))
	next, start := sizes, 0
	for g, size := range sizes {
		parts[g], next[g] = Rows{rs.set, ids[start : start+size : start+size]}, start
		start += size
	}
	for i, c := range codes {
		ids[next[c]] = rs.ids[i]
		next[c]++
	}
	return parts
}

// Concat returns selections of the same tables, such as Split returns, one after another.
func Concat(parts []Rows) Rows {
	lists := make([][]int32, len(parts))
	for i, part := range parts {
		lists[i] = part.ids
	}
	return Rows{parts[0].set, slices.Concat(lists...)}
}

// Codes returns the distinct values of a field in order of first appearance, the absent
// value among them, and for each record the index of its own.
func (rs Rows) Codes(name string) (codes []int32, values []Value) {
	col := Col(name)
	codes = make([]int32, rs.Len())
	if rs.isUniform(col) {
		return codes, []Value{col.Of(rs.At(0))}
	}
	byValue := map[Value]int32{}
	code := func(v Value) int32 {
		c, ok := byValue[v]
		if !ok {
			c = int32(len(values))
			byValue[v], values = c, append(values, v)
		}
		return c
	}
	var known memo[int32]
	for b := range rs.blocks() {
		known.apply(b, col, codes[b.at:], code)
	}
	return codes, values
}

// Classes numbers the combinations of kind, role and status in order of first appearance.
// It returns each record's number, and the first record of each.
func (rs Rows) Classes() (codes []uint8, firsts []Row) {
	codes = make([]uint8, rs.Len())
	var known [256]uint8 // by tag: 1 + its number
	col := Col(KindField.Name())
	for b := range rs.blocks() {
		b.readColumn(col)
		part := codes[b.at:][:len(b.cells)]
		for i, c := range b.cells {
			if known[tag(c)] == 0 {
				firsts = append(firsts, Row{b.t, b.rows[i]})
				known[tag(c)] = uint8(len(firsts))
			}
			part[i] = known[tag(c)] - 1
		}
	}
	return codes, firsts
}

// combine replaces each a[i] by a code for the pair a[i], b[i], and returns how many there are.
func combine(a []int32, aCount int, b []int32, bCount int) int {
	var n int32
	if int64(aCount)*int64(bCount) <= int64(max(len(a), 1024)) {
		seen := make([]int32, aCount*bCount) // code + 1
		for i := range a {
			slot := &seen[int(a[i])*bCount+int(b[i])]
			if *slot == 0 {
				n++
				*slot = n
			}
			a[i] = *slot - 1
		}
		return int(n)
	}
	seen := map[[2]int32]int32{}
	for i := range a {
		pair := [2]int32{a[i], b[i]}
		c, ok := seen[pair]
		if !ok {
			c, n = n, n+1
			seen[pair] = c
		}
		a[i] = c
	}
	return int(n)
}

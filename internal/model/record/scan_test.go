package record

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// mixedTable has a column in each encoding, one that is partly inherited, and one that shadows ours.
func mixedTable(rng *rand.Rand, source string, n int) *Table {
	b := NewBuilder(source)
	scopes := []*Scope{nil, b.NewScope(nil), b.NewScope(nil)}
	scopes[1].Put("inherited", Num(7))
	scopes[2].Put("inherited", Str("seven"))
	for i := range n {
		d := b.Draft("f", []Kind{Request, Event}[rng.IntN(2)], i+1)
		d.Role, d.Status = Role(rng.IntN(9)/8), Status(rng.IntN(9)/8)
		d.Scope = scopes[i/100%3]
		d.Put("constant", Str(source))
		d.Put("few", Num(float64(rng.IntN(5))))
		d.Put("raw", Num(rng.Float64()))
		d.Put(Section.Name(), Str("theirs"))
		switch rng.IntN(20) {
		case 0:
			d.Put("sparse", Flag(true))
			d.Put("inherited", Num(1))
			d.SetText(Section, "ours")
		case 1:
		default:
			d.Set(DecodeTPS, float64(1+rng.IntN(1e6))/100)
		}
		b.Add(d)
	}
	return b.Finish()
}

func TestBlocksAgreeWithSingleRecords(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	all := All(mixedTable(rng, "a", chunkRows+700), mixedTable(rng, "empty", 0), mixedTable(rng, "b", 900))
	var shuffled []int32
	for _, i := range rng.Perm(all.Len())[:1500] {
		shuffled = append(shuffled, int32(i))
	}
	for _, rows := range []Rows{all, all.Pick(shuffled), All(all.Tables()[0]).OfKind(Request)} {
		for _, name := range append(rows.Names(), "missing") {
			col := Col(name)
			floats, onlyNumbers := rows.Floats(name)
			codes, values := rows.Codes(name)
			sawOther, holds := false, rows.Holding(name)
			for i := range rows.Len() {
				v := col.Of(rows.At(i))
				x, isNumber := v.Num()
				sawOther = sawOther || !isNumber && v.Present()
				if values[codes[i]] != v || holds[i] != v.Present() || isNumber && floats[i] != x || !isNumber && !math.IsNaN(floats[i]) {
					t.Fatalf("%s, record %d is %v, but its code is for %v and its float is %v", name, i, v, values[codes[i]], floats[i])
				}
			}
			isFirst := func(v Value) bool { return v == values[0] }
			if got, want := rows.Matching(name, isFirst), rows.Where(func(r Row) bool { return isFirst(col.Of(r)) }); !slices.Equal(got.ids, want.ids) {
				t.Errorf("%s: %d records match, want %d", name, got.Len(), want.Len())
			}
			if got := rows.Varies(name); got != (len(values) > 1) {
				t.Errorf("%s has %d values, but Varies is %v", name, len(values), got)
			}
			if onlyNumbers == sawOther {
				t.Errorf("%s: onlyNumbers is %v", name, onlyNumbers)
			}
		}
		classes, firsts := rows.Classes()
		for i, code := range classes {
			if r, first := rows.At(i), firsts[code]; r.Kind() != first.Kind() || r.Role() != first.Role() || r.Status() != first.Status() {
				t.Fatalf("record %d is in the class of line %d", i, first.Line())
			}
		}
		counted, others := rows.ByCounting()
		if !counted.Equal(rows.Where(Row.Counts)) || !others.Equal(rows.Where(func(r Row) bool { return !r.Counts() })) ||
			!rows.OfKind(Request).Equal(rows.Where(func(r Row) bool { return r.Kind() == Request })) {
			t.Error("ByCounting or OfKind differs from the records")
		}
		var speeds []float64
		for r := range rows.All() {
			if v, ok := r.Num(DecodeTPS); ok {
				speeds = append(speeds, v)
			}
		}
		if !slices.Equal(rows.Nums(DecodeTPS), speeds) || rows.Having(DecodeTPS).Len() != len(speeds) {
			t.Error("Nums or Having differs from the records")
		}
	}
}

package dataset

import (
	"math"
	"slices"

	"tokscope/internal/model/record"
)

// A Vector is one field of some records, by position: NaN where a record lacks it, and nil where all do.
// As WebAssembly, a loop over vectors is several times faster than one that asks each record.
type Vector []float64

// lowest is below every number. Comparing with it tells NaN with no call, which math.IsNaN is in the page.
const lowest = -math.MaxFloat64

// VectorOf reads f from every record.
func VectorOf(rows record.Rows, f record.Field) Vector {
	if !rows.MayHave(f) {
		return nil
	}
	return Column(rows, f.Name())
}

// Has reports whether record i holds the field.
func (v Vector) Has(i int) bool { return i < len(v) && v[i] >= lowest }

// Or returns the number of record i, or fallback where it has none.
func (v Vector) Or(i int, fallback float64) float64 {
	if i < len(v) && v[i] >= lowest {
		return v[i]
	}
	return fallback
}

// held returns those of the records that hold the field, and their numbers. It reuses v's memory.
func (v Vector) held(rows record.Rows) (record.Rows, Vector) {
	n := 0
	for n < len(v) && v[n] >= lowest {
		n++
	}
	if n == len(v) {
		return rows, v
	}
	positions := make([]int32, 0, len(v))
	for i, x := range v {
		if x >= lowest {
			v[len(positions)] = x
			positions = append(positions, int32(i))
		}
	}
	return rows.Pick(positions), v[:len(positions)]
}

// Range returns the least and the greatest number, of which there must be one.
func (v Vector) Range() (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	for _, x := range v {
		if x < least {
			least = x
		}
		if x > most {
			most = x
		}
	}
	return least, most
}

// Column returns a number for each record, NaN where it has none under that name.
func Column(rows record.Rows, name string) []float64 {
	xs, _ := rows.Floats(name)
	return xs
}

// Numbers returns the numbers under a name, leaving out the records that have none.
func Numbers(rows record.Rows, name string) []float64 { return Vector(Column(rows, name)).compact() }

// compact returns the numbers that v has. It reuses v's memory.
func (v Vector) compact() Vector {
	n := 0
	for _, x := range v {
		if x >= lowest {
			v[n] = x
			n++
		}
	}
	return v[:n]
}

// Peak returns the first record with the most of f, if any holds it.
func Peak(rows record.Rows, f record.Field) (at record.Row, most float64, ok bool) {
	values := VectorOf(rows, f)
	_, most = values.Range()
	if i := slices.Index(values, most); i >= 0 {
		return rows.At(i), most, true
	}
	return at, 0, false
}

package dataset

import (
	"math"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
)

// A Vector is one field of some records, by position: NaN where a record lacks it, and nil where all do.
// As WebAssembly, a loop over vectors is several times faster than one that asks each record.
type Vector []float64

// VectorOf reads f from every record.
func VectorOf(rows record.Rows, f record.Field) Vector {
	if !rows.MayHave(f) {
		return nil
	}
	return Column(rows, f.Name())
}

// Has reports whether record i holds the field.
func (v Vector) Has(i int) bool { return i < len(v) && !math.IsNaN(v[i]) }

// Or returns the number of record i, or fallback where it has none.
func (v Vector) Or(i int, fallback float64) float64 {
	if v.Has(i) {
		return v[i]
	}
	return fallback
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

// Median is stats.Median for a vector with no NaN. Of a long one it first sets aside, in one pass,
// the numbers that a sample shows to be far from the middle. The result is exact either way.
func (v Vector) Median() float64 {
	const sampled, margin = 256, 0.1
	if len(v) < 16*sampled {
		return stats.Median(v)
	}
	sample := make([]float64, sampled)
	for i := range sample {
		sample[i] = v[i*(len(v)/sampled)]
	}
	bounds := stats.Quantiles(sample, 0.5-margin, 0.5+margin)
	low, high := bounds[0], bounds[1]
	middle, below := make([]float64, 0, len(v)/3), 0
	for _, x := range v {
		if x < low {
			below++
		} else if x <= high {
			middle = append(middle, x)
		}
	}
	above := len(v) - below - len(middle)
	if max(below, above) >= (len(v)-1)/2 {
		return stats.Median(v) // the sample misled
	}
	// As many must go from each end, so stand-ins take the place of the rest.
	for ; below > above; below-- {
		middle = append(middle, low)
	}
	for ; above > below; above-- {
		middle = append(middle, high)
	}
	return stats.Median(middle)
}

// Column returns a number for each record, NaN where it has none under that name.
func Column(rows record.Rows, name string) []float64 {
	xs, _ := rows.Floats(name)
	return xs
}

// Numbers returns the numbers under a name, leaving out the records that have none.
func Numbers(rows record.Rows, name string) []float64 {
	xs, n := Column(rows, name), 0
	for _, x := range xs {
		if !math.IsNaN(x) {
			xs[n] = x
			n++
		}
	}
	return xs[:n]
}

// Peak returns the first record with the most of f, if any holds it.
func Peak(rows record.Rows, f record.Field) (at record.Row, most float64, ok bool) {
	values, best := VectorOf(rows, f), -1
	for i, v := range values {
		if values.Has(i) && (best < 0 || v > most) {
			best, most = i, v
		}
	}
	if best < 0 {
		return at, 0, false
	}
	return rows.At(best), most, true
}

package shift

import "math"

// BestSplit returns the one cut that explains most of a series, with at least so many points on each side,
// and how much higher the mean is after it.
func BestSplit(ys []float64, fewest int) (cut int, size float64) {
	var total, before, most float64
	for _, y := range ys {
		total += y
	}
	cut = len(ys) / 2
	for i, y := range ys[:len(ys)-fewest] {
		before += y
		a, b := float64(i+1), float64(len(ys)-i-1)
		gap := (total-before)/b - before/a
		if contrast := math.Abs(gap) * math.Sqrt(a*b); i+1 >= fewest && contrast > most {
			cut, size, most = i+1, gap, contrast
		}
	}
	return cut, size
}

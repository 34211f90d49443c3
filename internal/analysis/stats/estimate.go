package stats

import (
	"math"

	moremath "github.com/aclements/go-moremath/stats"
)

// normalFreedom is the degrees of freedom from which Student's curve is normal. Far past it, its series stops converging.
const normalFreedom = 1000

// An Estimate is a figure whose error follows Student's t.
type Estimate struct {
	Value, SE float64
	Freedom   float64 // degrees of freedom, 1 or more
}

// MeanOf estimates the mean behind two or more independent xs.
func MeanOf(xs []float64) Estimate {
	n := float64(len(xs))
	return Estimate{Mean(xs), SD(xs) / math.Sqrt(n), n - 1}
}

// Minus returns the difference of two independent estimates, with Welch's degrees of freedom.
func (e Estimate) Minus(other Estimate) Estimate {
	a, b := e.SE*e.SE, other.SE*other.SE
	freedom := (a + b) * (a + b) / (a*a/e.Freedom + b*b/other.Freedom)
	if !finite(freedom) {
		freedom = e.Freedom + other.Freedom
	}
	return Estimate{e.Value - other.Value, math.Hypot(e.SE, other.SE), freedom}
}

// Widened adds an independent error of a known size.
func (e Estimate) Widened(se float64) Estimate {
	return e.Minus(Estimate{SE: se, Freedom: normalFreedom})
}

func (e Estimate) distribution() moremath.TDist {
	return moremath.TDist{V: min(e.Freedom, normalFreedom)}
}

// P returns the two-sided p-value of the test that the true figure is 0.
func (e Estimate) P() float64 {
	t := math.Abs(e.Value) / e.SE
	switch {
	case e.Value == 0:
		return 1
	case !finite(t * t):
		return 0
	}
	return 2 * e.distribution().CDF(-t)
}

// Bounds returns the interval that misses the true figure with the chance alpha.
func (e Estimate) Bounds(alpha float64) (low, high float64) {
	reach := e.SE * moremath.InvCDF(e.distribution())(1-alpha/2)
	return e.Value - reach, e.Value + reach
}

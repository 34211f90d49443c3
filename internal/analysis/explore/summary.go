package explore

import (
	"strconv"
	"strings"

	"tokscope/internal/analysis/stats"
)

// The summaries, besides percentiles.
const (
	count  = "count"
	sum    = "sum"
	mean   = "mean"
	median = "median"
)

// A summary turns the values at one point of a chart into a figure.
type summary struct {
	title string
	of    func([]float64) float64
}

func summaryNamed(name string) (s summary, known bool) {
	quantile := func(p float64) func([]float64) float64 {
		return func(xs []float64) float64 { return stats.Quantile(xs, p) }
	}
	switch name {
	case count:
		return summary{title: "Count"}, true
	case sum:
		return summary{"Sum of", stats.Sum}, true
	case mean:
		return summary{"Mean", stats.Mean}, true
	case median:
		return summary{"Median", stats.Median}, true
	case "min":
		return summary{"Least", quantile(0)}, true
	case "max":
		return summary{"Greatest", quantile(1)}, true
	}
	if digits, ok := strings.CutPrefix(name, "p"); ok {
		if p, err := strconv.ParseFloat(digits, 64); err == nil && p >= 0 && p <= 100 {
			return summary{name, quantile(p / 100)}, true
		}
	}
	return summary{}, false
}

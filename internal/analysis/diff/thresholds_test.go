package diff_test

import (
	"strings"
	"testing"

	"tokscope/internal/analysis/diff"
	"tokscope/internal/dev/logtest"
)

func TestThresholds(t *testing.T) {
	boundary := logtest.Boundaries(t)
	counts := func(line string, good, bad float64) diff.Result {
		log := func(n float64) string {
			return strings.Repeat("INFO served\n", 100) + strings.Repeat(line+"\n", int(n))
		}
		return compare(t, log(good), log(bad))
	}
	sharing := func(n float64) diff.Result {
		return compare(t, strings.Repeat("INFO served\n", 100), strings.Repeat("INFO served\n", int(n))+strings.Repeat("waiting for the other side\n", 99-int(n)))
	}
	boundary("more", 299, 300, func(x float64) bool { return counts("INFO retrying upload", 100, x).Count(diff.More) == 1 })
	boundary("fewer", 101, 99, func(x float64) bool { return counts("INFO retrying upload", 300, x).Count(diff.Fewer) == 1 })
	boundary("beyond chance", 18, 19, func(x float64) bool { return counts("INFO retrying upload", 1, x).Count(diff.More) == 1 })
	boundary("errors beyond chance", 6, 7, func(x float64) bool { return counts("ERROR upload failed", 1, x).Count(diff.More) == 1 })
	boundary("alike", 29, 30, func(x float64) bool { return sharing(x).AreAlike() })
}

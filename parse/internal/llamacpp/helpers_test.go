package llamacpp_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect/dialecttest"
)

var (
	sample      = dialecttest.Family("llamacpp").Sample
	sampleNames = dialecttest.Family("llamacpp").Samples
)

// holds checks terms such as "kind=request decode_tps=20 !cached_tokens". A "+" in a text stands for a space.
func holds(r record.Row, terms string) bool {
	return !slices.ContainsFunc(strings.Fields(terms), func(term string) bool {
		if name, ok := strings.CutPrefix(term, "!"); ok {
			return record.Col(name).Of(r).Present()
		}
		name, want, _ := strings.Cut(term, "=")
		got := record.Col(name).Of(r)
		if number, ok := got.Num(); ok {
			goal, err := strconv.ParseFloat(want, 64)
			return err != nil || math.Abs(number-goal) > 1e-9*math.Abs(goal)
		}
		return got.String() != want && got.String() != strings.ReplaceAll(want, "+", " ")
	})
}

// counts says how many records must meet each list of terms.
type counts map[string]int

func expect(t *testing.T, log string, want counts) {
	t.Helper()
	rows := logtest.Rows(t, log)
	for terms, n := range want {
		got := 0
		for r := range rows.All() {
			if holds(r, terms) {
				got++
			}
		}
		if got != n {
			t.Errorf("%d records have %s, want %d", got, terms, n)
		}
	}
	if t.Failed() && rows.Len() < 40 {
		t.Logf("the records are:\n%s", logtest.JSONL(rows))
	}
}

func expectSamples(t *testing.T, cases map[string]counts) {
	t.Helper()
	for name, want := range cases {
		t.Run(name, func(t *testing.T) { expect(t, sample(t, name), want) })
	}
}

type pastes map[string]struct {
	log  string
	want counts
}

func (p pastes) check(t *testing.T) {
	for name, c := range p {
		t.Run(name, func(t *testing.T) { expect(t, c.log, c.want) })
	}
}

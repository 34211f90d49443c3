// Package dialecttest helps to test the engines' readers. Its own tests are those that every family must pass.
package dialecttest

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
)

// Expect fails unless a log's records of a kind are, in order, those described. A description
// is terms set off by ", ": NAME=VALUE, where a number matches to four digits, or !NAME.
func Expect(t *testing.T, log string, kind record.Kind, want ...string) {
	t.Helper()
	var got []record.Row
	for r := range logtest.Rows(t, log).All() {
		if r.Kind() == kind {
			got = append(got, r)
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d records of kind %v, want %d:\n%s", len(got), kind, len(want), logtest.JSONL(logtest.Rows(t, log)))
	}
	for i, r := range got {
		for term := range strings.SplitSeq(want[i], ", ") {
			name, value, _ := strings.Cut(strings.TrimPrefix(term, "!"), "=")
			if v := record.Col(name).Of(r); !matches(v, value) {
				t.Errorf("%v at line %d: %s is %q, want %q", kind, r.Line(), name, v.String(), value)
			}
		}
	}
}

func matches(v record.Value, want string) bool {
	got, isNumber := v.Num()
	if w, err := strconv.ParseFloat(want, 64); err == nil && isNumber {
		return math.Abs(got-w) <= math.Abs(w)*1e-4
	}
	return v.String() == want
}

// A Family is a package's folder of samples.
type Family string

// Sample returns the text of one of the family's samples.
func (f Family) Sample(t testing.TB, name string) string {
	t.Helper()
	return logtest.Sample(t, string(f)+"/"+name)
}

// Samples returns the names of the family's samples.
func (f Family) Samples(t testing.TB) (names []string) {
	t.Helper()
	for _, path := range logtest.Samples(t) {
		if name, ok := strings.CutPrefix(path, string(f)+"/"); ok {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		t.Fatalf("%s has no samples", f)
	}
	return names
}

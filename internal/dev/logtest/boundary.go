package logtest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// Boundaries returns a function that tests one threshold: what it names must not hold at short, and must at enough, which lies close by.
func Boundaries(t testing.TB) func(name string, short, enough float64, holds func(x float64) bool) {
	return func(name string, short, enough float64, holds func(x float64) bool) {
		t.Helper()
		if below, above := holds(short), holds(enough); below || !above {
			t.Errorf("%s: got %v at %v and %v at %v", name, below, short, above, enough)
		}
	}
}

// Says reports whether a phrase stands anywhere in a value's JSON.
func Says(v any, phrase string) bool {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return strings.Contains(string(text), phrase)
}

// Lines returns n lines of a format and its arguments, in which each # stands for the line's number, from 1.
func Lines(n float64, format string, args ...any) []string {
	lines := make([]string, int(n))
	for i := range lines {
		lines[i] = strings.ReplaceAll(fmt.Sprintf(format, args...), "#", fmt.Sprint(i+1))
	}
	return lines
}

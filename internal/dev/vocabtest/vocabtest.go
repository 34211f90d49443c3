// Package vocabtest holds what the tests of the general readers share.
package vocabtest

import (
	"math/rand/v2"
	"strings"
	"testing"

	"tokscope/internal/analysis/filter"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse"
)

// Expect checks how many of a table's records meet each filter.
func Expect(t testing.TB, table *record.Table, counts map[string]int) {
	t.Helper()
	all := record.All(table)
	for text, want := range counts {
		f, err := filter.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := f.Apply(all); err != nil || got.Len() != want {
			t.Errorf("want %d records with %s (%v) in\n%s", want, text, err, logtest.JSONL(all.Slice(0, min(all.Len(), 12))))
		}
	}
}

// Fuzz reads changed copies of a family's samples in one format. Every record must lie on a line.
func Fuzz(f *testing.F, family, format string) {
	for _, name := range logtest.Samples(f) {
		if strings.HasPrefix(name, family+"/") {
			f.Add(logtest.Sample(f, name))
		}
	}
	f.Fuzz(func(t *testing.T, log string) { CheckLines(t, log, format) })
}

// Jumble reads many logs made of pieces of a syntax in random order, which reach more of a reader
// than changed bytes do.
func Jumble(t *testing.T, format string, pieces []string) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var log strings.Builder
		for range 1500 {
			log.WriteString(pieces[random.IntN(len(pieces))])
		}
		CheckLines(t, log.String(), format)
	}
}

// CheckLines reads a log in a format, or in any, and fails unless every record lies on one of its lines.
func CheckLines(t *testing.T, log, format string) {
	table := logtest.ReadAs(t, "test.log", log, parse.Options{Format: format})
	for r := range record.All(table).All() {
		if r.Line() < 1 || r.Line() > table.Lines {
			t.Fatalf("a record on line %d of %d in %q", r.Line(), table.Lines, log)
		}
	}
}

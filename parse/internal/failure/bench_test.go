package failure_test

import (
	"strings"
	"testing"

	"tokscope/internal/input/text"
	"tokscope/parse/internal/failure"
	"tokscope/parse/internal/format"
)

// BenchmarkErrorLine is the cost of a line that has a mark. Other lines cost a few comparisons.
func BenchmarkErrorLine(b *testing.B) {
	for name, line := range map[string]string{
		"plain":     "ERROR 2026-03-02 10:00:00 worker 7 could not save order 1234 to the archive after 3 tries",
		"exception": "2026-03-02 10:00:00 ERROR worker 7: ValueError: order 1234 has no currency " + strings.Repeat("x", 20),
	} {
		b.Run(name, func(b *testing.B) {
			o := failure.New(nil)
			l := text.Line{Text: []byte(line), Full: []byte(line), Marks: format.FaultMark}
			for b.Loop() {
				l.Number++
				o.Observe(&l, nil)
			}
		})
	}
}

package ingest

import (
	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

// figureMark is the bit of Line.Marks for a line that has one of figurePhrases.
const figureMark = 1 << 62

// figurePhrases are the parts of engines' timing lines that change least. A line that has
// one and yields no figure is reported, so that a new wording is not taken for silence.
var figurePhrases = []string{
	"eval time =", "eval rate:", "eval duration:", "tokens-per-sec", "tokens generated in", "CtxLimit:",
	"prompt throughput", "generation throughput", "gen throughput", "Prefill batch", "Decode batch", "token throughput (",
}

// hasFigurePhrase reports whether l should give some measurement a value.
func hasFigurePhrase(l *text.Line) bool {
	return l.Marks&figureMark != 0 && !l.Redrawn && !l.Unended
}

// reportUnread reports those of the lines that gave no measurement a value.
func reportUnread(b *record.Builder, lines record.LineSet) {
	for line := range lines.All() {
		if !b.Measured(line) {
			b.Problem(line, "This looks like an engine's timing line, but no figure could be read from it. Its wording may be new, or it may be cut.")
		}
	}
}

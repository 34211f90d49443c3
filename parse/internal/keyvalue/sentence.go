package keyvalue

import (
	"bytes"
	"encoding/binary"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/labels"
	"tokscope/parse/internal/vocab"
)

const (
	longestSentence = 200
	mostLooseWords  = 4
)

// sentence reads a run that a script printed on one line with no equals sign, such as
// "Run 2: TTFT: 118 ms | decode: 45.2 tok/s". Someone's remark about their speed has more words
// or fewer figures, and a line with one figure and no run number belongs to a block of labels.
func (r *reader) sentence(l *text.Line, b []byte) bool {
	if r.sink.Engine || len(b) > longestSentence || !mentionsSpeed(b) {
		return false
	}
	if spelt := []byte("okens per sec"); bytes.Contains(b, spelt) {
		b = bytes.ReplaceAll(b, spelt, []byte("okens/sec"))
	}
	b = r.split(b)
	d := r.interpret(l, b)
	if !r.isReport(d, b) || b[len(b)-1] == '?' || beginsBlock(l, d) {
		r.in.Drop(d)
		return false
	}
	r.sawRun, r.lastLine = true, l.Number
	r.in.Add(d)
	return true
}

// beginsBlock reports whether l gives only a run's prefill, and the next line goes on with it.
func beginsBlock(l *text.Line, d *record.Draft) bool {
	next := l.Next()
	return next != nil && d.Has(record.PrefillTPS) && !d.Has(record.DecodeTPS) && !d.Has(record.OutputTokens) &&
		labels.HasFigures(l.Text) && labels.HasFigures(next.Text) && !bytes.HasPrefix(next.Text, l.Text[:bytes.IndexByte(l.Text, ':')])
}

// isReport reports whether the sentence just interpreted is a script's, and not a person's.
func (r *reader) isReport(d *record.Draft, b []byte) bool {
	if r.figures > 0 && r.speedOfTokens && (r.numbered && len(r.loose) == 0 || r.sawRun && len(r.loose) == 1 && vocab.IsTag(r.loose[0].of(b))) {
		return true // "Run 2: 45.2 tok/s", and the average under such runs
	}
	return vocab.HasResults(d) && r.figures >= 2 && len(r.loose) <= max(mostLooseWords, 2*r.figures-1) && (d.Kind != record.Summary || r.figures >= len(r.loose))
}

// mentionsSpeed looks for "/s", "tps", "ttft" and "tokens per sec" in one pass, since every line of a plain log comes by.
func mentionsSpeed(b []byte) bool {
	from := 0
	for ; from+11 <= len(b); from += 8 {
		this, next := binary.LittleEndian.Uint64(b[from:])|0x20*ones, binary.LittleEndian.Uint64(b[from+1:])|0x20*ones
		s := next ^ 's'*ones
		if zeros(this^'/'*ones|s)|zeros(this^'p'*ones|s)|zeros(this^'t'*ones|(next^'f'*ones))|zeros(this^'n'*ones|s|(binary.LittleEndian.Uint64(b[from+3:])^'p'*ones)) != 0 {
			break
		}
	}
	for i := max(from, 2); i < len(b); i++ {
		switch b[i] | 0x20 {
		case 's':
			if before := b[i-2] | 0x20; b[i-1] == '/' && (before == 'k' || before == 't' || before == 's' || before == 'n') || b[i-1]|0x20 == 'p' && before == 't' ||
				b[i-1] == 'n' && scan.HasPrefix(b[i:], "s per sec") {
				return true
			}
		case 'f':
			if b[i-1]|0x20 == 't' && b[i-2]|0x20 == 't' {
				return true
			}
		}
	}
	return false
}

package keyvalue

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"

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
		window := (*[11]byte)(b[from:])
		this, next := binary.LittleEndian.Uint64(window[:])|0x20*scan.Ones, binary.LittleEndian.Uint64(window[1:])|0x20*scan.Ones
		s := next ^ 's'*scan.Ones
		pairs := scan.Zeros(this^'/'*scan.Ones|s) | scan.Zeros(this^'p'*scan.Ones|s) | scan.Zeros(this^'t'*scan.Ones|(next^'f'*scan.Ones)) |
			scan.Zeros(this^'n'*scan.Ones|s|(binary.LittleEndian.Uint64(window[3:])^'p'*scan.Ones))
		for ; pairs != 0; pairs &= pairs - 1 {
			if endsSpeedWord(b, from+bits.TrailingZeros64(pairs)/8+1) {
				return true
			}
		}
	}
	for i := from + 1; i < len(b); i++ {
		if c := b[i] | 0x20; (c == 's' || c == 'f') && endsSpeedWord(b, i) {
			return true
		}
	}
	return false
}

// endsSpeedWord reports whether b[i] is the s of "k/s", "tps" or "tokens per sec", or the f of "ttft".
func endsSpeedWord(b []byte, i int) bool {
	if i < 2 {
		return false
	}
	c, last, before := b[i]|0x20, b[i-1]|0x20, b[i-2]|0x20
	if c == 'f' {
		return last == 't' && before == 't'
	}
	return c == 's' && (b[i-1] == '/' && strings.IndexByte("ktsn", before) >= 0 || last == 'p' && before == 't' || b[i-1] == 'n' && scan.HasPrefix(b[i:], "s per sec"))
}

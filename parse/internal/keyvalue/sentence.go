package keyvalue

import (
	"encoding/binary"

	"tokscope/internal/record"
	"tokscope/internal/text"
)

const (
	longestSentence = 200
	mostLooseWords  = 4
)

// sentence reads a run that a script printed on one line with no equals sign, such as
// "Run 2: TTFT: 118 ms | decode: 45.2 tok/s". Someone's remark about their speed has more words
// or fewer figures, and a line with one figure belongs to a block of labels.
func (r *reader) sentence(l *text.Line, b []byte) bool {
	if r.sink.Engine || len(b) > longestSentence || !mentionsSpeed(b) {
		return false
	}
	b = r.split(b)
	d := r.interpret(l, b)
	if !hasResults(d) || r.figures < 2 || len(r.loose) > mostLooseWords || b[len(b)-1] == '?' || d.Kind == record.Summary && r.figures < len(r.loose) {
		r.in.Drop(d)
		return false
	}
	r.sawRun, r.lastLine = true, l.Number
	r.sink.Add(d)
	return true
}

// mentionsSpeed looks for "/s", "tps" and "ttft" in one pass, since every line of a plain log comes by.
func mentionsSpeed(b []byte) bool {
	from := 0
	for ; from+9 <= len(b); from += 8 {
		this, next := binary.LittleEndian.Uint64(b[from:])|0x20*ones, binary.LittleEndian.Uint64(b[from+1:])|0x20*ones
		s := next ^ 's'*ones
		if zeros(this^'/'*ones|s)|zeros(this^'p'*ones|s)|zeros(this^'t'*ones|(next^'f'*ones)) != 0 {
			break
		}
	}
	for i := max(from, 2); i < len(b); i++ {
		switch b[i] | 0x20 {
		case 's':
			if before := b[i-2] | 0x20; b[i-1] == '/' && (before == 'k' || before == 't' || before == 's' || before == 'n') || b[i-1]|0x20 == 'p' && before == 't' {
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

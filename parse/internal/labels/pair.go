package labels

import (
	"bytes"

	"tokscope/internal/model/scan"
	"tokscope/parse/internal/vocab"
)

const (
	longestLine  = 160
	longestLabel = 56 // with any padding or leader dots before its colon
	mostWords    = 7
)

// A pair is one line of a block. One with no value heads the deeper lines under it.
type pair struct {
	indent       int
	label, value []byte
}

// cutPair reads "label: value", also as a list's item, in bold, or with dots leading to the colon.
func cutPair(line []byte) (p pair, ok bool) {
	if len(line) > longestLine {
		return p, false
	}
	colon := bytes.IndexByte(line, ':')
	if colon < 1 || colon > longestLabel {
		return p, false
	}
	value := line[colon+1:]
	if bytes.Count(line[:colon], []byte("**")) == 1 {
		value = bytes.TrimPrefix(value, []byte("**"))
	}
	if len(value) > 0 && value[0] != ' ' && value[0] != '\t' {
		return p, false
	}
	label := scan.SkipSpace(line[:colon])
	p.indent = colon - len(label)
	for len(label) > 0 && !scan.IsLetter(label[0]) && !scan.IsDigit(label[0]) && !bytes.ContainsAny(label[:1], `[{(<"#$`) {
		label = label[1:] // a bullet, emphasis or an icon
	}
	p.label, p.value = bytes.TrimRight(label, " \t.*`"), scan.SkipSpace(value)
	return p, len(p.label) > 0 && scan.IsLetter(p.label[0]) && bytes.Count(p.label, []byte(" ")) < mostWords &&
		!bytes.ContainsAny(p.label, `=|;{"`) && !isLevel(p.label) && (len(p.value) == 0 || !isRunTitle(p.label))
}

// isRunTitle reports whether a label is "Run 3" or "Trial 3/5", whose line is a record of its own.
func isRunTitle(label []byte) bool {
	word := bytes.TrimRight(label, "0123456789/ #")
	return len(word) < len(label) && vocab.IsRunWord(word) && bytes.IndexByte(word, ' ') < 0
}

// figure returns the value without any remark in brackets, if it is a number.
func (p pair) figure() ([]byte, bool) {
	if len(p.value) == 0 || scan.IsLetter(p.value[0]) {
		return p.value, false
	}
	if scan.IsFigure(p.value) {
		return p.value, true
	}
	if before, _, ok := bytes.Cut(p.value, []byte(" (")); ok && scan.IsFigure(before) {
		return before, true
	}
	return p.value, false
}

// isLevel reports whether a label is a logger's level. "Success: true" is a run's outcome.
func isLevel(label []byte) bool {
	return scan.LevelNamed(label) != scan.NoLevel && !isOneOf(label, "success")
}

package labels

import (
	"bytes"

	"tokscope/internal/model/scan"
	"tokscope/parse/internal/vocab"
)

// HasFigures reports whether a line is a quantity's label and nothing but figures, which a block can take.
func HasFigures(line []byte) bool {
	p, ok := cutPair(line)
	return ok && len(p.several()) > 1
}

// several returns a pair for each figure of a value that has more than one, or nil. It knows
//
//	Prefill: 1024 tokens in 0.21 s (4876 tok/s)
//	TTFT: mean 118 ms, p99 149 ms
//	Batch size: 8, Input length: 512
func (p pair) several() []pair {
	if bytes.Count(p.value, []byte(" ")) < 2 || !bytes.ContainsAny(p.value, "0123456789") {
		return nil
	}
	var all []pair
	var name [][]byte
	words := bytes.FieldsFunc(p.value, func(r rune) bool { return r == ' ' || r == '(' || r == ')' || r == '|' })
	for i := 0; i < len(words); i++ {
		word := bytes.TrimRight(words[i], ",;")
		if len(word) == 0 || !scan.IsDigit(word[0]) {
			name = append(name, word)
			if len(name) > mostWords {
				return nil
			}
			continue
		}
		if i+1 < len(words) && len(word) == len(words[i]) {
			if unit := bytes.TrimRight(words[i+1], ",;"); scan.IsUnit(unit) && string(unit) != "min" {
				word, i = bytes.Join([][]byte{word, unit}, []byte(" ")), i+1
			}
		}
		label := p.labelOf(bytes.Join(name, []byte(" ")), word, len(all) == 0)
		if label == nil || !scan.IsFigure(word) {
			return nil
		}
		all, name = append(all, pair{p.indent, label, word}), nil
	}
	if len(all) < 2 || len(name) > 0 || !vocab.Knows(string(p.label)) || vocab.IsTag(p.label) {
		return nil
	}
	return all
}

// labelOf names one of several figures, given the words before it. It returns nil if they make a sentence.
func (p pair) labelOf(before, figure []byte, first bool) []byte {
	own, labelled := bytes.CutSuffix(before, []byte(":"))
	under := func(word []byte) []byte { return bytes.Join([][]byte{p.label, word}, []byte(" ")) }
	switch unit := bytes.TrimLeft(figure, "0123456789., "); {
	case len(own) > 0 && isStatistic(own):
		return under(own)
	case labelled && len(own) > 0 && !first:
		return own
	case len(before) > 0 && !isOneOf(before, "in", "at", "@", "=", "->", "→", "/", "-"):
		return nil
	case len(unit) > 0 && vocab.IsSubject(string(p.label)):
		return under(unit)
	case first:
		return p.label
	}
	return nil
}

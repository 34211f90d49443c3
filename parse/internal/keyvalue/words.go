package keyvalue

import (
	"bytes"

	"tokscope/parse/internal/scan"
	"tokscope/parse/internal/vocab"
)

// bareWords gives the row what the words between its pairs say: a level, a run's number, figures
// such as "512 tokens", and a label made of the rest.
func (r *reader) bareWords(b []byte) (hasLevel bool) {
	r.label = r.label[:0]
	for i := 0; i < len(r.words); i++ {
		word := trimMarks(r.words[i].of(b))
		if len(word) == 0 {
			continue
		}
		if used := r.phrase(b, r.words[i:]); used > 0 {
			i += used - 1
			continue
		}
		if i < 2 && !hasLevel {
			if level := vocab.Level(word); level != "" && (len(r.pairs) == 0 || r.words[i].start < r.pairs[0].start) {
				r.in.SetLevel(level)
				hasLevel = true
				continue
			}
		}
		if len(r.label) > 0 {
			r.label = append(r.label, ' ')
		}
		r.label = append(r.label, word...)
	}
	r.in.Words(r.label)
	return hasLevel
}

var marks = [256]bool{'(': true, ')': true, '[': true, ']': true, ':': true, '=': true, '-': true, '>': true, '*': true, '#': true, '.': true}

// trimMarks drops the punctuation around a word. Nothing is left of an arrow, a rule or an emoji.
func trimMarks(word []byte) []byte {
	for len(word) > 0 && marks[word[0]] {
		word = word[1:]
	}
	for len(word) > 0 && marks[word[len(word)-1]] {
		word = word[:len(word)-1]
	}
	const firstSymbolByte = 0xE2 // of U+2000 to U+2FFF; emoji begin with 0xF0
	if len(word) > 0 && len(word) <= 6 && (word[0] == firstSymbolByte || word[0] == 0xF0) {
		return nil
	}
	return word
}

// phrase reads a number and its name from the first of words, and returns how many it used.
func (r *reader) phrase(b []byte, words []span) int {
	word := func(i int) []byte {
		if i >= len(words) || i > 0 && len(bytes.TrimLeft(b[words[i-1].end:words[i].start], " ")) > 0 {
			return nil
		}
		return trimMarks(words[i].of(b))
	}
	first, second := word(0), word(1)
	switch {
	case !scan.IsDigit(first[0]):
		return r.namedFigure(b, words, first, second)
	case isCounter(first) && (bytes.IndexByte(first, '/') > 0 || b[words[0].start] == '#' || b[words[0].start] == '['):
		r.runNumber(first)
		return 1
	case len(second) == 0 || !vocab.IsFigure(first) || !scan.IsDigit(first[len(first)-1]):
		return 0
	case vocab.IsUnit(second):
		// "939 tok/s prefill" and "512 tokens"
		name, used := second, 2
		if third := word(2); len(third) > 0 && r.isQuantity(third) {
			name, used = third, 3
		}
		r.buffer = append(append(append(r.buffer[:0], first...), ' '), second...)
		r.in.Cell(r.column(r.lookUp(name)), r.buffer)
		return used
	case r.isQuantity(second):
		r.in.Cell(r.column(r.lookUp(second)), first) // "3 runs"
		return 2
	}
	return 0
}

// namedFigure reads "Run 3" and "ttft: 118 ms".
func (r *reader) namedFigure(b []byte, words []span, name, value []byte) int {
	if len(value) == 0 || !scan.IsDigit(value[0]) {
		return 0
	}
	if isCounter(value) && vocab.IsRunWord(name) {
		r.runNumber(value)
		return 2
	}
	if !vocab.IsFigure(value) || b[words[0].end-1] != ':' && (vocab.IsTag(name) || !r.isQuantity(name)) || !isName(name) {
		return 0
	}
	used := 2
	r.buffer = append(r.buffer[:0], value...)
	if len(words) > 2 && words[2].start == words[1].end+1 && vocab.IsUnit(trimMarks(words[2].of(b))) {
		r.buffer, used = append(r.buffer, trimMarks(words[2].of(b))...), 3
	}
	r.in.Cell(r.column(r.lookUp(name)), r.buffer)
	return used
}

// isCounter reports whether a word is "3" or "3/10".
func isCounter(word []byte) bool {
	_, n := scan.Int(word)
	if n > 0 && n < len(word) && word[n] == '/' {
		_, of := scan.Int(word[n+1:])
		return of > 0 && n+1+of == len(word)
	}
	return n == len(word)
}

func (r *reader) runNumber(counter []byte) {
	n, _ := scan.Int(counter)
	r.in.Number(r.column(r.lookUp([]byte("run"))), float64(n))
}

func (r *reader) isQuantity(word []byte) bool {
	k := r.lookUp(word)
	return k != 0 && r.keys[k].known
}

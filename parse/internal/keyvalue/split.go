package keyvalue

import (
	"bytes"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/vocab"
)

// A span is a part of the line. It holds no pointer, which makes it cheap to store.
type span struct{ start, end int32 }

func (s span) of(b []byte) []byte { return b[s.start:s.end] }

// A pair is a value's place in the line, and the index of its key.
type pair = vocab.Span

// traits are what a line shows besides its pairs and words.
type traits struct {
	stamp  clock.Stamp
	zoned  bool
	joined int  // words that were taken as the rest of a value
	spaced bool // some equals sign had spaces around it
}

// A splitter takes a line apart into pairs and bare words.
type splitter struct {
	keys       []key // the first stands for the start of a line
	byName     map[string]int32
	quantities map[string]bool
	full       bool // a name found no room

	padded []byte
	pairs  []pair
	words  []span
	traits
	// open says that the last pair's value may go on after a space: "19.1 tok/s", "RTX 3090".
	open bool
}

func newSplitter() splitter {
	return splitter{keys: []key{{prefix: "\n", head: [2]uint64{1}}}, byName: map[string]int32{}, quantities: map[string]bool{}}
}

var separators = [256]bool{' ': true, '\t': true, ',': true, ';': true, '|': true}

// padding lets the splitter load whole words at the end of a line.
const padding = "                                        "

// split takes a line apart. Its spans lie in the copy that it returns, which lasts until the next call.
func (s *splitter) split(line []byte) []byte {
	s.padded = append(append(s.padded[:0], line...), padding...)
	b := s.padded[:len(line)]
	s.pairs, s.words, s.traits, s.open = s.pairs[:0], s.words[:0], traits{}, false
	var last int32
	for i := 0; i < len(b); {
		if c := b[i]; separators[c] {
			s.open = s.open && c == ' '
			i++
			continue
		}
		afterWord := len(s.words) > 0 && int(s.words[len(s.words)-1].end) == i-1
		if next := s.keys[last].next; !afterWord || !s.keys[next[0]].generic && !s.keys[next[1]].generic {
			from := i
			i, last = s.usualPairs(i, last)
			if i >= len(b) || separators[b[i]] {
				continue
			}
			afterWord = afterWord && i == from
		}
		k, start := s.guess(b[i:], last), i
		if k != 0 {
			i += len(s.keys[k].prefix)
		} else {
			k, i = s.keyOrWord(b, i)
			if k == 0 {
				continue
			}
			s.keys[last].next = [2]int32{k, s.keys[last].next[0]}
		}
		last = k
		if afterWord && s.keys[k].generic {
			k = s.widen(b, k, start)
		}
		i = s.value(b, i, k)
	}
	return b
}

// isOperator reports whether c makes an operator of the equals sign before it, as in == and =>.
func isOperator(c byte) bool { return c-'=' <= '>'-'=' }

func (s *splitter) guess(b []byte, last int32) int32 {
	for _, k := range s.keys[last].next {
		if prefix := s.keys[k].prefix; prefix[0] == b[0] && scan.HasPrefix(b, prefix) && (len(b) == len(prefix) || !isOperator(b[len(prefix)])) {
			return k
		}
	}
	return 0
}

// keyOrWord reads a key and its equals sign, or else a bare word, and returns where it ends.
func (s *splitter) keyOrWord(b []byte, start int) (int32, int) {
	if n := s.readStamp(b[start:]); n > 0 {
		s.open = false
		return 0, start + n
	}
	end := start
	for end < len(b) && b[end] != ' ' && b[end] != '\t' && b[end] != '=' && (!separators[b[end]] || isInNumber(b, end)) {
		end++
	}
	sign := len(b) - len(scan.SkipSpace(b[end:]))
	if sign < len(b) && b[sign] == '=' && !scan.HasPrefix(b[sign:], "==") && !scan.HasPrefix(b[sign:], "=>") {
		from := start + nameStart(b[start:end])
		if k := s.lookUp(b[from:end]); k != 0 {
			if from > start+1 {
				s.words = append(s.words, span{int32(start), int32(from - 1)})
			}
			if sign > end {
				s.spaced = true
				return k, len(b) - len(scan.SkipSpace(b[sign+1:]))
			}
			return k, sign + 1
		}
	}
	for end < len(b) && b[end] != ' ' && b[end] != '\t' && (end == start || !separators[b[end]]) {
		end++
	}
	s.word(b, span{int32(start), int32(end)})
	return 0, end
}

func isInNumber(b []byte, i int) bool {
	return b[i] == ',' && i > 0 && i+1 < len(b) && scan.IsDigit(b[i-1]) && scan.IsDigit(b[i+1])
}

func (s *splitter) readStamp(b []byte) int {
	open := 0
	if b[0] == '[' {
		open = 1
	}
	if len(b) == open || !scan.IsDigit(b[open]) {
		return 0
	}
	stamp, n := clock.Parse(b[open:])
	if n == 0 {
		return 0
	}
	if s.stamp.Form == clock.None {
		text := b[open : open+n]
		s.stamp, s.zoned = stamp, stamp.Form == clock.Dated && n > 6 && bytes.ContainsAny(text[n-6:], "+-")
	}
	return min(n+2*open, len(b))
}

// word notes a bare word, unless it is the rest of the value before it.
func (s *splitter) word(b []byte, w span) {
	if s.open {
		p := &s.pairs[len(s.pairs)-1]
		value, word := p.Of(b), bytes.TrimRight(w.of(b), ")]:.")
		switch {
		case len(word) == 0:
		case !scan.IsLetter(value[0]) && scan.ContinuesFigure(value, word):
			p.End = w.start + int32(len(word))
			return
		case scan.IsLetter(value[0]) && w.start == p.End+1 && (scan.IsLetter(word[0]) || scan.IsDigit(word[0])) &&
			len(word) == len(w.of(b)) && !vocab.IsTag(word) && !s.isQuantity(word) && !scan.IsFigure(word) || scan.IsLetter(value[0]) && isPartOfName(word):
			p.End = w.end
			s.joined++
			return
		}
	}
	s.open = false
	s.words = append(s.words, w)
}

// isPartOfName reports whether a number can belong to a name, as in "RTX 3090" and "Llama 3.1 8B".
func isPartOfName(word []byte) bool {
	_, n := scan.Float(word)
	return n > 0 && scan.IsDigit(word[0]) && (n == len(word) || n == len(word)-1 && word[n]|0x20 == 'b')
}

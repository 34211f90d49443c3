package keyvalue

import (
	"bytes"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/vocab"
)

const longestKey = 80

// A key is a name before an equals sign. Lines repeat their neighbours' order, so each key
// remembers the last two that followed it, and most are matched without a look-up.
type key struct {
	name       string
	prefix     string    // the name and its equals sign
	head, mask [2]uint64 // the prefix as two words, if it fits
	next       [2]int32
	known      bool // to the vocabulary
	subject    bool // it names prefill or decode, and no quantity
	statistic  bool // it is only "mean" or the like
	generic    bool // the word before it may be a part of it, as in "load time=3s"
}

// nameStart returns where the name begins in a word such as "(backend" or "Config(size".
func nameStart(word []byte) int {
	i := bytes.LastIndexAny(word, "([{:")
	if i < 0 || word[i] != ':' && bytes.ContainsAny(word[i:], ")]}") || bytes.ContainsAny(word, "?&") {
		return 0
	}
	return i + 1
}

func isName(b []byte) bool {
	if len(b) == 0 || len(b) > longestKey || !scan.IsLetter(b[0]) && b[0] != '_' && b[0] != '@' && b[0] < 0x80 {
		return false
	}
	return !bytes.ContainsAny(b, "\"'`?&<>!+*$\\:")
}

// lookUp returns the key of a name, or 0 if it is no name.
func (s *splitter) lookUp(name []byte) int32 {
	if k, ok := s.byName[string(name)]; ok {
		return k
	}
	if !isName(name) {
		return 0
	}
	s.full = len(s.keys) > 2*record.MaxNames
	if s.full {
		return 0
	}
	prefix := string(name) + "="
	k := key{name: prefix[:len(name)], prefix: prefix}
	k.head, k.mask = asWords(prefix)
	k.subject, k.statistic = vocab.IsSubject(k.name), vocab.IsStatistic(k.name)
	k.known, k.generic = vocab.Knows(k.name), len(name) > 1 && vocab.IsGeneric(k.name)
	s.byName[k.name] = int32(len(s.keys))
	s.keys = append(s.keys, k)
	return s.byName[k.name]
}

// widen makes the words before the key at b[start:] a part of it, where they say what it is of.
func (s *splitter) widen(b []byte, k int32, start int) int32 {
	end := start + len(s.keys[k].name)
	n := s.nameLength(b, s.words, start, end)
	if n == 0 || n == 1 && s.words[0].start == 0 && len(s.words) == 1 && vocab.IsPhaseTag(s.words[0].of(b)) {
		return k
	}
	wide := s.lookUp(b[s.words[len(s.words)-n].start:end])
	if wide == 0 {
		return k
	}
	s.words = s.words[:len(s.words)-n]
	return wide
}

// nameLength returns how many of the last words, which lead up to b[next:], make the name of a
// quantity together with what follows them as far as end.
func (s *splitter) nameLength(b []byte, words []span, next, end int) int {
	const mostWords = 5
	found := 0
	for n := 1; n <= min(len(words), mostWords); n++ {
		w := words[len(words)-n]
		if int(w.end) != next-1 && int(w.end) != next || b[w.end-1] == ':' && n > 1 || !scan.IsLetter(b[w.start]) || vocab.IsRunWord(w.of(b)) {
			break
		}
		next = int(w.start)
		if s.isQuantity(b[next:end]) {
			found = n
		}
	}
	return found
}

func (s *splitter) isQuantity(phrase []byte) bool {
	is, ok := s.quantities[string(phrase)]
	if !ok {
		if len(s.quantities) == record.MaxNames {
			clear(s.quantities)
		}
		is = vocab.IsQuantity(string(phrase))
		s.quantities[string(phrase)] = is
	}
	return is
}

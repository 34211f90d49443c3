package keyvalue

import (
	"bytes"
	"sort"

	"tokscope/internal/model/scan"
	"tokscope/parse/internal/vocab"
)

// bareWords gives the row what the words between its pairs say: a level, a run's number, figures
// such as "512 tokens" and "TTFT: 118 ms", and a label made of the rest.
func (r *reader) bareWords(b []byte) (hasLevel bool) {
	for i := 0; i < len(r.words); i++ {
		w := trimmed(b, r.words[i])
		switch word := w.of(b); {
		case len(word) == 0:
			continue
		case scan.IsDigit(word[0]):
			if used := r.number(b, w, r.words[i+1:]); used >= 0 {
				i += used
				continue
			}
		case !hasLevel && len(word) > 3 && r.figures == 0 && (len(r.pairs) == 0 || w.start < r.pairs[0].Start):
			level, rest := levelIn(word, i)
			if level == scan.NoLevel {
				break
			}
			r.in.SetLevel(level)
			hasLevel = true
			if i >= 2 {
				r.loose = r.loose[:0] // the logger's name
			}
			w.start = w.end - int32(rest)
			if rest == 0 {
				continue
			}
		}
		if len(r.loose) == 0 && isLocation(w.of(b)) {
			continue
		}
		r.loose = append(r.loose, span{w.start, r.words[i].end})
	}
	for i, w := range r.loose {
		if i > 0 {
			r.label = append(r.label, ' ')
		}
		r.label = append(r.label, trimmed(b, w).of(b)...)
	}
	r.in.Words(r.label)
	return hasLevel
}

// levelIn returns the level that the ith word of a line names, and the length of any word of the
// message that it runs into, as "INFO:bench:median" does.
func levelIn(word []byte, i int) (level scan.Level, rest int) {
	const mostBefore = 6
	name, after, joined := bytes.Cut(word, []byte(":"))
	if capitals := len(name) > 0 && name[len(name)-1] <= 'Z'; i >= mostBefore || !capitals && (i >= 2 || joined) {
		return scan.NoLevel, 0
	}
	if bytes.EqualFold(name, []byte("success")) && (i > 0 || name[1] > 'Z') {
		return scan.NoLevel, 0 // a run's outcome
	}
	return scan.LevelNamed(name), len(after) - 1 - bytes.LastIndexByte(after, ':')
}

// isLocation reports whether a word is a place in a program, such as "bench:run:88" or "bench.py:12".
func isLocation(word []byte) bool {
	if len(word) == 0 || !scan.IsDigit(word[len(word)-1]) {
		return false
	}
	stem := bytes.TrimRight(word, "0123456789")
	return bytes.HasSuffix(stem, []byte(":")) && (bytes.Count(stem, []byte(":")) > 1 || bytes.Contains(stem, []byte(".py")))
}

var marks = [256]bool{'(': true, ')': true, '[': true, ']': true, ':': true, '=': true, '-': true, '>': true, '*': true, '#': true, '@': true, '.': true}

// trimmed drops the punctuation around a word. Nothing is left of an arrow, a rule or an emoji.
func trimmed(b []byte, w span) span {
	for w.start < w.end && marks[b[w.start]] && (b[w.start] != '-' || w.start+1 == w.end || !scan.IsDigit(b[w.start+1])) {
		w.start++
	}
	for w.start < w.end && marks[b[w.end-1]] {
		w.end--
	}
	const symbols, emoji = 0xE2, 0xF0 // their first bytes in UTF-8
	if w.start < w.end && w.end-w.start <= 6 && (b[w.start] == symbols || b[w.start] == emoji) {
		w.end = w.start
	}
	return w
}

// number reads the word w, which begins with a digit, as a run's number or as a figure with a name
// beside it. It returns how many of the following words that took, or -1 if it is neither.
func (r *reader) number(b []byte, w span, following []span) int {
	n := len(r.loose)
	afterWord := n > 0 && isGap(b[r.loose[n-1].end:w.start])
	if isCounter(w.of(b)) {
		named := afterWord && vocab.IsRunWord(r.loose[n-1].of(b))
		if named {
			r.loose = r.loose[:n-1]
		}
		if named || bytes.IndexByte(w.of(b), '/') > 0 && !afterWord || w.start > 0 && (b[w.start-1] == '#' || b[w.start-1] == '[') {
			r.runNumber(w.of(b))
			return 0
		}
	}
	figure, used := w, 0
	const longest = len([...]string{"ms", "±", "4", "ms"})
	for ; used < min(len(following), longest) && following[used].start == figure.end+1; used++ {
		next := trimmed(b, following[used])
		if next.start == next.end || !scan.ContinuesFigure(figure.of(b), next.of(b)) {
			break
		}
		figure.end = next.end
	}
	if !scan.IsFigure(figure.of(b)) {
		return -1
	}
	name, after := r.nameFor(b, figure, following[used:], afterWord)
	k := r.lookUp(name)
	if k == 0 {
		return -1
	}
	r.in.Cell(r.column(k), figure.of(b))
	r.figures, r.subjectEnd = r.figures+1, figure.end
	r.speedOfTokens = r.speedOfTokens || vocab.IsTokenRate(bytes.TrimLeft(figure.of(b), inFigure))
	return used + after
}

// inFigure has the characters that come before a figure's unit.
const inFigure = "0123456789.,± "

func hasWordIn(name []byte) bool {
	return string(name) == "in" || bytes.HasSuffix(name, []byte(" in"))
}

func isGap(b []byte) bool { return len(bytes.TrimLeft(b, " #")) == 0 }

// nameFor finds a figure's name before it, after it or in its unit, and returns it with the number
// of following words that it took.
func (r *reader) nameFor(b []byte, figure span, following []span, afterWord bool) ([]byte, int) {
	unit := bytes.TrimLeft(figure.of(b), inFigure)
	if afterWord {
		last := r.loose[len(r.loose)-1]
		end := trimmed(b, last).end
		n := r.nameLength(b, r.loose, int(last.end), int(end))
		switch {
		case bytes.EqualFold(last.of(b), []byte("in")): // "128 tokens in 2.8 s"
			r.loose = r.loose[:len(r.loose)-1]
			return r.withSubject(b, last.start, "time"), 0
		case n == 0 && b[last.end-1] == ':' && len(r.loose) > 1 || n == 0 && b[last.end-1] == ':' && r.figures > 0:
			n = 1
		}
		if n > 0 {
			start := r.loose[len(r.loose)-n].start
			r.loose = r.loose[:len(r.loose)-n]
			r.subject = b[start:end]
			return r.subject, 0
		}
	}
	// "512 prompt tokens", "939 tok/s prefill", "3 runs"; but in "9 tok/s TTFT 1 s" it names the next.
	for n := min(len(following), 3); n > 0; n-- {
		last := following[n-1]
		name := b[following[0].start:max(following[0].start, trimmed(b, last).end)]
		namesNext := b[last.end-1] == ':' && !bytes.HasSuffix(last.of(b), []byte("):")) || len(unit) > 0 && n < len(following) && following[n].start == last.end+1 && scan.IsDigit(b[following[n].start])
		if following[0].start == figure.end+1 && !namesNext && !bytes.ContainsAny(name, ",;|(0123456789") && !hasWordIn(name) && r.isQuantity(name) {
			return name, n
		}
	}
	if len(unit) == 0 {
		return nil, 0
	}
	if !afterWord && (string(unit) == "s" || string(unit) == "sec") {
		return r.withSubject(b, figure.start, "time"), 0
	}
	return r.withSubject(b, figure.start, string(unit)), 0
}

// withSubject names a figure at b[start:] after the phase that its clause began with, as the speed
// in "decode 128 tokens (40 tok/s)" is.
func (r *reader) withSubject(b []byte, start int32, quantity string) []byte {
	const longestGap = len(" -> ")
	follows := func(end int32) bool {
		return end <= start && int(start-end) <= longestGap && !bytes.ContainsAny(b[end:start], ",;|")
	}
	if i := sort.Search(len(r.pairs), func(i int) bool { return r.pairs[i].End > start }); i > 0 && follows(r.pairs[i-1].End) {
		r.name = append(r.name[:0], r.keys[r.pairs[i-1].Column].name...)
		r.subject = r.name
	} else if !follows(r.subjectEnd) {
		r.subject = nil
	}
	r.name = r.name[:0]
	if r.isSubject(r.subject) {
		r.name = append(append(r.name, r.subject...), ' ')
	}
	r.name = append(r.name, quantity...)
	return r.name
}

func (r *reader) isSubject(name []byte) bool {
	k := r.byName[string(name)]
	return k != 0 && r.keys[k].subject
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
	r.numbered = true
	r.in.Number(r.column(r.lookUp([]byte("run"))), float64(n))
}

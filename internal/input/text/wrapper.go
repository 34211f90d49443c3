package text

import (
	"bytes"
	"slices"
	"strings"
)

// A wrapper is a program that runs an engine and puts something of its own before each line, such as "[worker-0] ".
// Its prefix can look like anything, an engine's own header included. So it is known by its shape, in which each
// word is a w, and is peeled only if more figures are read without it.

const (
	longestWrapper = 120
	mostWrappers   = 4 // shapes that are tried
	// wrapperShare of the lines that have an engine's signature, or else of all, must have the prefix.
	wrapperShare = 0.6
	// Where engines know this share of many lines as they are, trying prefixes is not worth its time.
	knownShare = 0.9
)

// nextShape returns the shape of what begins at b[i], and where that ends.
func nextShape(b []byte, i int) (shape byte, end int) {
	switch c := b[i]; {
	case isLetter(c) || isDigit(c):
		for i < len(b) && (isLetter(b[i]) || isDigit(b[i]) || strings.IndexByte("_./-", b[i]) >= 0) {
			i++
		}
		return 'w', i
	case c == ' ':
		return ' ', len(b) - len(bytes.TrimLeft(b[i:], " "))
	}
	return b[i], i + 1
}

// wrapperLen returns the length of a prefix of that shape in b, with one space after it, or 0.
func wrapperLen(shape string, b []byte) int {
	i := 0
	for k := range len(shape) {
		if i == len(b) {
			return 0
		}
		var next byte
		next, i = nextShape(b, i)
		if next != shape[k] {
			return 0
		}
	}
	return max(i, throughSpace(b, i))
}

// guessWrappers returns the shapes of the prefixes that most lines share, the shortest first.
func guessWrappers(lines []Line) []string {
	marked := slices.ContainsFunc(lines, func(l Line) bool { return l.Marks != 0 })
	counts, total := map[string]int{}, 0
	for i := range lines {
		b := lines[i].Text
		if len(b) == 0 || marked && lines[i].Marks == 0 {
			continue
		}
		total++
		var shape []byte
		for at := 0; at < min(len(b), longestWrapper) && b[0] != '|' && strings.IndexByte(`{="`, b[at]) < 0; {
			var next byte
			next, at = nextShape(b, at)
			shape = append(shape, next)
			if len(shape) > 1 && strings.IndexByte("]:|->", next) >= 0 && (at == len(b) || !isDigit(b[at]) || next == ']') {
				counts[string(shape)]++
			}
		}
	}
	var shapes []string
	for shape, n := range counts {
		if float64(n) >= wrapperShare*float64(total) {
			shapes = append(shapes, shape)
		}
	}
	slices.Sort(shapes) // most lines have each, so one begins with another
	return shapes[:min(len(shapes), mostWrappers)]
}

// learnWrapper sets s.wrapper to the prefix without which most is read, if there is one.
func (s *splitter) learnWrapper(head *batch, try func() Trial) {
	s.split(head)
	shapes := guessWrappers(head.lines)
	if len(shapes) == 0 {
		return
	}
	unpeeled := try()
	if unpeeled.Lines > shortLog && float64(unpeeled.EngineLines) >= knownShare*float64(unpeeled.Lines) {
		return
	}
	best, most := "", unpeeled.Figures
	for _, shape := range shapes {
		s.wrapper = shape
		// Without its own header an engine knows no more lines, but may count those twice that only repeat others.
		peeled := try()
		if peeled.Figures > most && (peeled.EngineLines > unpeeled.EngineLines || unpeeled.EngineLines == 0 || peeled.Records == unpeeled.Records) {
			best, most = shape, peeled.Figures
		}
	}
	s.wrapper = best
}

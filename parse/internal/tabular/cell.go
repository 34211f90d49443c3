package tabular

import (
	"bytes"

	"tokscope/internal/model/scan"
	"tokscope/parse/internal/vocab"
)

// A row is cells. They point into a line or into a splitter's scratch space.
type row = [][]byte

// A shape is what a cell looks like.
type shape uint8

const (
	blank shape = iota
	word
	number // with any unit or spread
	moment // a date or a time
)

const longestUnit = 14

func shapeOf(c []byte) shape {
	if len(c) > 1 && (c[0] == '~' || c[0] == '$') {
		c = c[1:]
	}
	digits := scan.NumeralLen(c)
	if digits == 0 {
		if scan.IsBlank(c) {
			return blank
		}
		return word
	}
	rest := c[digits:]
	switch {
	case len(rest) == 0:
		return number
	case len(rest) == 1 && rest[0]|0x20 == 'b':
		return word // 7B names a model
	case len(rest) > 3 && (rest[0] == '-' || rest[0] == '/' || rest[0] == ':') && isMoment(c):
		return moment
	}
	rest = scan.SkipSpace(rest)
	if len(rest) > 1 && !scan.IsLetter(rest[0]) && isRange(c) {
		return number
	}
	for i, b := range rest {
		if b == '(' || scan.StartsSpread(rest[i:]) {
			return number
		}
		if i == longestUnit || scan.IsDigit(b) || b == '=' || b == ':' || b == ',' {
			return word
		}
	}
	if bytes.Count(rest, []byte(" ")) > 0 {
		return word
	}
	return number
}

func isRange(c []byte) bool {
	var notation scan.Notation
	f, ok := notation.Figure(c, false)
	return ok && f.Form == scan.Range
}

// isMoment reports whether c is digits in three or more parts, as dates and times are.
func isMoment(c []byte) bool {
	parts, letters := 1, 0
	for _, b := range c {
		switch {
		case b == '-' || b == '/' || b == ':':
			parts++
		case scan.IsLetter(b):
			letters++
		}
	}
	return parts >= 3 && letters <= len("JanPM") && len(c) <= 40
}

// unmark drops Markdown's emphasis and a link's address, and the quotes that a console puts around a cell.
func unmark(c []byte) []byte {
	for len(c) > 2 && c[0] == c[len(c)-1] && (c[0] == '*' || c[0] == '`' || c[0] == '\'') {
		c = c[1 : len(c)-1]
	}
	if scan.HasPrefix(c, "[") && c[len(c)-1] == ')' {
		if label, address, isLink := bytes.Cut(c[1:], []byte("](")); isLink && bytes.IndexByte(address, ' ') < 0 {
			return label
		}
	}
	if scan.HasPrefix(c, "**") {
		return bytes.ReplaceAll(c, []byte("**"), nil)
	}
	return c
}

// filled counts the cells that are not empty.
func filled(cells row) int {
	n := 0
	for _, c := range cells {
		if len(c) > 0 {
			n++
		}
	}
	return n
}

func countShape(cells row, s shape) int {
	n := 0
	for _, c := range cells {
		if shapeOf(c) == s {
			n++
		}
	}
	return n
}

// areNames reports whether cells could head a table, with no rule under them to say that they do.
func areNames(cells row) bool {
	const longestName, mostWords = 64, 8
	named := 0
	for _, c := range cells {
		switch {
		case len(c) == 0:
			continue
		case len(c) > longestName, bytes.Count(c, []byte(" ")) >= mostWords, c[0] == '{', c[0] == '"',
			c[len(c)-1] == '{', c[len(c)-1] == ';', hasClock(c), bytes.Contains(c, []byte(": ")), isPair(c),
			bytes.IndexByte(c, '|') >= 0, bytes.Count(c, []byte("[")) != bytes.Count(c, []byte("]")), string(c) == "INFO", string(c) == "DEBUG":
			return false
		}
		if s := shapeOf(c); s == moment || s == number && scan.NumeralLen(c) == len(c) {
			return false
		}
		named++
	}
	return named >= 2 && named*2 >= len(cells)
}

// hasClock reports whether c holds a time of day, as the first words of a log's line do.
func hasClock(c []byte) bool {
	i := bytes.IndexByte(c, ':')
	return i > 0 && i+4 < len(c) && c[i+3] == ':' && scan.IsDigit(c[i-1]) && scan.IsDigit(c[i+1]) && scan.IsDigit(c[i+4])
}

// isPair reports whether c holds name=value outside brackets: "tok/s (n=3)" is a name.
func isPair(c []byte) bool {
	i := bytes.IndexAny(c, "=(")
	return i >= 0 && c[i] == '='
}

// areKnownNames reports whether cells are a header although some are numbers or hold a colon, as in
// "model,512,decode_tps" and "time: s": the vocabulary knows at least two of them, and a third of all.
func areKnownNames(cells row) bool {
	const mostCells = 100 // that are looked at
	cells = cells[:min(len(cells), mostCells)]
	var usual row
	for _, c := range cells {
		_, n := scan.Int(c)
		if isLabelled := bytes.Contains(c, []byte(": ")) && !scan.IsDigit(c[len(c)-1]) && bytes.Count(c, []byte(" ")) < 3; n < len(c) && !isLabelled {
			usual = append(usual, c)
		}
	}
	if len(usual) == len(cells) || !areNames(usual) {
		return false
	}
	known := 0
	for _, c := range usual {
		if vocab.Knows(string(c)) {
			known++
		}
	}
	return known >= 2 && known*3 >= len(usual)
}

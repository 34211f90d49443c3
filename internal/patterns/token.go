package patterns

// A token is a word of a message, or a run of values with only punctuation between them.
type token struct {
	from, to int32
	hash     uint64 // of a literal's text; else wildcard
}

// A kind is what a word looks like.
type kind uint8

const (
	literal kind = iota
	value        // a number, an address, a path, a date
	label        // a name or a unit: taken for a value, but shown if it is the same in every line
)

// A phrase is a message cut into tokens.
type phrase struct {
	tokens []token
	labels []token // with the hashes of their text
}

const (
	// mostTokens is how much of a long line decides its pattern.
	mostTokens = 64
	// A longer label with a digit in it is an id, which tells the reader nothing.
	longestName = 32

	wildcard  uint64 = 1 // stands in a shape for any value
	hashStart uint64 = 0xCBF29CE484222325
	hashPrime uint64 = 0x100000001B3
)

// What a byte says about its word. Bytes with none of these part words.
const (
	hasLower = 1 << iota
	hasUpper
	hasDigit
	hasDot
	hasSlash
	hasAt
	hasJoiner
)

var traits = func() (t [256]uint8) {
	for c := range t {
		switch {
		case c >= 'a' && c <= 'z' || c >= 0x80:
			t[c] = hasLower
		case c >= 'A' && c <= 'Z':
			t[c] = hasUpper
		case c >= '0' && c <= '9':
			t[c] = hasDigit
		}
	}
	t['*'] = hasUpper // as a hidden or overflowing value is printed
	t['.'], t['/'], t['\\'], t['@'] = hasDot, hasSlash, hasSlash, hasAt
	t['-'], t['_'], t['~'], t['%'], t['+'], t['$'] = hasJoiner, hasJoiner, hasJoiner, hasJoiner, hasJoiner, hasJoiner
	return t
}()

const alphanumeric = hasLower | hasUpper | hasDigit

// nextWord finds the first word of b from i on. It has a letter or a digit, and no dot at its end.
// At the end of b, seen is 0.
func nextWord(b []byte, i int) (from, to int, seen uint8, hash uint64) {
	for i < len(b) {
		for i < len(b) && traits[b[i]] == 0 {
			i++
		}
		from, seen, hash = i, 0, hashStart
		for {
			for ; i < len(b) && traits[b[i]]&^hasDot != 0; i++ {
				seen, hash = seen|traits[b[i]], (hash^uint64(b[i]))*hashPrime
			}
			if i == len(b) || b[i] != '.' || seen&alphanumeric != 0 && (i+1 == len(b) || traits[b[i+1]]&^hasDot == 0) {
				break
			}
			seen, hash, i = seen|hasDot, (hash^'.')*hashPrime, i+1
		}
		if seen&hasSlash != 0 && i < len(b) && b[i] == '?' { // a query is part of its address
			for i < len(b) && b[i] != ' ' && b[i] != '"' {
				i++
			}
			seen |= hasAt
		}
		if seen&(alphanumeric|hasSlash) != 0 {
			return from, i, seen, hash
		}
	}
	return i, i, 0, 0
}

// read cuts b into tokens, and returns a hash of their shape.
func (p *phrase) read(b []byte) uint64 {
	p.tokens, p.labels = p.tokens[:0], p.labels[:0]
	shape, before := hashStart, uint64(0)
	for i := 0; len(p.tokens) < mostTokens; {
		from, to, seen, hash := nextWord(b, i)
		if seen == 0 {
			break
		}
		k := literal
		if seen != hasLower || to-from >= 8 || from > 1 && (b[from-1] == ':' || traits[b[from-2]] == hasDigit) || to < len(b) && b[to] == ':' {
			k = classify(b, from, to, seen)
		}
		if k == literal && (before == userWord || before == capitalUserWord) && from == i+1 && b[i] == ' ' {
			k = label
		}
		if k == label && len(p.labels) < mostTokens && (to-from <= longestName || seen&hasDigit == 0) {
			p.labels = append(p.labels, token{int32(from), int32(to), hash})
		}
		if k != literal {
			hash = wildcard
		}
		if hash == wildcard && before == wildcard {
			p.tokens[len(p.tokens)-1].to = int32(to)
		} else {
			p.tokens, shape = append(p.tokens, token{int32(from), int32(to), hash}), mix(shape, hash)
		}
		i, before = to, hash
	}
	return shape
}

// People's names look like any other word, and a log often has too few of them to show variety.
var userWord, capitalUserWord = hashOf("user"), hashOf("User")

func hashOf(word string) uint64 {
	_, _, _, hash := nextWord([]byte(word), 0)
	return hash
}

func mix(h, next uint64) uint64 { return (h ^ next ^ h>>29) * 0x9E3779B97F4A7C15 }

func classify(b []byte, from, to int, seen uint8) kind {
	word := b[from:to]
	named := traits[word[0]]&(hasLower|hasUpper) != 0
	switch {
	case named && to < len(b) && b[to] == '=' && seen&hasSlash == 0:
		return literal
	case seen&hasDigit != 0 && named:
		return label
	case seen&(hasDigit|hasAt) != 0:
		return value
	case seen&hasSlash != 0:
		if !named || seen&hasDot != 0 || len(word) > len("requests/second") {
			return value
		}
	case seen&hasDot != 0:
		if seen&hasUpper == 0 || hasExtension(word) {
			return label // a host or a file
		}
	case from > 1 && traits[b[from-2]] == hasDigit && b[from-1] == ' ' && isUnit(word):
		return label
	case (len(word) == 2 || len(word) == 4) && inAddress(b, from, to):
		return value
	case len(word) >= 8 && isHex(word), string(word) == "localhost":
		return label
	case len(word) == len("Jan") && seen == hasLower|hasUpper && isCalendarWord(word):
		return value
	}
	return literal
}

// inAddress reports whether b[from:to] is a group of a MAC or IPv6 address that happens to have no digit.
func inAddress(b []byte, from, to int) bool {
	if (from == 0 || b[from-1] != ':') && (to+1 >= len(b) || b[to] != ':' || b[to+1] == ' ') {
		return false
	}
	return isHex(b[from:to])
}

// isHex reports whether a word has only the letters a to f.
func isHex(word []byte) bool {
	for _, c := range word {
		if (c|0x20)-'a' >= 6 {
			return false
		}
	}
	return true
}

func hasExtension(word []byte) bool {
	n := len(word)
	return n > 4 && word[n-4] == '.' && traits[word[n-3]]|traits[word[n-2]]|traits[word[n-1]] == hasLower
}

// isUnit knows the units that change with the size of the number before them.
func isUnit(word []byte) bool {
	switch string(word) {
	case "B", "bytes", "KB", "kB", "MB", "GB", "TB", "KiB", "MiB", "GiB", "TiB", "ns", "us", "µs", "ms", "s", "sec", "secs", "min", "mins", "AM", "PM":
		return true
	}
	return false
}

func isCalendarWord(word []byte) bool {
	switch string(word) {
	case "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun":
		return true
	}
	return false
}

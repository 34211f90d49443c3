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

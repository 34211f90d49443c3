package text

import "strings"

// A Search finds a phrase in any letter case, without allocating where the phrase is ASCII.
type Search struct {
	lower string
	ascii bool
}

// NewSearch returns a search for phrase.
func NewSearch(phrase string) Search {
	lower := strings.ToLower(phrase)
	return Search{lower, !strings.ContainsFunc(lower, func(r rune) bool { return r >= 0x80 })}
}

// In reports whether the phrase stands in s.
func (q Search) In(s string) bool {
	if !q.ascii {
		return strings.Contains(strings.ToLower(s), q.lower)
	}
	return containsFolded(s, q.lower)
}

// InBytes is In for bytes.
func (q Search) InBytes(b []byte) bool {
	if !q.ascii {
		return q.In(string(b))
	}
	return containsFolded(b, q.lower)
}

func containsFolded[T string | []byte](s T, lower string) bool {
	if lower == "" {
		return true
	}
	first := lower[0] | 0x20
	for i := 0; i+len(lower) <= len(s); i++ {
		if s[i]|0x20 != first {
			continue
		}
		j := 0
		for j < len(lower) && (s[i+j] == lower[j] || isLetter(s[i+j]) && s[i+j]|0x20 == lower[j]) {
			j++
		}
		if j == len(lower) {
			return true
		}
	}
	return false
}

package redact

import (
	"bytes"
	"slices"
	"strings"
)

// A match is a stretch of a line to hide. The zero match is none.
type match struct {
	from, to int
	kind     kind
}

// values hides the values that their shape, their key or their place gives away.
func (p *pass) values(line []byte) []byte {
	p.out = p.out[:0]
	done := 0
	hide := func(m match) {
		if m.from >= done && m.to > m.from {
			p.out = append(append(p.out, line[done:m.from]...), p.standIn(m.kind, line[m.from:m.to])...)
			done = m.to
		}
	}
	if p.inList {
		done = p.list(line, 0, 0)
	}
	host := journalHost(line)
	for i := done; i < len(line); {
		if n := escapeLen(line, i); n > 0 || !isWordByte(line[i]) {
			i += max(n, 1)
			continue
		}
		end := i
		for end < len(line) && isWordByte(line[end]) {
			end++
		}
		if start, ok := listAfter(line, i, end); ok {
			done = p.list(line, done, start)
		} else if i == host.from && host.to > 0 {
			hide(host)
		} else {
			for _, m := range p.matches(line, i, end) {
				hide(m)
			}
		}
		i = max(end, done)
	}
	return append(p.out, line[done:]...)
}

// matches returns what to hide at or just after the word line[i:end].
func (p *pass) matches(line []byte, i, end int) [2]match {
	if found := accountAt(line, i); found[0].to > 0 {
		return found
	}
	if found := urlAfter(line, i, end); found[1].to > 0 || found[0].to > 0 {
		return found
	}
	for _, find := range [...]func([]byte, int, int) match{addressAt, tokenAt, userAfter, valueAfter, domainAt} {
		if m := find(line, i, end); m.to > 0 {
			return [2]match{m}
		}
	}
	if len(p.names) > 0 && !p.opts.InPlace {
		for _, to := range [...]int{span(line, i, "_.-"), span(line, i, "_-"), end, span(line, i, "")} {
			if k, ok := p.names[string(line[i:to])]; ok {
				return [2]match{{i, to, k}}
			}
		}
	}
	return [2]match{}
}

// userAfter finds the name in /home/NAME and C:\Users\NAME.
func userAfter(line []byte, i, end int) match {
	if i == 0 || !isSlash(line[i-1]) || end == len(line) || !isSlash(line[end]) {
		return match{}
	}
	word, windows := string(line[i:end]), line[end] == '\\' || i > 1 && line[i-2] == ':'
	if word != "home" && word != "Users" && word != "media" && (!windows || !strings.EqualFold(word, "users")) {
		return match{}
	}
	from := end
	for from < len(line) && isSlash(line[from]) {
		from++
	}
	to := span(line, from, "_.-@")
	// A name on Windows may have spaces, and then runs to the next backslash.
	if spaced := span(line, from, "_.- "); windows && spaced < len(line) && isSlash(line[spaced]) && spaced-from < 40 {
		to = spaced
	}
	if name := string(line[from:to]); name == "" || name == "Shared" || name == "Public" {
		return match{}
	}
	return match{from, to, userName}
}

var tokenPrefixes = []string{"sk-", "hf_", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "AKIA", "AIza", "nvapi-", "gsk_", "eyJ"}

// tokenAt finds GPU UUIDs, and keys that a prefix gives away.
func tokenAt(line []byte, i, end int) match {
	const uuidLen = 36
	rest := line[i:]
	if word := string(line[i:end]); word == "GPU" || word == "MIG" {
		if to := span(line, i, "-"); to-end == uuidLen+1 && bytes.Count(line[end:to], []byte("-")) == 5 {
			return match{i, to, gpuID}
		}
	}
	if len(rest) < 16 || !slices.ContainsFunc(tokenPrefixes, func(p string) bool { return string(rest[:len(p)]) == p }) {
		return match{}
	}
	to := span(line, i, "_-.")
	// Names such as hf_config_path have short words; a key has one long one.
	for part := range bytes.FieldsFuncSeq(line[i:to], func(r rune) bool { return r == '_' || r == '-' || r == '.' }) {
		if len(part) >= 16 || len(part) >= 10 && bytes.ContainsAny(part, "0123456789") {
			return match{i, to, secret}
		}
	}
	return match{}
}

// escapeLen returns the length of a colour code or a JSON escape at line[i:], whose letters start no word.
func escapeLen(line []byte, i int) int {
	switch {
	case line[i] == '[':
		n := 1
		for i+n < len(line) && (isDigit(line[i+n]) || line[i+n] == ';') {
			n++
		}
		if n > 1 && i+n < len(line) && line[i+n] == 'm' {
			return n + 1
		}
	case line[i] == '\\' && i+2 < len(line) && line[i+1] == 'n' && !isLower(line[i+2]):
		return 2
	}
	return 0
}

// span returns where the letters, digits and extra characters from line[i] end, less a final full stop.
func span(line []byte, i int, extra string) int {
	from := i
	for i < len(line) && (isLetter(line[i]) || isDigit(line[i]) || line[i] >= 0x80 || strings.IndexByte(extra, line[i]) >= 0) {
		i++
	}
	for i > from && line[i-1] == '.' {
		i--
	}
	return i
}

func isDigit(c byte) bool    { return c-'0' < 10 }
func isLower(c byte) bool    { return c-'a' < 26 }
func isLetter(c byte) bool   { return isLower(c | 0x20) }
func isSlash(c byte) bool    { return c == '/' || c == '\\' }
func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c >= 0x80 }

package redact

import (
	"bytes"
	"slices"
	"strings"
)

var (
	secretKeys = strings.Fields("apikey api_key api_keys key secret password passwd pass token authorization cookie credentials")
	hostKeys   = strings.Fields("host hostname nodename computer computername rhost")
	userKeys   = strings.Fields("user username logname")
	textKeys   = strings.Fields(`prompt prompts content response responses text texts thinking reasoning completion input
		output question answer reply query arguments text_head text_tail preview`)
	nothing = strings.Fields("none null nil true false undefined")
)

// keyIn reports whether key, in snake or camel case, is one of names or ends with one.
func keyIn(key []byte, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		i := len(key) - len(name)
		return i >= 0 && key[i]|0x20 == name[0] && (i == 0 || key[i-1] == '_' || isLower(key[i-1]) && !isLower(key[i])) &&
			bytes.EqualFold(key[i:], []byte(name))
	})
}

// valueStart returns where the value begins after a key that ends at end, in key=, "key": or --key .
func valueStart(line []byte, i, end int) (start int, quotedKey, ok bool) {
	start = end
	for start < len(line) && start < end+2 && strings.IndexByte(`\"'`, line[start]) >= 0 {
		start, quotedKey = start+1, true
	}
	rest := bytes.TrimLeft(line[start:], " ")
	if len(rest) > 0 && (rest[0] == '=' || rest[0] == ':') {
		// "key= next=1" has no value, though "key = value" and "key: value" have.
		if rest[0] == '=' && len(rest) == len(line[start:]) {
			return start + 1, quotedKey, true
		}
		return len(line) - len(bytes.TrimLeft(rest[1:], " ")), quotedKey, true
	}
	if quotedKey || len(rest) == len(line[start:]) {
		return 0, false, false
	}
	word := line[bytes.LastIndexByte(line[:i], ' ')+1 : end]
	return len(line) - len(rest), false, bytes.HasPrefix(word, []byte("--")) || string(line[i:end]) == "Bearer"
}

// valueAfter finds the value of a key, line[i:end], that names something private.
func valueAfter(line []byte, i, end int) match {
	key := line[i:end]
	if !isLetter(key[0]) {
		return match{}
	}
	start, quotedKey, ok := valueStart(line, i, end)
	if !ok || start == len(line) {
		return match{}
	}
	if line[start] == '[' && keyIn(key, secretKeys) { // vLLM prints its keys as a list
		start++
	}
	from, to, quoted := value(line, start)
	v := line[from:to]
	switch {
	case len(v) == 0, quotedKey && !quoted, slices.Contains(nothing, strings.ToLower(string(v[:min(len(v), 10)]))):
	case string(key) == "Bearer", keyIn(key, secretKeys) && isSecret(line, i, end, v):
		return match{from, to, secret}
	case keyIn(key, hostKeys) && isName(v) && isPrivateHost(v) && (quoted || line[start-1] != ' ' || line[end] != ':' || !keyIn(key, hostKeys[:1]) || i == 0):
		return match{from, to, hostName}
	case keyIn(key, userKeys) && isName(v) && isLetter(v[0]):
		return match{from, to, userName}
	case keyIn(key, textKeys) && quoted && !isFigure(v):
		return match{from, to, conversation}
	}
	return match{}
}

// value returns the text of the quoted or bare value at line[start:].
func value(line []byte, start int) (from, to int, quoted bool) {
	for _, quote := range []string{`"`, `\"`, `'`} {
		if bytes.HasPrefix(line[start:], []byte(quote)) {
			from = start + len(quote)
			return from, from + closingQuote(line[from:], quote), true
		}
	}
	to = start
	for to < len(line) && line[to] > ' ' && strings.IndexByte(`,;&"'\)]}[{`, line[to]) < 0 {
		to++
	}
	return start, to, false
}

// closingQuote returns where a string ends. The quote may itself be escaped, for JSON within JSON.
func closingQuote(b []byte, quote string) int {
	slashes := 0
	for i, c := range b {
		if c == quote[len(quote)-1] && slashes%(2*len(quote)) == len(quote)-1 {
			return i - (len(quote) - 1)
		}
		if slashes++; c != '\\' {
			slashes = 0
		}
	}
	return len(b)
}

// isSecret weighs a value under a key such as "token", which in these logs is usually a word piece or a count.
func isSecret(line []byte, i, end int, v []byte) bool {
	key := strings.ToLower(string(line[max(0, i-4):end]))
	switch {
	case string(v) == "Bearer" || string(v) == "Basic" || v[0] == '<' || v[0] == '*':
		return false
	case strings.Contains(key, "api") || strings.Contains(key, "secret") || strings.Contains(key, "passw"):
		return true
	}
	return len(v) >= 12 && !isFigure(v) && bytes.ContainsAny(v, "0123456789") && !bytes.ContainsAny(v, " <")
}

func isName(v []byte) bool { return span(v, 0, "_.-") == len(v) }

// isFigure reports whether v is a number, perhaps with a unit.
func isFigure(v []byte) bool {
	v = bytes.TrimSpace(v)
	unit := bytes.TrimLeft(v, "0123456789.,+- ")
	return len(unit) < len(v) && (len(unit) == 0 || len(unit) <= 8 && bytes.IndexByte(unit, ' ') < 0)
}

// listAfter returns the start of the items, where line[i:end] is the key of a JSON array of
// texts or of token ids, which any tokenizer turns back into text.
func listAfter(line []byte, i, end int) (int, bool) {
	if end == len(line) || line[end] != '"' {
		return 0, false
	}
	key := string(line[i:end])
	if key != "generated_texts" && key != "prompts" && key != "prompt" && key != "context" && !strings.HasSuffix(key, "token_ids") {
		return 0, false
	}
	start, _, ok := valueStart(line, i, end)
	if !ok || start == len(line) || line[start] != '[' {
		return 0, false
	}
	// A few numbers under "context" or "prompt" are the sizes that a harness swept.
	const fewSizes = 12
	items, _, closed := bytes.Cut(line[start+1:], []byte("]"))
	sizes := closed && bytes.IndexByte(items, '"') < 0 && bytes.Count(items, []byte(",")) < fewSizes
	return start + 1, !sizes
}

// list hides the items of an array from line[i], and returns how much of the line is in p.out.
func (p *pass) list(line []byte, done, i int) int {
	for p.inList = true; i < len(line); i++ {
		switch c := line[i]; {
		case c == ']' || c == '{':
			p.inList = false
			p.out = append(p.out, line[done:i]...)
			return i
		case c == '"':
			to := i + 1 + closingQuote(line[i+1:], `"`)
			if to > i+1 {
				p.out, done = append(append(p.out, line[done:i+1]...), p.standIn(conversation, line[i+1:to])...), to
			}
			i = to
		case isDigit(c) && (i == 0 || line[i-1] == ' ' || line[i-1] == ',' || line[i-1] == '['):
			if to := span(line, i, ""); to == len(line) || line[to] == ',' || line[to] == ']' {
				p.out, done, i = append(append(p.out, line[done:i]...), '0'), to, to-1
			}
		}
	}
	p.out = append(p.out, line[done:]...)
	return len(line)
}

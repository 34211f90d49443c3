package redact

import (
	"bytes"
	"slices"
	"strings"
)

// A content is what the values under a key are.
type content uint8

const (
	public      content = iota
	secretValue         // whatever it looks like
	maybeSecret         // "token" and "key" are usually a word piece or a count in these logs
	hosts               // one or a list, each perhaps with a port
	machine             // a host, or just the label of some hardware
	user
	chatText
	maybeChat // a prompt where it is prose, and else a setting
	chatBody  // a structure in which any text may be a prompt
	tokenIDs  // any tokenizer turns these back into text
)

// privateKeys lists the names of private values in JSON, key=value, options and tables alike. A name also
// stands for those that end with it as a word: "prompt" for "system_prompt" and "userPrompt".
var privateKeys = keyTable(map[content]string{
	secretValue: `apikey api_key api_keys secret secret_key password passwd passphrase authorization cookie credentials
		access_key admin_key private_key access_token auth_token api_token refresh_token session_token hf_token hub_token hft
		hordekey adminpassword`,
	maybeSecret: "key token pass auth",
	hosts:       "host hosts hostname host_name nodename node_name computer computername rhost addr no_proxy rpc rpc_servers",
	machine:     "machine",
	user:        "user username user_name logname ruser hordeworkername",
	chatText: `prompt prompts content response responses text texts thinking reasoning completion input output question answer
		reply query arguments text_head text_tail preview user_message system_message input_prefix input_suffix instruction
		instructions string sys stopping_word`,
	maybeChat: "system memory suffix",
	chatBody:  "messages tools tool_calls functions",
	tokenIDs:  "token_ids input_ids output_ids prompt_ids ids context tokens",
})

func keyTable(lists map[content]string) map[string]content {
	table := map[string]content{}
	for c, names := range lists {
		for name := range strings.FieldsSeq(names) {
			table[name] = c
		}
	}
	return table
}

// keyEndings marks the last two letters of each of privateKeys, in either case. They spare most words a look-up.
var keyEndings = func() (ends [32][32]bool) {
	for name := range privateKeys {
		ends[name[len(name)-2]%32][name[len(name)-1]%32] = true
	}
	return ends
}()

func endsLikePrivateKey(key []byte) bool {
	return len(key) > 1 && keyEndings[key[len(key)-2]%32][key[len(key)-1]%32]
}

const longestKey = 64

// contentOf looks a key up, whether it is spelt with underscores, hyphens, dots, spaces or capitals.
func contentOf(key []byte) content {
	if len(key) > longestKey || !endsLikePrivateKey(key) {
		return public
	}
	var buffer [2 * longestKey]byte
	name := buffer[:0]
	for i, c := range key {
		switch {
		case c == '-' || c == '.' || c == ' ':
			c = '_'
		case isLetter(c) && !isLower(c) && i > 0 && isLower(key[i-1]):
			name = append(name, '_')
		}
		if isLetter(c) {
			c |= 0x20
		}
		name = append(name, c)
	}
	for rest, more := name, true; more; _, rest, more = bytes.Cut(rest, []byte("_")) {
		c, listed := privateKeys[string(rest)]
		if listed && c == tokenIDs && len(rest) < len(name) && bytes.IndexByte(rest, '_') < 0 {
			return public // such as gpu_ids and prompt_tokens
		} else if listed {
			return c
		}
	}
	return public
}

// A keyedValue is where a value lies after its key.
type keyedValue struct {
	start     int // at its quote or bracket, if it has one
	from, to  int // its text
	quoted    bool
	quotedKey bool // as in JSON
	assigned  bool // by "=", or as an option's argument, and not by a colon in a sentence
}

// findKeyed finds the value of a private key that ends with the word line[i:end].
func (p *pass) findKeyed(i, end int) int {
	if !endsLikePrivateKey(p.line[i:end]) {
		return 0
	}
	v, ok := p.valueStart(i, end)
	if !ok {
		return 0
	}
	c := contentOf(p.line[p.keyStart(i):end])
	if c == public {
		return 0
	}
	if open := p.line[v.start]; open == '[' || open == '{' {
		return p.openNested(c, v.start)
	}
	v.from, v.to, v.quoted = valueAt(p.line, v.start)
	if v.quotedKey && !v.quoted || !v.quoted && !v.assigned && c != secretValue && c != user && (c != hosts || i > 0) {
		return 0
	}
	if !p.hideValue(c, v.from, v.to) {
		return 0
	}
	if v.quoted && v.to == len(p.line) && c == chatText {
		p.chat.inText = true
	}
	return v.to
}

// hideValue hides a value whose content is c, unless it proves harmless.
func (p *pass) hideValue(c content, from, to int) bool {
	v := p.line[from:to]
	if len(v) == 0 || len(v) <= longestKey && nothing[strings.ToLower(string(v))] {
		return false
	}
	switch {
	case c == secretValue && !authSchemes[string(firstWord(v))] && v[0] != '<' && v[0] != '*', c == maybeSecret && looksSecret(v):
		p.hide(from, to, secret)
	case c == hosts:
		return p.hideHosts(from)
	case c == machine && isName(v) && isPrivateHost(v) && !architectures[string(v)]:
		p.hide(from, to, hostName)
	case c == user && !isDigit(v[0]) && span(v, 0, "_.- ") == len(v):
		p.hideName(from, to, userName)
	case c == chatText && !isFigure(v), c == maybeChat && bytes.Count(v, []byte(" ")) > 2 && !isDigit(v[0]), c == tokenIDs && v[0] == '[':
		p.hide(from, to, conversation)
	default:
		return false
	}
	return true
}

var (
	nothing       = wordSet("none null nil true false undefined n/a - auto on off")
	authSchemes   = wordSet("Bearer Basic Token")
	architectures = wordSet("x86_64 amd64 AMD64 arm64 aarch64")
)

func firstWord(v []byte) []byte {
	word, _, _ := bytes.Cut(v, []byte(" "))
	return word
}

// keyStart returns where a key begins whose last word starts at i: "x-api-key" and "host.name" have several.
func (p *pass) keyStart(i int) int {
	for limit := max(0, i-longestKey/2); i > limit && (isWordByte(p.line[i-1]) || p.line[i-1] == '-' || p.line[i-1] == '.'); {
		i--
	}
	return i
}

// valueStart finds the value after the word line[i:end], in key=, "key": or --key .
func (p *pass) valueStart(i, end int) (v keyedValue, ok bool) {
	next := end
	for next < end+2 && strings.IndexByte(`\"'`, p.at(next)) >= 0 {
		next++
	}
	v.quotedKey = next > end
	v.start = p.skipSpaces(next)
	switch c := p.at(v.start); {
	case c == '=' && v.start == next:
		v.start++ // "key= next=1" has no value, though "key = value" has
		v.assigned = true
	case c == '=' || c == ':':
		v.start = p.skipSpaces(v.start + 1)
	case v.quotedKey || v.start == next || c == '-':
		return v, false
	default:
		start := p.keyStart(i)
		if p.at(start) != '-' || p.at(start+1) != '-' && end-start > len("-hft") {
			return v, false
		}
		v.assigned = true
	}
	return v, v.start < len(p.line)
}

func (p *pass) skipSpaces(i int) int {
	for p.at(i) == ' ' {
		i++
	}
	return i
}

// valueAt returns the text of the quoted or bare value at line[start:].
func valueAt(line []byte, start int) (from, to int, quoted bool) {
	for _, quote := range [...]string{`"`, `\"`, `'`} {
		if hasPrefix(line[start:], quote) {
			from = start + len(quote)
			return from, from + closingQuote(line[from:], quote), true
		}
	}
	to = start
	for to < len(line) && line[to] > ' ' && strings.IndexByte(`,;&"'\)]}[{=`, line[to]) < 0 {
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
		slashes++
		if c != '\\' {
			slashes = 0
		}
	}
	return len(b)
}

func looksSecret(v []byte) bool {
	const shortest = 12
	return len(v) >= shortest && !isFigure(v) && bytes.ContainsAny(v, "0123456789") && !bytes.ContainsAny(v, " <")
}

func isName(v []byte) bool { return span(v, 0, "_.-") == len(v) }

// isFigure reports whether v is a number, perhaps with a unit.
func isFigure(v []byte) bool {
	const longestUnit = 8
	v = bytes.TrimSpace(v)
	unit := bytes.TrimLeft(v, "0123456789.,+- ")
	return len(unit) < len(v) && len(unit) <= longestUnit && bytes.IndexByte(unit, ' ') < 0
}

var keyPrefixes = []string{"sk-", "hf_", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "AKIA", "AIza", "nvapi-", "gsk_", "eyJ"}

// findGPUID finds the UUID of a GPU, or of a part of one.
func (p *pass) findGPUID(i, end int) int {
	const uuidLen = 36
	word, to := string(p.line[i:end]), span(p.line, i, "-")
	if word != "GPU" && word != "MIG" || to-end != uuidLen+1 || bytes.Count(p.line[end:to], []byte("-")) != 5 {
		return 0
	}
	p.hide(i, to, gpuID)
	return to
}

// findPrefixedKey finds the keys that a prefix gives away.
func (p *pass) findPrefixedKey(i, _ int) int {
	const shortestKey = 16
	rest := p.line[i:]
	if len(rest) < shortestKey || !slices.ContainsFunc(keyPrefixes, func(s string) bool { return rest[1] == s[1] && hasPrefix(rest, s) }) {
		return 0
	}
	// Names such as hf_config_path have short words; a key has one long one.
	for part := range bytes.FieldsFuncSeq(p.line[i:span(p.line, i, "_-.")], func(r rune) bool { return r == '_' || r == '-' || r == '.' }) {
		if len(part) >= shortestKey || len(part) >= 10 && bytes.ContainsAny(part, "0123456789") {
			_, to, _ := valueAt(p.line, i)
			p.hide(i, to, secret)
			return to
		}
	}
	return 0
}

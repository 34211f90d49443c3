package redact

import "bytes"

// A phrase stands before a private value in a sentence.
type phrase struct {
	text string
	kind kind
}

// phrases are listed under their first word.
var phrases = map[string][]phrase{
	"Bearer":    {{"Bearer ", secret}},
	"Basic":     {{"Basic ", secret}},
	"Token":     {{"Token ", secret}},
	"key":       {{"key is: ", secret}, {"keys are: ", secret}},
	"password":  {{"password for invalid user ", userName}, {"password for ", userName}},
	"publickey": {{"publickey for ", userName}},
	"for":       {{"for user ", userName}},
	"invalid":   {{"invalid user ", userName}},
	"Invalid":   {{"Invalid user ", userName}},
	"connect":   {{"connect to [", hostName}},
	"Linux":     {{"Linux ", hostName}},
	"Darwin":    {{"Darwin ", hostName}},
	"u":         {{"u ", secret}},
}

// findAfterPhrase finds the value after a phrase that begins with the word line[i:end].
func (p *pass) findAfterPhrase(i, end int) int {
	for _, ph := range phrases[string(p.line[i:end])] {
		from := i + len(ph.text)
		if !hasPrefix(p.line[i:], ph.text) || from == len(p.line) {
			continue
		}
		from, to, _ := valueAt(p.line, from)
		if to == from || !p.fits(i, end, from, to) {
			return 0
		}
		if ph.kind == secret {
			p.hide(from, to, secret)
		} else {
			p.hideName(from, to, ph.kind)
		}
		return to
	}
	return 0
}

// fits makes the further checks for phrases that also occur in ordinary sentences.
func (p *pass) fits(i, end, from, to int) bool {
	value := p.line[from:to]
	switch string(p.line[i:end]) {
	case "Basic", "Token":
		return bytes.Contains(bytes.ToLower(p.line[max(0, i-len(`Authorization": "`)):i]), []byte("authorization"))
	case "u": // curl -u NAME:PASSWORD
		return p.at(i-1) == '-' && bytes.IndexByte(value, ':') > 0
	case "Linux", "Darwin": // uname -a
		return isDigit(p.at(to+1)) && p.at(span(p.line, to+1, "")) == '.' && i == 0 && isPrivateHost(value)
	case "connect":
		return isPrivateHost(value) && isName(value)
	}
	return true
}

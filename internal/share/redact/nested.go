package redact

import "bytes"

// nestedState follows an array or an object under a private key, which may run over many lines.
type nestedState struct {
	content content
	depth   int
	numbers bool // its numbers are token ids
}

// structureKeys name the texts of a request's body that say nothing of the conversation.
var structureKeys = wordSet("role type model object id created_at finish_reason done_reason stop_type system_fingerprint")

// fewSizes is the count below which the numbers under "context" or "prompt" are the sizes that a harness swept.
const fewSizes = 12

// openNested starts on the array or object at line[start], and returns where to go on.
func (p *pass) openNested(c content, start int) int {
	first := p.at(p.skipSpaces(start + 1))
	if c != chatBody && (p.line[start] == '{' || first == '{') || c == hosts || c == machine || c == user {
		return 0 // its own keys say what it holds
	}
	items, _, closed := bytes.Cut(p.line[start:min(len(p.line), start+longestName)], []byte("]"))
	many := !closed || bytes.Count(items, []byte(",")) >= fewSizes
	namedIDs := bytes.Contains(p.line[max(0, start-len(`ids": `)):start], []byte("ids"))
	p.nested = nestedState{content: c, depth: 1, numbers: (c == tokenIDs || c == chatText) && (many || namedIDs)}
	return p.findNested(start + 1)
}

// findNested hides the items from line[i] to the end of the open structure, and returns that place.
func (p *pass) findNested(i int) int {
	n := &p.nested
	structural := false // the last key was one of structureKeys
	for n.depth > 0 && i < len(p.line) {
		switch c := p.line[i]; {
		case c == '{' && n.content != chatBody:
			n.depth = 0
		case c == '[' || c == '{':
			n.depth++
		case c == ']' || c == '}':
			n.depth--
		case c == '"' || c == '\'' || c == '\\' && p.at(i+1) == '"':
			from, to, _ := valueAt(p.line, i)
			i = min(to+from-i, len(p.line))
			if p.at(p.skipSpaces(i)) == ':' {
				structural = structureKeys[string(p.line[from:to])]
			} else if !structural {
				p.hideItem(from, to)
			}
			continue
		case isDigit(c) && n.numbers:
			to := span(p.line, i, ".")
			if bytes.IndexByte(p.line[i:to], '.') < 0 {
				p.hide(i, to, tokenID)
			}
			i = to
			continue
		}
		i++
	}
	return i
}

func (p *pass) hideItem(from, to int) {
	if c := p.nested.content; c == secretValue || c == maybeSecret {
		p.hideValue(c, from, to)
	} else if c != maybeChat {
		p.hideValue(chatText, from, to)
	}
}

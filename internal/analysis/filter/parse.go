// Package filter selects records by terms that must all hold:
//
//	eng=vz,mlx N>=8192 model~qwen !peak "free text"
//
// The operators are = != < <= > >= and ~ (contains, in any letter case). A bare name asks that the
// field be present. Any other word, and anything quoted, is looked for in the record's line.
// A leading ! negates a term. A name or a value with spaces goes in quotes. The word "and" between
// terms changes nothing, and "or" separates alternatives. docs/records.md is the user's account.
package filter

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Filter is a parsed filter. The empty one keeps everything.
type Filter struct {
	text         string
	alternatives [][]term // a record passes if all the terms of one hold
}

type term struct {
	name   string
	op     string // "" for a bare word or free text
	values []string
	quoted bool
	not    bool

	text           string // as typed
	offset, length int    // of the name
	valueOffset    int
}

// An Error points at a mistake in a filter.
type Error struct {
	Filter         string
	Offset, Length int // in bytes
	Message        string
}

// Error returns the message, then the filter with a caret under the mistake.
func (e *Error) Error() string {
	pad := strings.Repeat(" ", utf8.RuneCountInString(e.Filter[:e.Offset]))
	carets := strings.Repeat("^", max(1, utf8.RuneCountInString(e.Filter[e.Offset:e.Offset+e.Length])))
	return fmt.Sprintf("%s\n  %s\n  %s%s", e.Message, e.Filter, pad, carets)
}

const (
	operatorChars = "=!<>~"
	spaces        = " \t\r\n"
)

var operators = []string{"!=", "<=", ">=", "==", "=", "<", ">", "~"}

// Parse reads a filter. Its error is an *Error.
func Parse(s string) (*Filter, error) {
	p := parser{s: s}
	f := &Filter{text: s}
	var terms []term
	var previous term
	for p.skipSpace(); p.i < len(s); p.skipSpace() {
		start := p.i
		t, err := p.term()
		if err != nil {
			return nil, err
		}
		t.text = s[start:p.i]
		switch {
		case !t.isConjunction():
			terms = append(terms, t)
		case len(terms) == 0 || previous.isConjunction() || strings.Trim(s[p.i:], spaces) == "":
			return nil, p.fail(start, "%s needs a term on each side. To look for the word itself, put it in quotes.", t.text)
		case strings.EqualFold(t.text, "or"):
			f.alternatives, terms = append(f.alternatives, terms), nil
		}
		previous = t
	}
	f.alternatives = append(f.alternatives, terms)
	return f, nil
}

func (t term) isConjunction() bool {
	return strings.EqualFold(t.text, "and") || strings.EqualFold(t.text, "or")
}

type parser struct {
	s string
	i int
}

func (p *parser) skipSpace() { p.i = len(p.s) - len(strings.TrimLeft(p.s[p.i:], spaces)) }

func (p *parser) at(chars string) bool {
	return p.i < len(p.s) && strings.IndexByte(chars, p.s[p.i]) >= 0
}

func (p *parser) fail(from int, format string, args ...any) error {
	return &Error{p.s, from, p.i - from, fmt.Sprintf(format, args...)}
}

func (p *parser) term() (t term, err error) {
	start := p.i
	t.not = p.at("!")
	if t.not {
		p.i++
	}
	t.offset, t.quoted = p.i, p.at(`"`)
	t.name, err = p.word(operatorChars)
	if err != nil {
		return t, err
	}
	t.length = p.i - t.offset
	if t.name == "" {
		p.i = min(p.i+1, len(p.s))
		return t, p.fail(start, "A field name or some text is missing here.")
	}
	afterName := p.i
	p.skipSpace()
	opStart := p.i
	for _, op := range operators {
		if strings.HasPrefix(p.s[p.i:], op) {
			t.op, p.i = strings.Replace(op, "==", "=", 1), p.i+len(op)
			break
		}
	}
	switch {
	case t.op == "":
		p.i = afterName
		return t, nil
	case p.at("=<>~"):
		p.i++
		return t, p.fail(opStart, "%s is no operator. Use = != < <= > >= or ~.", p.s[opStart:p.i])
	}
	return t, p.values(&t, opStart)
}

func (p *parser) values(t *term, opStart int) error {
	p.skipSpace()
	t.valueOffset = p.i
	for {
		v, err := p.word(",")
		if err != nil {
			return err
		}
		if v == "" {
			return p.fail(opStart, "A value is missing after %s.", strings.TrimSpace(p.s[t.offset:p.i]))
		}
		t.values = append(t.values, v)
		if !p.at(",") {
			break
		}
		p.i++
	}
	if len(t.values) > 1 && (t.op[0] == '<' || t.op[0] == '>') {
		return p.fail(t.valueOffset, "%s takes one value, written without commas.", t.op)
	}
	return nil
}

// word reads quoted text, or up to a space or one of the stop characters.
func (p *parser) word(stop string) (string, error) {
	start := p.i
	if !p.at(`"`) {
		for p.i < len(p.s) && !p.at(spaces) && !p.at(stop) {
			p.i++
		}
		return p.s[start:p.i], nil
	}
	var word strings.Builder
	for p.i++; p.i < len(p.s); p.i++ {
		if p.at(`"`) {
			p.i++
			return word.String(), nil
		}
		if rest := p.s[p.i:]; strings.HasPrefix(rest, `\"`) || strings.HasPrefix(rest, `\\`) {
			p.i++
		}
		word.WriteByte(p.s[p.i])
	}
	return "", p.fail(start, "This quote is never closed.")
}

// Term writes one term, with quotes where they are needed.
func Term(name, op, value string) string { return quote(name) + op + quote(value) }

func quote(s string) string {
	if s != "" && !strings.ContainsAny(s, spaces+operatorChars+`,"`) {
		return s
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(s) + `"`
}

// Names reports whether some term is about the named field.
func (f *Filter) Names(name string) bool {
	for _, t := range slices.Concat(f.alternatives...) {
		if t.name == name && (t.op != "" || !t.quoted) {
			return true
		}
	}
	return false
}

package record

import (
	"fmt"
	"unicode"
	"unicode/utf8"
)

// An Encoder writes records as JSON objects.
type Encoder struct {
	table  *Table
	fields []Field
}

// Append appends r to b as one object, with no newline.
func (e *Encoder) Append(b []byte, r Row) []byte {
	if e.table != r.t {
		e.table, e.fields = r.t, r.t.OwnFields()
	}
	separator := byte('{')
	member := func(name string, v Value) {
		b = append(appendString(append(b, separator), name), ':')
		b = v.AppendJSON(b)
		separator = ','
	}
	for _, f := range e.fields {
		if v := r.Printed(f); v.Present() {
			member(f.Name(), v)
		}
	}
	b = append(b, `,"fields":`...)
	separator = '{'
	for name, v := range r.SourceFields() {
		member(name, v)
	}
	if separator == '{' {
		b = append(b, '{')
	}
	return append(b, '}', '}')
}

// AppendJSON appends v to b as a JSON value; an absent one is null.
func (v Value) AppendJSON(b []byte) []byte {
	switch v.typ {
	case Number:
		if v.text != "" {
			return append(b, v.text...)
		}
		return appendNumber(b, v.num)
	case Text:
		return appendString(b, v.text)
	case Bool:
		return append(b, v.text...)
	default:
		return append(b, "null"...)
	}
}

// appendString also escapes the control characters that JSON allows, since output goes to terminals.
func appendString(b []byte, s string) []byte {
	b = append(b, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case unicode.IsControl(r):
			b = fmt.Appendf(b, `\u%04x`, r)
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return append(b, '"')
}

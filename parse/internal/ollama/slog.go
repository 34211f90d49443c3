package ollama

import (
	"bytes"
	"iter"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// An entry is one of the server's own lines.
type entry struct {
	line    *text.Line
	stamp   clock.Stamp
	level   string
	message []byte
	attrs   []byte
	tail    []byte // the message with its attributes
}

// readEntry reads `time=T level=INFO source=x.go:1 msg="..." k=v`, which may have lost its start,
// or the older "x.go:1: INFO ..." after a timestamp.
func readEntry(l *text.Line) (entry, bool) {
	e := entry{line: l, level: record.Info}
	b := scan.SkipSpace(l.Text)
	if !scan.HasAnyPrefix(b, "time=", "level=") && (l.Marks == 0 || !dialect.Has(b, `msg="`)) {
		return readOldEntry(e)
	}
	head, tail, ok := bytes.Cut(b, []byte("msg="))
	if !ok || l.Marks == 0 && !dialect.Has(head, ".go:") {
		return e, false
	}
	for word, rest := dialect.Word(head); len(word) > 0; word, rest = dialect.Word(rest) {
		if at, ok := bytes.CutPrefix(word, []byte("time=")); ok {
			e.stamp, _ = clock.Parse(at)
		} else if level, ok := bytes.CutPrefix(word, []byte("level=")); ok {
			e.level = levelOf(level)
		}
	}
	e.message, e.attrs, _ = token(tail, ' ')
	e.tail = tail
	return e, true
}

func readOldEntry(e entry) (entry, bool) {
	source, rest := dialect.Word(e.line.Text)
	if e.line.Time.Form != clock.Dated || !bytes.HasSuffix(source, []byte(":")) || !dialect.Has(source, ".go:") {
		return e, false
	}
	if word, after := dialect.Word(rest); levelOf(word) != record.Info || string(word) == "INFO" {
		e.level, rest = levelOf(word), after
	}
	e.message, e.tail = rest, rest
	if attrs, ok := scan.Cut(rest, "server config"); ok {
		e.message, e.attrs = rest[:len("server config")], attrs
	}
	return e, true
}

func levelOf(word []byte) string { return max(scan.LevelNamed(word), scan.Info).String() }

// token splits off a quoted text, or what comes before end. It reports whether something closed it.
func token(b []byte, end byte) (value, rest []byte, closed bool) {
	if len(b) == 0 || b[0] != '"' {
		return bytes.Cut(b, []byte{end})
	}
	value, closed = scan.Quoted(b)
	return value, b[min(len(value)+len(`"" `), len(b)):], closed
}

// attribute splits off the first of some attributes. The key is nil at their end, and for a last one that may have been cut.
func (e *entry) attribute(attrs []byte) (key, value, rest []byte) {
	key, rest, _ = token(scan.SkipSpace(attrs), '=')
	value, rest, closed := token(rest, ' ')
	if len(key)+len(value)+len(rest) == 0 || !closed && e.line.Unended {
		return nil, nil, nil
	}
	return key, value, rest
}

func (e *entry) text(key string) []byte {
	for k, v, rest := e.attribute(e.attrs); k != nil; k, v, rest = e.attribute(rest) {
		if string(k) == key {
			return v
		}
	}
	return nil
}

// count returns an attribute's whole number, or 0.
func (e *entry) count(key string) int { return dialect.Whole(dialect.Scalar(e.text(key))) }

// size returns an attribute's bytes, or 0.
func (e *entry) size(key string) float64 {
	v, _ := scan.Size(e.text(key))
	return v
}

// members yields the items of a map or struct as Go prints it: "map[A:1 B:]" or "{A:1 B:[x y]}".
func members(b []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		b = b[bytes.IndexAny(b, "[{")+1:]
		start, depth := 0, 0
		for i, c := range b {
			switch {
			case c == '[':
				depth++
			case depth > 0 && c == ']':
				depth--
			case depth == 0 && (c == ' ' || c == ']' || c == '}'):
				if key, value, ok := bytes.Cut(b[start:i], []byte(":")); ok && !yield(string(key), value) {
					return
				}
				start = i + 1
			}
		}
	}
}

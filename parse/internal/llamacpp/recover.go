package llamacpp

import (
	"bytes"

	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

const (
	// maxWrapper is the longest prefix that a program which passes the output on may put before a line.
	maxWrapper = 160
	// shortestPair is the least that two timing lines take up together.
	shortestPair = 160
)

// unwrap finds one of the family's lines in b behind a prefix that nothing peeled, or the remains of one:
// a logger's level and name, a list's bullet, a backtick. It reports whether it made m that line.
func (m *message) unwrap(b []byte) bool {
	var inner message
	if b[0] == '|' {
		return false
	}
	// Quoted text is a value in someone's own table or object, unless it is a logger's message.
	for i := 1; i < min(len(b), maxWrapper) && b[i-1] != '"'; i++ {
		c := b[i-1]
		// Markup within a sentence quotes a line that is in the log as well.
		endsPrefix := (c == ' ' || c == '\t' || c == ']' || c == ':' || (c == '`' || c == '*') && len(bytes.Trim(b[:i], "-*` ")) == 0) && b[i] != ' '
		// A word before this label is a part of it, perhaps what a cut has left of "prompt".
		inLabel := c == ' ' && i > 1 && scan.IsLetter(b[i-2]) && scan.HasPrefix(b[i:], "eval time")
		if endsPrefix && !inLabel && m.adopt(&inner, b[i:]) {
			return true
		}
	}
	for _, key := range [...]string{`msg="`, `"msg":"`, `"message":"`, `"message": "`, `"log":"`} {
		if _, quoted, ok := bytes.Cut(b, []byte(key)); ok {
			quoted, _, _ = bytes.Cut(quoted, []byte(`"`))
			return m.adopt(&inner, bytes.TrimSuffix(quoted, []byte(`\n`)))
		}
	}
	return false
}

// adopt makes m the message in b, if no other program could have printed that. inner is for its use.
func (m *message) adopt(inner *message, b []byte) bool {
	inner.parse(m.line, b)
	if !inner.clocked && inner.speaker == plain && !inner.isOwn() && !inner.isBareServerLine() {
		return false
	}
	*m = *inner
	return true
}

// isBareServerLine knows the lines of servers and wrappers that name no part of the server.
func (m *message) isBareServerLine() bool {
	if _, rest, ok := cutStage(m.body); ok {
		return parseTiming(rest).tokens != unknown || string(m.function) == "print_timings"
	}
	_, level, _ := cutStructured(m)
	return level != noLevel || m.starts("draft acceptance rate =") || scan.HasPrefix(m.text, "Llama.generate:") || m.isEarlySlotLine()
}

// cutTiming splits lines of a timing block that have lost their newlines, as text does that was
// copied from a web page. It returns the first, and no rest unless another follows.
func cutTiming(b []byte) (first, rest []byte) {
	const label = " time ="
	if afterSign := b[bytes.IndexByte(b, '=')+1:]; bytes.IndexByte(afterSign, '=') < 0 {
		return b, nil
	}
	head, rest, ok := bytes.Cut(b, []byte(label))
	if !ok || dialect.Has(head, `"`) || !dialect.Has(rest, label) {
		return b, nil
	}
	_, rest, ok = cutSeconds(scan.SkipSpace(rest))
	if !ok {
		return b, nil
	}
	if count, ok := scan.Cut(rest, "/"); ok {
		rest = scan.SkipSpace(bytes.TrimLeft(bytes.TrimLeft(count, "0123456789. %"), "tokensru"))
	}
	if scan.HasPrefix(rest, "(") {
		_, rest, _ = bytes.Cut(rest, []byte(")"))
	}
	return b[:len(b)-len(rest)], scan.SkipSpace(rest)
}

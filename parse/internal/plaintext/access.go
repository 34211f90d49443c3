package plaintext

import (
	"bytes"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// An access is one request to a web server. What the line does not tell is nil or -1.
type access struct {
	client, method, path, agent []byte
	status, size                int
	seconds                     float64
	guessedUnit                 bool
}

func (a *access) level() scan.Level {
	if a.status >= 500 {
		return scan.Error
	}
	return scan.Info
}

// readAccess reads a line in the common or combined log format, or one whose message is like
// "GET /path 200 12 ms". The message begins at b[start].
func readAccess(b []byte, start int) (a access, ok bool) {
	at := start
	if methodLen(b[at:]) == 0 {
		quote := bytes.IndexByte(b[at:], '"')
		if at += quote + 1; quote < 0 || methodLen(b[at:]) == 0 {
			return a, false
		}
	}
	a = access{method: b[at : at+methodLen(b[at:])], size: -1, seconds: -1}
	rest := b[at+len(a.method)+1:]
	end := bytes.IndexAny(rest, ` "`)
	if end <= 0 {
		return a, false
	}
	a.path, _, _ = bytes.Cut(rest[:end], []byte("?"))
	if rest = scan.SkipSpace(rest[end:]); scan.HasPrefix(rest, "HTTP/") {
		rest = bytes.TrimLeft(rest[len("HTTP/"):], "0123456789.")
	}
	rest = bytes.TrimLeft(rest, `" ->`)
	rest, _ = scan.Cut(rest, "status:")
	status, n := scan.Int(rest)
	if n != 3 || status < 100 || status > 599 || n < len(rest) && rest[n] != ' ' {
		return a, false
	}
	a.status, a.client = status, clientIn(b[:at])
	a.readTail(rest[n:])
	return a, true
}

// methodLen returns the length of the HTTP method that b begins with, or 0.
func methodLen(b []byte) int {
	for n := 0; n < len(b) && n <= len("OPTIONS"); n++ {
		if b[n] == ' ' {
			switch string(b[:n]) {
			case "GET", "POST", "PUT", "HEAD", "DELETE", "PATCH", "OPTIONS", "CONNECT":
				return n
			}
		}
		if b[n]-'A' >= 26 {
			break
		}
	}
	return 0
}

// clientIn returns the first word of b that is an IP address, without its port.
func clientIn(b []byte) []byte {
	for len(b) > 0 {
		var word []byte
		word, b, _ = bytes.Cut(b, []byte(" "))
		host, _, _ := bytes.Cut(word, []byte(":"))
		if len(host) > 0 && scan.IsDigit(host[0]) && bytes.Count(host, []byte(".")) == 3 && scan.IsDigit(host[len(host)-1]) {
			return host
		}
		if scan.HasPrefix(b, "- ") && bytes.Count(word, []byte(":")) > 1 && word[len(word)-1] != ']' {
			return word
		}
	}
	return nil
}

// readTail reads what follows the status: a size, quoted headers and a duration, bare or labelled.
func (a *access) readTail(b []byte) {
	quoted, bare := 0, 0
	var label []byte
	for b = scan.SkipSpace(b); len(b) > 0; b = scan.SkipSpace(b) {
		var word []byte
		if b[0] == '"' {
			word, b, _ = bytes.Cut(b[1:], []byte(`"`))
			if quoted++; quoted == 2 && string(word) != "-" {
				a.agent = word
			}
			continue
		}
		word, b, _ = bytes.Cut(b, []byte(" "))
		if i := bytes.IndexAny(word, "=:"); i > 0 && scan.IsLetter(word[0]) {
			if label, word = word[:i], word[i+1:]; len(word) == 0 {
				continue
			}
		}
		word = bytes.Trim(word, `"(),`)
		v, n := scan.Float(word)
		whole := bytes.IndexByte(word, '.') < 0
		seconds, hasUnit := duration(word, b)
		switch {
		case hasUnit && a.seconds < 0 && (label == nil || isDurationLabel(label)):
			a.seconds = seconds
		case string(word) == "-" && bare == 0 && a.seconds < 0:
			bare++
		case n == 0 || n < len(word) || v < 0 || hasUnit:
		case label != nil:
			if isDurationLabel(label) && a.seconds < 0 {
				a.seconds = v
			} else if isSizeLabel(label) {
				a.size = int(v)
			}
		case whole && bare == 0 && quoted == 0:
			a.size, bare = int(v), 1
		case !whole && a.seconds < 0:
			a.seconds = v
		case a.seconds < 0 && len(b) == 0 && bare == 1:
			a.seconds, a.guessedUnit = v/1e6, true
		default:
			bare++
		}
		label = nil
	}
}

// duration reads "12ms", or "12" where "ms" is the next word.
func duration(word, after []byte) (float64, bool) {
	if v, n := scan.Duration(word); n > 0 && n == len(word) {
		return v, true
	}
	v, n := scan.Float(word)
	if n == 0 || n < len(word) || !scan.HasPrefix(after, "ms") {
		return 0, false
	}
	return v / 1000, true
}

func isDurationLabel(label []byte) bool {
	switch string(label) {
	case "rt", "time", "request_time", "duration", "took", "elapsed", "latency":
		return true
	}
	return false
}

func isSizeLabel(label []byte) bool {
	switch string(label) {
	case "len", "size", "bytes":
		return true
	}
	return false
}

// accessNames are resolved at the first access line.
type accessNames struct {
	resolved                                           bool
	client, method, path, status, size, seconds, agent record.Name
}

func (r *reader) putAccess(d *record.Draft, a access) {
	n := &r.access
	if name := r.sink.Name; !n.resolved {
		*n = accessNames{true, name("client"), name("method"), name("path"), name("status"), name("size"), name("duration_s"), name("agent")}
	}
	d.PutBytes(n.client, a.client)
	d.PutBytes(n.method, a.method)
	d.PutBytes(n.path, a.path)
	d.PutBytes(n.agent, a.agent)
	d.PutNum(n.status, float64(a.status))
	if a.size >= 0 {
		d.PutNum(n.size, float64(a.size))
	}
	if a.seconds >= 0 {
		d.PutNum(n.seconds, a.seconds)
	}
	if a.guessedUnit {
		r.sink.Problem(d.Line, "The number that ends an access line has no unit. It was read as a duration in microseconds, as Apache writes it.")
	}
}

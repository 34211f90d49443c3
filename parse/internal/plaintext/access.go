package plaintext

import (
	"bytes"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/web"
)

// An access is one line of a web server's log.
type access struct {
	web.Access
	agent       []byte
	guessedUnit bool
}

// readAccess reads a line in the common or combined log format, or one whose message is like
// "GET /path 200 12 ms". The message begins at b[start].
func readAccess(b []byte, start int) (a access, ok bool) {
	if scan.HasPrefix(b, "[GIN] ") {
		return readGin(b)
	}
	at := start
	if web.MethodLen(b[at:]) == 0 {
		quote := bytes.IndexByte(b[at:], '"')
		at += quote + 1
		if quote < 0 || web.MethodLen(b[at:]) == 0 {
			return a, false
		}
	}
	a.Access = web.Access{Method: b[at : at+web.MethodLen(b[at:])], Size: web.Unknown, Seconds: web.Unknown}
	rest := b[at+len(a.Method)+1:]
	end := bytes.IndexAny(rest, ` "`)
	if end <= 0 {
		return a, false
	}
	a.Path = rest[:end]
	rest = scan.SkipSpace(rest[end:])
	if scan.HasPrefix(rest, "HTTP/") {
		rest = bytes.TrimLeft(rest[len("HTTP/"):], "0123456789.")
	}
	rest = bytes.TrimLeft(rest, `" ->`)
	rest, _ = scan.Cut(rest, "status:")
	status, n := scan.Int(rest)
	if n != 3 || scan.LevelOfStatus(status) == scan.NoLevel || n < len(rest) && rest[n] != ' ' {
		return a, false
	}
	a.Status, a.Client = status, clientIn(b[:at])
	a.readTail(rest[n:])
	return a, true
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
			quoted++
			if quoted == 2 && string(word) != "-" {
				a.agent = word
			}
			continue
		}
		word, b, _ = bytes.Cut(b, []byte(" "))
		if i := bytes.IndexAny(word, "=:"); i > 0 && scan.IsLetter(word[0]) {
			label, word = word[:i], word[i+1:]
			if len(word) == 0 {
				continue
			}
		}
		word = bytes.Trim(word, `"(),`)
		v, n := scan.Float(word)
		whole := bytes.IndexByte(word, '.') < 0
		seconds, hasUnit := duration(word, b)
		switch {
		case hasUnit && a.Seconds < 0 && (label == nil || isDurationLabel(label)):
			a.Seconds = seconds
		case string(word) == "-" && bare == 0 && a.Seconds < 0:
			bare++
		case n == 0 || n < len(word) || v < 0 || hasUnit:
		case label != nil:
			if isDurationLabel(label) && a.Seconds < 0 {
				a.Seconds = v
			} else if isSizeLabel(label) {
				a.Size = v
			}
		case whole && bare == 0 && quoted == 0:
			a.Size, bare = v, 1
		case !whole && a.Seconds < 0:
			a.Seconds = v
		case a.Seconds < 0 && len(b) == 0 && bare == 1:
			a.Seconds, a.guessedUnit = v/1e6, true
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

// readGin reads "[GIN] 2025/02/25 - 02:15:20 | 200 | 19.3ms | 192.0.2.1 | POST "/path"".
func readGin(b []byte) (a access, ok bool) {
	cells := bytes.Split(b, []byte("|"))
	if len(cells) != 5 {
		return a, false
	}
	method, path, _ := bytes.Cut(scan.Trim(cells[4]), []byte(" "))
	a.Access = web.Access{Client: scan.Trim(cells[3]), Method: method, Path: bytes.Trim(path, ` "`), Size: web.Unknown, Seconds: web.Unknown}
	a.Status, _ = scan.Int(scan.Trim(cells[1]))
	if seconds, n := scan.Duration(scan.Trim(cells[2])); n > 0 {
		a.Seconds = seconds
	}
	return a, scan.LevelOfStatus(a.Status) != scan.NoLevel
}

func (r *reader) putAccess(d *record.Draft, a access) {
	r.web.Put(r.sink.Builder, d, a.Access)
	if len(a.agent) > 0 {
		if r.agent == 0 {
			r.agent = r.sink.Name("agent")
		}
		d.PutBytes(r.agent, a.agent)
	}
	if a.guessedUnit {
		r.sink.Problem(d.Line, "The number that ends an access line has no unit. It was read as a duration in microseconds, as Apache writes it.")
	}
}

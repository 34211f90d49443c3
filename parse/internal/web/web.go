// Package web gives a request to a web server the same fields, whichever syntax its log has.
package web

import (
	"bytes"
	"slices"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// An Access is one request to a web server. What the log does not tell is empty, or Unknown.
type Access struct {
	Client, Method, Path []byte
	Status               int
	Size, Seconds        float64
}

// Unknown stands for a size or a duration that the log does not give.
const Unknown = -1

// ownNames are those that a request has among the source's fields.
var ownNames = [...]string{"client", "method", "path", "status", "size", "duration_s"}

// The indexes of ownNames.
const (
	clientName = iota
	methodName
	pathName
	statusName
	sizeName
	durationName
)

// A Writer stores the requests of one source.
type Writer struct {
	names    [len(ownNames)]record.Name // 0 until resolved
	resolved bool
	route    []byte
}

// Leave tells w that the source has a value of its own under a name, which must not be replaced.
func (w *Writer) Leave(name string) {
	if i := slices.Index(ownNames[:], name); i >= 0 {
		w.names[i] = record.NoName
	}
}

// Put gives d the fields of a request.
func (w *Writer) Put(b *record.Builder, d *record.Draft, a Access) {
	for i := 0; i < len(w.names) && !w.resolved; i++ {
		if w.names[i] == 0 {
			w.names[i] = b.Name(ownNames[i])
		}
	}
	w.resolved = true
	path, _, _ := bytes.Cut(a.Path, []byte("?"))
	w.route = appendRoute(w.route[:0], path)
	d.SetBytes(record.Route, w.route)
	d.SetBytes(record.Client, Host(a.Client))
	d.Set(record.HTTPStatus, float64(a.Status))
	d.PutBytes(w.names[clientName], Host(a.Client))
	d.PutBytes(w.names[methodName], a.Method)
	d.PutBytes(w.names[pathName], path)
	d.PutNum(w.names[statusName], float64(a.Status))
	if a.Size >= 0 {
		d.PutNum(w.names[sizeName], a.Size)
	}
	if a.Seconds >= 0 {
		d.PutNum(w.names[durationName], a.Seconds)
	}
}

// MethodLen returns the length of the HTTP method that b begins with, before a space, or 0.
func MethodLen(b []byte) int {
	for n := 0; n < len(b) && n <= len("OPTIONS"); n++ {
		if b[n] == ' ' {
			switch string(b[:n]) {
			case "GET", "POST", "PUT", "HEAD", "DELETE", "PATCH", "OPTIONS", "CONNECT", "TRACE":
				return n
			}
		}
		if b[n]-'A' >= 26 {
			break
		}
	}
	return 0
}

// IsPath reports whether b can be what a request asks for.
func IsPath(b []byte) bool {
	return scan.HasPrefix(b, "/") || scan.HasPrefix(b, "http") && bytes.Contains(b, []byte("://"))
}

// Host returns an address without its port. Uvicorn prints one after a bare IPv6 address too, where it shows by having five digits.
func Host(address []byte) []byte {
	const mostInGroup = 4
	if inner, ok := bytes.CutPrefix(address, []byte("[")); ok {
		host, _, _ := bytes.Cut(inner, []byte("]"))
		return host
	}
	colon := bytes.LastIndexByte(address, ':')
	if _, digits := scan.Int(address[colon+1:]); colon >= 0 && (digits > mostInGroup || bytes.IndexByte(address, ':') == colon) {
		return address[:colon]
	}
	return address
}

// appendRoute appends a path without any scheme and host, and with ":id" for each part that is an id.
func appendRoute(out, path []byte) []byte {
	if _, rest, ok := bytes.Cut(path, []byte("://")); ok && !scan.HasPrefix(path, "/") {
		_, rest, _ = bytes.Cut(rest, []byte("/"))
		out, path = append(out, '/'), rest
	}
	for {
		part, rest, more := bytes.Cut(path, []byte("/"))
		stem, extension := part, []byte(nil)
		if dot := bytes.IndexByte(part, '.'); dot > 0 {
			stem, extension = part[:dot], part[dot:]
		}
		if isID(stem) && (len(extension) < 2 || !scan.IsDigit(extension[1])) {
			out = append(append(out, ":id"...), extension...)
		} else {
			out = append(out, part...)
		}
		if !more {
			return out
		}
		out, path = append(out, '/'), rest
	}
}

// isID reports whether a part of a path is a number, a hash, a UUID or a name with a long number in it.
func isID(part []byte) bool {
	const (
		shortestHash   = 8
		shortestRandom = 16 // of any letters
		fewestDigits   = 4  // so that sha256 and oauth2 stay
	)
	digits, others := 0, 0
	for _, c := range part {
		switch {
		case scan.IsDigit(c):
			digits++
		case (c|0x20)-'a' >= 6 && c != '-':
			others++
		}
	}
	return digits > 0 && (digits == len(part) || others == 0 && len(part) >= shortestHash || digits >= fewestDigits ||
		digits > 1 && len(part) >= shortestRandom && !bytes.ContainsAny(part, "-_"))
}

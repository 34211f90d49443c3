package dialect

import (
	"bytes"
	"slices"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// HTTP statuses that say more than that a request failed.
const (
	StatusTooManyRequests = 429
	StatusClientLeft      = 499
	StatusUnavailable     = 503
)

// An Access is what an access line says of a request.
type Access struct {
	Client, Method, Path []byte
	Status               int
}

// ReadAccess reads `192.0.2.1:5000 - "POST /v1/completions HTTP/1.1" 200`, and the same with other words
// between the client and the quote.
func ReadAccess(b []byte) (a Access, ok bool) {
	request, answer, found := bytes.Cut(b, []byte(" HTTP/"))
	quote := bytes.LastIndexByte(request, '"')
	if !found || quote < 0 {
		return a, false
	}
	a.Client, _ = Word(request[:quote])
	a.Method, a.Path = Word(request[quote+1:])
	_, answer = Word(answer)
	status, digits := scan.Int(answer)
	a.Status = status
	return a, digits == len("200")
}

// generationPaths end the paths on which the servers generate text.
var generationPaths = []string{"/completions", "/completion", "/generate", "/generate_stream", "/chat", "/responses", "/messages", "/infill", "/invocations"}

func (a Access) route() []byte {
	route, _, _ := bytes.Cut(a.Path, []byte("?"))
	return route
}

// Generates reports whether the request asked for text, as against embeddings or the server's state.
func (a Access) Generates() bool {
	route := a.route()
	return string(a.Method) == "POST" && slices.ContainsFunc(generationPaths, func(end string) bool { return bytes.HasSuffix(route, []byte(end)) })
}

// Embeds reports whether the request asked for embeddings or a ranking, which print no timings.
func (a Access) Embeds() bool { return Has(a.Path, "/embed") || Has(a.Path, "/rerank") }

// Overloaded reports whether the request was turned away for want of room.
func (a Access) Overloaded() bool {
	return a.Status == StatusTooManyRequests || a.Status == StatusUnavailable
}

// Fill gives a request its client, route and outcome.
func (a Access) Fill(d *record.Draft) {
	d.SetBytes(record.Client, withoutPort(a.Client))
	d.SetBytes(record.Route, a.route())
	d.Set(record.HTTPStatus, float64(a.Status))
	d.Put("status", record.Num(float64(a.Status)))
	switch {
	case a.Status == StatusClientLeft:
		d.Status = record.Cancelled
	case a.Status >= 400:
		d.Status = record.Failed
	}
}

// withoutPort drops the port from an address. Only Uvicorn prints one, after a bare IPv6 address too,
// where it shows by having five digits.
func withoutPort(address []byte) []byte {
	const mostInGroup = 4
	colon := bytes.LastIndexByte(address, ':')
	if colon >= 0 && (bytes.Count(address, []byte(":")) == 1 || len(address[colon+1:]) > mostInGroup && !Has(address[colon:], ".")) {
		return address[:colon]
	}
	return address
}

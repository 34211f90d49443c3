package dialect

import (
	"bytes"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/web"
)

// HTTP statuses that say more than that a request failed.
const (
	statusTooManyRequests = 429
	statusClientLeft      = 499
	statusUnavailable     = 503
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
	return string(a.Method) == "POST" && scan.HasAnySuffix(a.route(), generationPaths...)
}

// Embeds reports whether the request asked for embeddings or a ranking, which print no timings.
func (a Access) Embeds() bool { return HasAny(a.Path, "/embed", "/rerank") }

// Overloaded reports whether the request was turned away for want of room.
func (a Access) Overloaded() bool {
	return a.Status == statusTooManyRequests || a.Status == statusUnavailable
}

// Fill gives a request its client, route and outcome.
func (a Access) Fill(d *record.Draft) {
	d.SetBytes(record.Client, web.Host(a.Client))
	d.SetBytes(record.Route, a.route())
	d.Set(record.HTTPStatus, float64(a.Status))
	d.Put("status", record.Num(float64(a.Status)))
	switch {
	case a.Status == statusClientLeft:
		d.Status = record.Cancelled
	case a.Status >= 400:
		d.Status = record.Failed
	}
}

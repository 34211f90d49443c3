package vocab

import (
	"bytes"
	"cmp"

	"tokscope/internal/input/preamble"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/stack"
	"tokscope/parse/internal/web"
)

// A logRow is what a row of an application's or a web server's log says. Its slices are reused.
type logRow struct {
	message, cause       []byte
	messageColumn        *Column
	causeColumn          *Column
	client, method, path []byte
	status               int
	size, seconds        float64
}

func (r *logRow) reset() {
	r.message, r.cause, r.client, r.method, r.path = r.message[:0], r.cause[:0], r.client[:0], r.method[:0], r.path[:0]
	r.messageColumn, r.causeColumn, r.status, r.size, r.seconds = nil, nil, 0, web.Unknown, web.Unknown
}

// noteLogText keeps a text that is the row's message, its stack trace or a part of a web request.
func (in *Interpreter) noteLogText(c *Column, text []byte) {
	r := &in.log
	if c.messageRank >= 0 && (r.messageColumn == nil || c.messageRank < r.messageColumn.messageRank) {
		r.message, r.messageColumn = append(r.message[:0], text...), c
	}
	switch c.log {
	case traceField:
		if cause := stack.Cause(text); cause != nil {
			r.cause, r.causeColumn = append(r.cause[:0], cause...), c
		}
	case clientField:
		r.client = append(r.client[:0], text...)
	case methodField:
		r.method = append(r.method[:0], text...)
	case pathField:
		if n := web.MethodLen(text); n > 0 {
			r.method = append(r.method[:0], text[:n]...)
			text, _, _ = bytes.Cut(text[n+1:], []byte(" "))
		}
		if len(r.path) == 0 && web.IsPath(text) {
			r.path = append(r.path, text...)
		}
	}
}

// noteLogNumber keeps a number that is a priority or a part of a web request. u is the cell's unit, or nil.
func (in *Interpreter) noteLogNumber(c *Column, v float64, u *scan.Unit) {
	r := &in.log
	switch c.log {
	case priorityField:
		in.row.level = scan.LevelOfPriority(int(v))
	case statusField:
		if r.status == 0 && scan.LevelOfStatus(int(v)) != scan.NoLevel {
			r.status = int(v)
		}
	case sizeField:
		r.size = v
	case latencyField:
		u = cmp.Or(u, c.latencyUnit())
		if u == nil && c.text == "duration" && in.columns[columnKey{"", "request.remote_ip"}] != nil {
			u = scan.Seconds // Caddy
		}
		if r.seconds < 0 && u != nil && u.Dimension == scan.Time {
			r.seconds = u.Convert(v)
		}
	}
}

// usualLatencyUnits are those of the names that well-known servers and loggers write with no unit.
var usualLatencyUnits = map[string]*scan.Unit{
	"request_time": scan.Seconds,      // nginx
	"responseTime": scan.Milliseconds, // pino-http
	"time-taken":   scan.Milliseconds, // IIS
	"Duration":     scan.Nanoseconds,  // Traefik
}

func (c *Column) latencyUnit() *scan.Unit {
	if c.fix != nil && c.fix.unit != nil {
		return c.fix.unit
	}
	return cmp.Or(c.name.unit, usualLatencyUnits[c.text])
}

// isWeb reports whether the row is a request to a web server.
func (r *logRow) isWeb() bool { return r.status > 0 && len(r.path) > 0 }

// settleLevel gives the row the level of its HTTP status or, if it states none, that of its message's words.
func (in *Interpreter) settleLevel() {
	r := &in.log
	switch {
	case r.isWeb():
		in.row.level = max(in.row.level, scan.LevelOfStatus(r.status))
	case in.row.level == scan.NoLevel && r.messageColumn != nil && r.messageColumn.name.role == messageRole:
		in.row.level = preamble.Infer(r.message)
		in.row.inferred = in.row.level != scan.NoLevel
	}
}

// applyLog gives the draft what noteLogText and noteLogNumber kept.
func (in *Interpreter) applyLog() {
	d, r := in.draft, &in.log
	if in.row.level != scan.NoLevel {
		d.SetText(record.Level, in.row.level.String())
	}
	if in.row.inferred {
		d.SetText(record.LevelSource, record.Inferred)
	}
	if c := r.messageColumn; c != nil && (c.name.role == messageRole || in.row.level != scan.NoLevel && !d.Has(record.Message)) {
		d.SetBytes(record.Message, r.message)
		c.roleUsed = c.roleUsed || c.name.role == messageRole
	}
	if r.causeColumn != nil {
		d.Put("cause", record.Str(string(r.cause)))
	}
	switch {
	case d.Kind == record.Request && r.status > 0:
		d.Set(record.HTTPStatus, float64(r.status))
	case r.isWeb():
		in.web.Put(in.sink.Builder, d, web.Access{Client: r.client, Method: r.method, Path: r.path, Status: r.status, Size: r.size, Seconds: r.seconds})
	}
}

// A logField is what a name is to an application's or a web server's log.
type logField uint8

const (
	noLogField logField = iota
	priorityField
	traceField
	clientField
	methodField
	pathField
	statusField
	sizeField
	latencyField
)

// logFields are by a name's last words, after any that only say whose it is, such as "http" and "req".
var logFields = byPhrase(map[logField]string{
	traceField:  "exception,stack,stacktrace,stack trace,exc info,exc text,traceback,error stack,err stack,error stack trace,exception stacktrace",
	clientField: "client,client ip,clientip,remote addr,remote address,remote ip,remote host,c ip,ip,client address,client addr,client host,source ip",
	methodField: "method,verb,cs method",
	pathField:   "path,uri,url,route,request,endpoint,cs uri stem,url path,url original,target",
	statusField: "status,status code,statuscode,code,sc status,downstream status,error code,err code",
	sizeField:   "size,bytes,body bytes sent,bytes sent,sc bytes,bytes out,downstream content size,body bytes",
	latencyField: "time,duration,latency,elapsed,took,time taken,rt,elapsed time,latency human,process time," +
		"event duration",
})

var ownerWords = invert(map[bool]string{true: "http req request res resp response"})

func logFieldNamed(text string, words []string) logField {
	if text == preamble.PriorityKey {
		return priorityField
	}
	if n := len(words); n > 1 && scan.IsUnit(words[n-1]) && scan.UnitSpelled(words[n-1]).Dimension == scan.Time {
		words = words[:n-1]
	}
	for len(words) > 1 && ownerWords[words[0]] {
		words = words[1:]
	}
	return logFields[joinWords(words)]
}

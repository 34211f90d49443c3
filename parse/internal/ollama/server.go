package ollama

import (
	"bytes"
	"cmp"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

var troubles = dialect.Troubles{
	{Phrase: "truncating input", Topic: record.TopicTruncated, Level: record.Warning},
	{Phrase: "context limit hit", Topic: record.TopicContextShift, Level: record.Warning},
	{Phrase: "requested context size too large", Topic: record.TopicContextReduced, Level: record.Warning},
	{Phrase: "reducing automatic context", Topic: record.TopicContextReduced, Level: record.Warning},
	{Phrase: "evicting a model", Topic: record.TopicUnload, Level: record.Info},
	{Phrase: "timer expired, expiring to unload", Topic: record.TopicUnload, Level: record.Info},
	{Phrase: "available memory, evicting", Topic: record.TopicUnload, Level: record.Info},
	{Phrase: abortedRequest, Topic: record.TopicCancelled, Level: record.Info},
	{Phrase: "exceeds the recommended working set", Topic: record.TopicMemoryTight, Level: record.Warning},
	{Phrase: "custom GPU kernel backend disabled", Topic: record.TopicSlowPath, Level: record.Warning},
	{Phrase: "client connection closed before", Topic: record.TopicCancelled, Level: record.Warning},
	{Phrase: `": context canceled`, Topic: record.TopicCancelled, Level: record.Info},
	{Phrase: "server busy", Topic: record.TopicOverloaded, Level: record.Warning},
}

// server reads the server's own lines and its access log. The llama.cpp lines among them are that family's.
type server struct {
	sink  *format.Sink
	names dialect.Names
	host  *dialect.Host

	lastStamp clock.Stamp // of an entry; access lines are in its zone and do not say so
	shift     float64     // from our first timestamp back to the first of a prefix that others use
	timed     bool

	process  process
	load     *load             // the latest
	serving  *record.Scope     // of the last load that was not an embedding model's
	models   map[string]string // by blob
	resident dialect.Models    // from `ollama ps`

	runs     []mlxRun
	runCount int
	left     departures
}

func newServer(sink *format.Sink) format.Reader {
	return &server{sink: sink, names: dialect.Names{}, host: format.Shared[dialect.Host](sink), models: map[string]string{}}
}

func (s *server) Close() { s.flushRuns(0) }

func (s *server) Line(l *text.Line) bool {
	// The runner writes to the same file, and leaves its dots and its last words without a newline.
	if at := bytes.Index(l.Text, []byte("[GIN] ")); at == 0 || at > 0 && l.Marks != 0 {
		s.access(l, l.Text[at:])
		return true
	}
	if e, ok := readEntry(l); ok {
		s.entry(&e)
		s.host.Active, s.host.Loading = true, nil
		if s.load != nil && !s.load.over {
			s.host.Loading = s.load.scope
		}
		return true
	}
	s.noteModelName(l)
	return s.ps(l) || isFirstRun(l.Text) || scan.HasPrefix(l.Text, "[GIN")
}

// isFirstRun reports whether b is one of the lines about a new key with which a first start begins.
func isFirstRun(b []byte) bool {
	return scan.HasAnyPrefix(b, "ssh-ed25519 ", "Your new public key") || bytes.HasSuffix(b, []byte("Generating new private key."))
}

func (s *server) entry(e *entry) {
	if e.stamp.Form != clock.None {
		s.lastStamp = e.stamp
	} else if e.line.Time.Form == clock.Dated && len(e.attrs) == 0 {
		e.stamp = e.line.Time
	}
	s.tick(e.line, e.stamp)
	if s.processFact(e) || s.mlxEntry(e) {
		return
	}
	s.loadFact(e)
	// Attributes are searched only in warnings and errors: a debug line may quote a prompt.
	t := troubles.In(e.message)
	if e.level != record.Info || scan.HasPrefix(e.message, "Load failed") {
		t = troubles.In(e.tail)
	}
	if t != nil || e.level != record.Info {
		s.trouble(e, t)
	}
}

// tick puts a timestamp on the source's time axis. The llama.cpp lines among ours have only
// their prefix's time, so that clock is started with ours.
func (s *server) tick(l *text.Line, stamp clock.Stamp) {
	if s.timed || stamp.Form == clock.None {
		return
	}
	s.timed = true
	s.sink.Elapsed(stamp)
	if l.Time.Form != clock.None && l.Time.Form != stamp.Form {
		s.shift = s.sink.Elapsed(l.Time)
	}
}

func (s *server) stamp(d *record.Draft, stamp clock.Stamp) {
	d.Stamp(stamp)
	if at, ok := d.Num(record.TimeS); ok {
		d.Set(record.TimeS, at+s.shift)
	}
}

// event drafts an entry's event, with its attributes.
func (s *server) event(e *entry, level string, scope *record.Scope) *record.Draft {
	d := s.sink.Draft(serverName, record.Event, e.line.Number)
	d.Scope = scope
	s.stamp(d, e.stamp)
	d.SetText(record.Level, level)
	if cause := e.text("error"); len(cause) > 0 {
		d.SetText(record.Message, string(e.message)+": "+string(cause))
	} else {
		d.SetBytes(record.Message, e.message)
	}
	for key, value, rest := e.attribute(e.attrs); key != nil; key, value, rest = e.attribute(rest) {
		if v, ok := scan.Number(value); ok {
			d.PutNum(s.names.Of(s.sink, key), v)
		} else if string(key) != "prompt" && string(key) != "content" {
			d.PutBytes(s.names.Of(s.sink, key), value)
		}
	}
	return d
}

// trouble adds the event for a warning, an error or a known trouble. t may be nil.
func (s *server) trouble(e *entry, t *dialect.Trouble) {
	level := e.level
	if t != nil && level != record.Error {
		level = t.Level
	}
	scope := s.current(e.line)
	if t != nil && (t.Topic == record.TopicTruncated || t.Topic == record.TopicContextShift) && s.serving != nil && !s.load.unused() {
		scope = s.serving
	}
	if t != nil && t.Topic == record.TopicCancelled {
		s.left.add(e)
	}
	d := s.event(e, level, scope)
	if t != nil {
		t.Describe(d, e.line, e.tail)
		figures(d, e, t.Topic)
	}
	s.sink.Add(d)
}

// figures gives an event the figures that its attributes hold.
func figures(d *record.Draft, e *entry, topic string) {
	switch topic {
	case record.TopicTruncated:
		d.Set(record.Limit, dialect.Positive(e.count("limit")))
		d.Set(record.Needed, dialect.Positive(e.count("prompt")))
		if kept := cmp.Or(e.count("new"), e.count("limit")); kept > 0 {
			d.Set(record.LostTokens, dialect.Positive(e.count("prompt")-kept))
		}
	case record.TopicContextShift:
		d.Set(record.Limit, dialect.Positive(e.count("limit")))
		d.Set(record.LostTokens, dialect.Positive(e.count("discard")))
	case record.TopicContextReduced:
		d.Set(record.Needed, dialect.Positive(cmp.Or(e.count("num_ctx"), e.count("old_num_ctx"))))
		d.Set(record.Limit, dialect.Positive(cmp.Or(e.count("n_ctx_train"), e.count("new_num_ctx"))))
	case record.TopicMemoryTight:
		d.Set(record.Needed, dialect.Positive(e.size("active")))
		d.Set(record.Limit, dialect.Positive(e.size("recommended")))
	}
}

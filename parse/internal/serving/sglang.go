package serving

import (
	"bytes"

	"tokscope/internal/clock"
	"tokscope/internal/record"
	"tokscope/internal/text"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/scan"
)

var sglangTroubles = dialect.Troubles{
	{Phrase: "Retract requests", Topic: record.TopicKVFull, Level: record.Warning},
	{Phrase: "out of memory happened", Topic: record.TopicKVFull, Level: record.Warning},
	{Phrase: "longer than the model's context length", Topic: record.TopicContextOverflow, Level: record.Warning, Needed: "input (", Limit: "context length ("},
	{Phrase: "exceeds the model's maximum context", Topic: record.TopicContextOverflow, Level: record.Warning, Needed: "a total of", Limit: "context length of"},
	{Phrase: "exceeds the maximum allowed length", Topic: record.TopicContextOverflow, Level: record.Warning, Needed: "Input length (", Limit: "allowed length ("},
	{Phrase: "max context length. Truncated", Topic: record.TopicTruncated, Level: record.Warning},
	{Phrase: "request queue is full", Topic: record.TopicOverloaded, Level: record.Warning},
	{Phrase: "is disconnected from the client", Topic: record.TopicCancelled, Level: record.Info},
	torchOutOfMemory,
	{Phrase: "Not enough memory. Please try", Topic: record.TopicOutOfMemory, Level: record.Error},
	{Phrase: "out of memory. Try to lower", Topic: record.TopicOutOfMemory, Level: record.Error},
	{Phrase: "hit an exception", Topic: record.TopicCrash, Level: record.Error},
	{Phrase: "crashed with exit code", Topic: record.TopicCrash, Level: record.Error},
	{Phrase: "atchdog timeout", Topic: record.TopicCrash, Level: record.Error},
}

var sglangGauges = map[string]gauge{
	"gen throughput (token/s)":   {field: record.OutputThroughput, decimals: 2},
	"input throughput (token/s)": {field: record.InputThroughput, decimals: 2},
	"#running-req":               {field: record.Running},
	"#queue-req":                 {field: record.Waiting},
	"#new-token":                 {field: record.PromptTokens},
	"#cached-token":              {field: record.CachedTokens},
	"token usage":                {field: record.KVUsage, decimals: 2},
	"full token usage":           {field: record.KVUsage, decimals: 2},
	"swa token usage":            {field: record.KVUsage, decimals: 2},
	"cache hit rate":             {field: record.CacheHitRate, decimals: percentSign},
	"accept len":                 {field: record.DraftLength, decimals: 2},
	"accept rate":                {field: record.DraftRate, decimals: 2},
}

// sglang reads SGLang's server log.
type sglang struct {
	server
	gauges   gauges
	ranks    map[string]*sglangRank
	brackets int // before the message of its lines, those of outer prefixes included
	stopping bool
	startUp  sglangStart
}

// A sglangRank is one of the data-parallel schedulers, which report in turn.
type sglangRank struct {
	name            string
	prefill, decode lastLine
	eager           bool
}

type lastLine struct {
	at    float64
	timed bool
}

func newSGLang(sink *format.Sink) format.Reader {
	return &sglang{
		server: server{sink: sink, name: sglangName, troubles: sglangTroubles},
		gauges: newGauges(sink, sglangGauges),
		ranks:  map[string]*sglangRank{},
	}
}

func (*sglang) Close() {}

func (r *sglang) Line(l *text.Line) bool {
	if len(l.Text) == 0 {
		return false
	}
	h := readSGLangHeader(l)
	brackets := bytes.Count(l.Full[:len(l.Full)-len(h.message)], []byte("["))
	if r.batch(l, h) || r.starting(l, h) {
		r.brackets = brackets
		return true
	}
	if brackets < r.brackets {
		h.stamp, h.found = clock.Stamp{}, false // the time in brackets is an outer prefix
	}
	if r.aside(l, h.stamp, h.message) {
		return true
	}
	if !h.found && (l.Marks == 0 || r.troubles.In(h.message) == nil) || h.ranks == nil && r.lastOwn == 0 && !markAhead(l) {
		return false
	}
	stamp := r.own(l, h.stamp)
	// On its way out the server reports its own children as crashed.
	if r.stopping = r.stopping || scan.HasPrefix(h.message, "SIGTERM received"); !r.stopping && !scan.HasPrefix(h.message, "Receive: ") && !scan.HasPrefix(h.message, "Finish: ") {
		r.message(l, stamp, sglangLevel(h.message), h.message)
	}
	return true
}

// markAhead reports whether an engine's mark is on l or soon after it.
func markAhead(l *text.Line) bool {
	for next := range l.Ahead() {
		if next.Marks != 0 {
			return true
		}
	}
	return l.Marks != 0
}

// sglangLevel guesses from its first word, since SGLang prints no level.
func sglangLevel(message []byte) string {
	word, _ := dialect.Word(message)
	switch string(bytes.TrimSuffix(word, []byte(":"))) {
	case "Warning", "WARNING":
		return record.Warning
	case "Error", "ERROR":
		return record.Error
	}
	return record.Info
}

type sglangHeader struct {
	found          bool
	stamp          clock.Stamp
	ranks, message []byte
}

// readSGLangHeader reads "[2025-01-08 20:17:32 DP1 TP4] " or "[gpu_id=0] ".
// Brackets that hold only the time have been peeled already.
func readSGLangHeader(l *text.Line) sglangHeader {
	b := l.Text
	if end := bytes.IndexByte(b[:min(len(b), 80)], ']'); b[0] == '[' && end > 0 {
		stamp, n := clock.Parse(b[1:end])
		ranks := scan.SkipSpace(b[1+n : end])
		if n > 0 && len(ranks) > 2 && ranks[0] >= 'A' && ranks[0] <= 'Z' && scan.IsDigit(ranks[len(ranks)-1]) || scan.HasPrefix(ranks, "gpu") {
			return sglangHeader{true, stamp, ranks, scan.SkipSpace(b[end+1:])}
		}
	}
	if prefix := l.Full[:len(l.Full)-len(b)]; l.Time.Form != clock.None && bytes.HasSuffix(prefix, []byte("] ")) {
		return sglangHeader{found: true, stamp: l.Time, message: b}
	}
	return sglangHeader{message: b}
}

// batch reads a "Prefill batch" or "Decode batch" line, and reports whether it was one.
func (r *sglang) batch(l *text.Line, h sglangHeader) bool {
	phase, figures := batchPhase(h.message, l.Marks != 0)
	if phase == "" {
		return false
	}
	stamp := r.own(l, h.stamp)
	d := r.draft(record.Interval, l, stamp)
	if r.gauges.read(d, l, figures) == 0 {
		r.sink.Drop(d)
		return true
	}
	if l.Unended && !dialect.Has(figures, "#queue-req") {
		d.Unset(record.KVUsage) // a fuller pool may have followed
	}
	r.settled = true
	rank := r.rank(h.ranks)
	d.SetText(record.Phase, phase)
	d.SetText(record.Series, rank.name)
	if phase == record.Prefill {
		rank.prefill.window(d)
	} else {
		rank.decode.window(d)
		eager := dialect.Has(figures, "cuda graph: False")
		if eager && !rank.eager {
			r.report(l, stamp, record.TopicSlowPath, h.message)
		}
		rank.eager = eager
	}
	r.sink.Add(d)
	return true
}

// batchPhase returns a batch line's phase and its figures. Only a marked line is searched past its start.
func batchPhase(b []byte, marked bool) (phase string, figures []byte) {
	for _, p := range [...]struct{ opening, phase string }{{"Decode batch", record.Decode}, {"Prefill batch", record.Prefill}} {
		if scan.HasPrefix(b, p.opening) || marked && dialect.Has(b, p.opening) {
			if i := bytes.IndexByte(b, '#'); i >= 0 {
				return p.phase, b[i:]
			}
		}
	}
	return "", nil
}

// window gives d the time since the last line of its phase, over which its throughput was taken.
func (last *lastLine) window(d *record.Draft) {
	at, timed := d.Num(record.TimeS)
	if timed && last.timed && at > last.at {
		d.Set(record.WindowS, at-last.at)
	}
	*last = lastLine{at, timed}
}

// rank returns the scheduler that a header such as "DP1 TP4 EP4" names.
func (r *sglang) rank(ranks []byte) *sglangRank {
	var name []byte
	for word, rest := dialect.Word(ranks); len(word) > 0; word, rest = dialect.Word(rest) {
		if name == nil && (scan.HasPrefix(word, "DP") || scan.HasPrefix(word, "PP")) {
			name = word
		}
	}
	rank := r.ranks[string(name)]
	if rank == nil {
		if rank = (&sglangRank{name: string(name)}); len(r.ranks) < maxSeries {
			r.ranks[rank.name] = rank
		}
	}
	return rank
}

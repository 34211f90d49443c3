package serving

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

var vllmTroubles = dialect.Troubles{
	{Phrase: "is preempted by", Topic: record.TopicKVFull, Level: record.Warning},
	{Phrase: "Aborted request", Topic: record.TopicCancelled, Level: record.Info},
	{Phrase: "disabling stats logging", Topic: record.TopicStatsOff, Level: record.Info},
	{Phrase: "for a total of at least", Topic: record.TopicContextOverflow, Level: record.Warning, Needed: "for a total of at least", Limit: "context length is"},
	{Phrase: "However, you requested", Topic: record.TopicContextOverflow, Level: record.Warning, Needed: "However, you requested", Limit: "context length is"},
	{Phrase: "maximum context length is", Topic: record.TopicContextOverflow, Level: record.Warning, Needed: "your request has", Limit: "context length is"},
	{Phrase: "is too long and exceeds limit", Topic: record.TopicContextOverflow, Level: record.Warning, Needed: "prompt (", Limit: "exceeds limit of"},
	{Phrase: "longer than the maximum model length", Topic: record.TopicContextOverflow, Level: record.Warning, Needed: "(length", Limit: "model length of"},
	{Phrase: "max_model_len: reduced", Topic: record.TopicContextReduced, Level: record.Warning, Needed: "reduced from", Limit: "to "},
	{Phrase: "Enforce eager set", Topic: record.TopicSlowPath, Level: record.Warning},
}

var vllmProgram = dialect.Program{
	Names:      []string{"vllm serve", "vllm.entrypoints.openai.api_server", "vllm.entrypoints.api_server"},
	Positional: "model",
	Aliases: map[string]string{
		"-tp": "tensor_parallel_size", "-pp": "pipeline_parallel_size", "-dp": "data_parallel_size", "-q": "quantization",
		"-asc": "api_server_count", "-ep": "enable_expert_parallel",
	},
}

// vllm reads vLLM's server log, of the V0 and the V1 engine.
type vllm struct {
	server
	gauges    gauges
	blockSize int
	// The first window opens when the engine is built, and closes one period after the server listens.
	builtAt, listeningAt float64

	open      *record.Draft // the last window, which the next lines may add to
	openStamp clock.Stamp
	engines   map[string]*vllmEngine
	totals    draftTotals
	leading   *leadingTotals
	bar       *record.Draft // the last state of an offline progress bar
}

func newVLLM(sink *format.Sink) format.Reader {
	return &vllm{
		server:  server{sink: sink, name: vllmName, troubles: vllmTroubles},
		gauges:  newGauges(sink, vllmGauges),
		engines: map[string]*vllmEngine{},
	}
}

func (r *vllm) Close() {
	r.flush()
	dialect.Flush(r.sink, &r.bar)
	r.takePasted()
	if r.leading != nil {
		r.sink.Add(r.leading.draft)
	}
}

func (r *vllm) Line(l *text.Line) bool {
	if l.Marks != 0 && r.progressBar(l) && !dialect.Has(l.Text, ".py:") {
		return true
	}
	level, stamp, message, ok := vllmHeader(l.Text)
	if !ok {
		level, stamp, message, ok = innerHeader(l.Text)
	}
	if !ok {
		// People cut the header off, and a logging configuration can replace it.
		if i := statsStart(l); i >= 0 {
			return r.stats(l, r.own(l, clock.Stamp{}), l.Text[i:])
		}
		if r.pythonLine(l, clock.Stamp{}, l.Text) {
			return true
		}
		r.pasted.Read(l, &vllmProgram)
		return dialect.Has(l.Stream, " pid=")
	}
	stamp = r.own(l, stamp)
	switch {
	case r.stats(l, stamp, message):
	case scan.HasAnyPrefix(message, "Received request", "Added request", "Finished request"):
		// These may quote a prompt, in which no phrase is the engine's.
	case level == record.Info && r.access(l, stamp, message):
	case level == record.Info && r.startUp(l, stamp, message):
	default:
		r.message(l, stamp, level, message)
	}
	return true
}

// vllmHeader reads "INFO 05-19 10:13:11 [loggers.py:271] ". Older versions lack the opening bracket.
func vllmHeader(b []byte) (level string, stamp clock.Stamp, message []byte, ok bool) {
	word, rest := dialect.Word(b)
	level, ok = levelOf(word)
	if !ok {
		return "", stamp, nil, false
	}
	stamp, n := clock.Parse(rest)
	source, message := dialect.Word(rest[n:])
	return level, stamp, message, n > 0 && bytes.HasSuffix(source, []byte("]")) && dialect.HasAny(source, ".py:", ".rs:")
}

// innerHeader finds a header behind a prefix that nothing peeled, or behind a progress bar or an
// access line that another process had not ended.
func innerHeader(b []byte) (level string, stamp clock.Stamp, message []byte, ok bool) {
	end := bytes.Index(b, []byte(".py:"))
	if end < 0 || b[0] == '{' {
		return "", stamp, nil, false
	}
	start := 0
	for _, word := range [...]string{"INFO ", "WARNING ", "ERROR "} {
		start = max(start, bytes.LastIndex(b[:end], []byte(word)))
	}
	return vllmHeader(b[start:])
}

// statsStart returns where the figures begin in a line with no header, or -1.
func statsStart(l *text.Line) int {
	if l.Marks == 0 || scan.HasPrefix(l.Text, "{") && !bytes.HasSuffix(l.Text, []byte("}")) {
		return -1
	}
	for _, opening := range [...]string{"Engine 0", "Avg prompt throughput:", "Avg prompt tput:", "Avg generation throughput:", "SpecDecoding metrics:", "Speculative metrics:"} {
		if i := bytes.Index(l.Text, []byte(opening)); i >= 0 {
			return i
		}
	}
	return -1
}

package serving

import (
	"bytes"
	"math"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

var tgiTroubles = dialect.Troubles{
	{Phrase: "Could not import Flash Attention", Topic: record.TopicSlowPath, Level: record.Warning},
	{Phrase: "doesn't work with cuda graphs", Topic: record.TopicSlowPath, Level: record.Warning},
	{Phrase: "`max_new_tokens` must be <= ", Topic: record.TopicContextOverflow, Level: record.Warning, Limit: "must be <="},
	{Phrase: "`inputs` must have less than", Topic: record.TopicContextOverflow, Level: record.Warning, Needed: "Given:", Limit: "less than"},
	{Phrase: "Model is overloaded", Topic: record.TopicOverloaded, Level: record.Warning},
	{Phrase: "no permits available", Topic: record.TopicOverloaded, Level: record.Warning},
}

var tgiMilestones = []dialect.Milestone{
	{Opening: "Starting check and download", Step: record.Downloading},
	{Opening: "Starting download process", Step: record.Downloading},
	{Opening: "Download file", Step: record.Downloading},
	{Opening: "Starting shard", Step: record.LoadingWeights},
	{Opening: "Waiting for shard to be ready", Step: record.LoadingWeights},
	{Opening: "Starting Webserver", Step: record.WarmingUp},
	{Opening: "Warming up model", Step: record.WarmingUp},
	{Opening: "Cuda Graphs are enabled", Step: record.CapturingGraphs},
	{Opening: "Connected", Step: record.Ready},
}

// tgiArguments gives the name that vLLM has for each argument that describes a setup.
var tgiArguments = map[string]string{
	"model_id": "model", "quantize": "quantization", "num_shard": "tensor_parallel_size", "max_total_tokens": "max_model_len",
	"max_batch_prefill_tokens": "max_num_batched_tokens", "kv_cache_dtype": "kv_cache_dtype",
}

// tgi reads the log of Hugging Face's Text Generation Inference.
type tgi struct {
	server
	listing bool   // the launcher's arguments, one to a line
	pending string // the argument whose value is on the next line
}

func newTGI(sink *format.Sink) format.Reader {
	return &tgi{server: server{sink: sink, name: tgiName, troubles: tgiTroubles}}
}

func (*tgi) Close() {}

func (r *tgi) Line(l *text.Line) bool {
	level, spans, message, ok := tgiHeader(l.Text)
	if !ok {
		return r.listing && r.argumentLine(l)
	}
	r.listing = false
	stamp := r.own(l, l.Time)
	if step := dialect.StepOf(tgiMilestones, message); step != record.NoStep {
		r.reach(l, step)
	}
	switch {
	case scan.HasPrefix(message, "Args {"):
		r.restart()
		r.reach(l, record.Starting)
		r.listing = string(message) == "Args {"
		for name, raw := range dialect.Arguments(message[len("Args {"):]) {
			r.tgiArgument(l, name, raw)
		}
	case scan.HasPrefix(message, "Shard ready in"):
		rest, _ := scan.After(message, "ready in")
		seconds, _ := scan.Duration(rest)
		r.loaded(l, stamp, seconds, message)
	case scan.HasPrefix(message, "Setting max batch total tokens to") && !l.Unended:
		r.describe(l).KVTokens, _ = scan.IntAfter(message, "tokens to")
	case string(message) == "Success":
		r.success(l, spans)
	default:
		r.message(l, stamp, level, message)
		if level == record.Error && dialect.Has(spans, "generate") && dialect.Has(spans, "::infer") {
			d := r.draft(record.Request, l, stamp)
			d.Status = record.Failed
			r.sink.Add(d)
		}
	}
	return true
}

// tgiHeader reads "INFO SPANS: text_generation_router::server: router/src/server.rs:299: MESSAGE".
// What it returns as the spans ends with the module.
func tgiHeader(b []byte) (level string, spans, message []byte, ok bool) {
	word, rest := dialect.Word(b)
	level, ok = levelOf(word)
	at := bytes.Index(rest, []byte("text_generation_"))
	if !ok || at < 0 || scan.HasPrefix(scan.SkipSpace(rest), "- ") { // "INFO - " is from a launcher's own logger
		return "", nil, nil, false
	}
	module, message := dialect.Word(rest[at:])
	if source, after := dialect.Word(message); dialect.Has(source, ".rs:") {
		message = after
	}
	return level, rest[:at+len(module)], message, true
}

// argumentLine reads a line of the list as Rust prints it, where an optional value has three lines.
func (r *tgi) argumentLine(l *text.Line) bool {
	b := bytes.TrimSuffix(scan.SkipSpace(l.Text), []byte(","))
	name, value, isArgument := bytes.Cut(b, []byte(": "))
	switch {
	case string(b) == "}":
		r.listing = false
	case !scan.HasPrefix(l.Text, " "):
		r.listing = false
		return false
	case isArgument && string(value) == "Some(":
		r.pending = string(name)
		r.describe(l)
	case isArgument:
		r.tgiArgument(l, string(name), value)
	case r.pending != "":
		r.tgiArgument(l, r.pending, b)
		r.pending = ""
	}
	return true
}

func (r *tgi) tgiArgument(l *text.Line, name string, raw []byte) {
	if inner, ok := bytes.CutPrefix(raw, []byte("Some(")); ok {
		raw = bytes.TrimSuffix(inner, []byte(")"))
	}
	if l.Unended {
		return
	}
	v := dialect.Literal(raw)
	dialect.SetOption(r.describe(l), record.Option{Name: name, Value: v.String(), Line: l.Number})
	r.argument(tgiArguments[name], v)
}

// success reads the times in a request's span. The time for a token is that of inference over the tokens.
func (r *tgi) success(l *text.Line, spans []byte) {
	seconds := func(name string) float64 {
		rest, _ := scan.After(spans, name+`="`)
		if v, n := scan.Duration(rest); n > 0 {
			return v
		}
		return math.NaN()
	}
	d := r.draft(record.Request, l, r.lastStamp)
	d.Set(record.TotalS, seconds("total_time"))
	d.Set(record.QueueS, seconds("queue_time"))
	d.Set(record.OutputTokens, math.Round(seconds("inference_time")/seconds("time_per_token")))
	d.Set(record.OverallTPS, 1/seconds("time_per_token"))
	dialect.SetStart(d)
	r.sink.Add(d)
}

package loadtest

import (
	"strings"

	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

var serveLatencies = map[string]record.Field{
	"ttft": record.TTFTS, "tpot": record.TPOTS, "itl": record.ITLS, "e2el": record.TotalS, "e2e_latency": record.TotalS,
}

var serveFigures = map[string]record.Field{
	"completed":                     record.Runs,
	"failed":                        record.FailedRuns,
	"duration":                      record.WindowS,
	"request_throughput":            record.RequestRate,
	"input_throughput":              record.InputThroughput,
	"output_throughput":             record.OutputThroughput,
	"accept_length":                 record.DraftLength,
	"spec_decode_acceptance_length": record.DraftLength,
	"spec_decode_draft_tokens":      record.DraftTokens,
	"spec_decode_accepted_tokens":   record.DraftAccepted,
}

// A serveResult is one test of a serving benchmark, from its text or its JSON.
type serveResult struct {
	draft        *record.Draft
	settings     []namedValue
	settingLines []int
	totals       totals
	retokenized  record.Value
}

type namedValue struct {
	name  string
	value record.Value
}

func (r *serveResult) setting(name string, v record.Value) {
	if v.Present() {
		r.settings = append(r.settings, namedValue{name, v})
	}
}

// latencyKey splits a key such as p99_ttft_ms.
func latencyKey(key string) (stat string, f record.Field, ok bool) {
	key, inMilliseconds := strings.CutSuffix(key, "_ms")
	stat, metric, _ := strings.Cut(key, "_")
	f, ok = serveLatencies[metric]
	return stat, f, ok && inMilliseconds
}

// read takes a value under its printed name and the JSON's key for it, which may be "".
func (r *serveResult) read(name, key string, v record.Value) {
	d := r.draft
	d.Put(name, v)
	if key == "backend" || key == "request_rate" || key == "max_concurrency" {
		r.setting(key, v)
	}
	n, isNumber := v.Num()
	if !isNumber {
		return
	}
	if statName, f, ok := latencyKey(key); ok {
		if stat, ok := statNamed[statName]; ok {
			d.Set(f.With(stat), scan.Milliseconds.Convert(n))
		}
	} else if f, ok := serveFigures[key]; ok {
		d.Set(f, n)
	}
	switch key {
	case "total_input_tokens":
		r.totals.input = n
	case "total_output_tokens":
		r.totals.output = n
	case "total_output_tokens_retokenized":
		r.retokenized = v
	case "spec_decode_acceptance_rate":
		d.Set(record.DraftRate, scan.Percent.Convert(n))
	}
}

// leastTextShare is how many of the tokens that the server counted must show in the replies' text.
const leastTextShare = 0.5

// finish stores a result, and returns the scope of its requests.
func (s *serve) finish(r *serveResult) *record.Scope {
	reading := s.sink.At
	s.sink.At = r.draft.Line // not the line that ended the result
	scope := s.sink.NewScope(s.serverOf(r))
	for _, v := range r.settings {
		setting(scope, v.name, v.value)
		sent, _ := v.value.Num()
		if completed, ok := r.draft.Num(record.Runs); ok && v.name == "num_prompts" && sent > completed && !r.draft.Has(record.FailedRuns) {
			r.draft.Set(record.FailedRuns, sent-completed)
		}
	}
	for _, line := range r.settingLines {
		scope.Cite(line)
	}
	s.sink.At = reading
	line := r.draft.Line
	r.draft.Scope = scope
	addSummary(s.sink, serveName, r.draft, r.totals)
	if n, ok := r.retokenized.Num(); ok && n < r.totals.output*leastTextShare {
		doubt(s.sink, serveName, line, scope, "The replies hold only "+human.Count(int(n))+" tokens of text, though the server counted "+
			human.Count(int(r.totals.output))+". They may be blank or repeat themselves, which flatters speculation.")
	}
	return scope
}

// serverOf returns the scope of the engine under test, or nil where the backend is only an API's name.
func (s *serve) serverOf(r *serveResult) *record.Scope {
	var engine, model string
	for _, v := range r.settings {
		switch name, _, _ := strings.Cut(v.value.String(), "-"); {
		case v.name == "backend" && (name == "vllm" || name == "sglang"):
			engine = name
		case v.name == "model" || v.name == "model_id" || v.name == "server_info.model_path":
			model = v.value.String()
		}
	}
	if engine == "" {
		return nil
	}
	return s.models.Scope(s.sink, engine, dialect.ModelName(model), r.draft.Line)
}

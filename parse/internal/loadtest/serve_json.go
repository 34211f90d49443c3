package loadtest

import (
	"math"
	"slices"
	"strings"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// resultWords mark the keys that are a test's results. The others, a user's own included, are its settings.
var resultWords = []string{"total_", "_ms", "put", "spec_decode_", "max_output_tokens_per_s", "max_concurrent_requests", "rtfx", "date"}

// Object reads a saved result.
func (s *serve) Object(o *format.JSON) bool {
	if o.Get("output_throughput") == nil || o.Get("completed") == nil {
		return s.guideLLM(o)
	}
	r := &serveResult{draft: s.sink.Draft(serveName, record.Summary, o.Line)}
	for i := range o.Items {
		switch member := &o.Items[i]; {
		case member.Key == "server_info":
			member.EachScalar("", func(name string, v record.Value) {
				if dialect.Tuning(name) {
					r.setting("server_info."+name, v)
				}
			})
		case isResult(member.Key):
			r.read(member.Key, member.Key, numeric(member))
		default:
			r.setting(member.Key, numeric(member))
		}
	}
	began := s.date(r.draft, o)
	scope := s.finish(r)
	if len(o.Get("ttfts").List()) > 0 {
		s.sections.add(scope)
		s.requests(o, scope, began)
	}
	return true
}

func isResult(key string) bool {
	if _, ok := serveFigures[key]; ok || key == "concurrency" { // SGLang's mean, not its limit
		return true
	}
	return slices.ContainsFunc(resultWords, func(w string) bool { return strings.HasPrefix(key, w) || strings.HasSuffix(key, w) })
}

// numeric returns a scalar, as a number where it is one in quotes.
func numeric(j *format.JSON) record.Value {
	if v, ok := j.Num(); ok {
		return record.Num(v)
	}
	return j.Value
}

// date gives a summary the time at which its test ended, and returns when it began on the same clock.
func (s *serve) date(d *record.Draft, o *format.JSON) float64 {
	ended := clock.InLayout("20060102-150405", o.Get("date").Text())
	if ended.Form == clock.None {
		return 0
	}
	began := s.sink.Elapsed(clock.OfUnix(ended.Seconds - dialect.Number(o.Get("duration"))))
	d.Stamp(ended)
	return began
}

// requests reads the parallel arrays of a detailed result, which are in seconds.
func (s *serve) requests(o *format.JSON, scope *record.Scope, began float64) {
	ttfts, gaps, starts, errors := o.Get("ttfts"), o.Get("itls"), o.Get("start_times"), o.Get("errors")
	inputs, outputs := o.Get("input_lens"), o.Get("output_lens")
	// Other members always follow these two, so one that comes last was cut, perhaps within an item.
	if last := &o.Items[len(o.Items)-1]; (last == ttfts || last == gaps) && len(last.Items) > 0 {
		last.Items = last.Items[:len(last.Items)-1]
	}
	origin := math.Inf(1)
	for i := range starts.List() {
		if at := dialect.Number(item(starts, i)); at > 0 {
			origin = min(origin, at)
		}
	}
	for i := range ttfts.List() {
		d := s.sink.Draft(serveName, record.Request, item(ttfts, i).Line)
		d.Scope = scope
		for _, array := range [...]*format.JSON{inputs, outputs, ttfts, starts} {
			if v := item(array, i); v != nil {
				d.Put(array.Key, v.Value)
			}
		}
		dialect.SetNumber(d, record.PromptTokens, item(inputs, i), nil)
		dialect.SetNumber(d, record.ContextTokens, item(inputs, i), nil)
		if ttft := dialect.Number(item(ttfts, i)); item(errors, i).Text() == "" && (ttft > 0 || dialect.Number(item(outputs, i)) > 0) {
			dialect.SetNumber(d, record.OutputTokens, item(outputs, i), nil)
			latencies(d, ttft, item(gaps, i))
		} else {
			d.Status = record.Failed
			d.Put("errors", record.Str(lastLine(item(errors, i).Text())))
		}
		if at := dialect.Number(item(starts, i)); at > 0 {
			total, _ := d.Num(record.TotalS)
			d.Set(record.StartS, began+at-origin)
			d.Set(record.TimeS, began+at-origin+total)
		}
		s.sink.Add(d)
	}
}

// latencies gives a request its times, from its first token and the gaps between its chunks.
func latencies(d *record.Draft, ttft float64, gaps *format.JSON) {
	if ttft <= 0 {
		return // the reply had no text, so nothing was timed
	}
	d.Set(record.TTFTS, ttft)
	if gaps == nil {
		return
	}
	list := gaps.List()
	tokens, _ := d.Num(record.OutputTokens)
	// Clients of mid 2024 put the time to first token among the gaps.
	const sameShare = 0.01
	if len(list) > 0 && float64(len(list)) >= tokens && math.Abs(dialect.Number(&list[0])-ttft) < ttft*sameShare {
		list = list[1:]
	}
	decode := 0.0
	for i := range list {
		decode += dialect.Number(&list[i])
	}
	d.Set(record.TotalS, ttft+decode)
	if isUnstreamed(d) {
		dropStreamTimes(d)
	} else if decode > 0 && tokens > 1 {
		setDecode(d, tokens, decode)
		d.Set(record.ITLS, decode/float64(len(list)))
	}
}

// setDecode gives a request the seconds from its first token to its last, and what follows from them.
func setDecode(d *record.Draft, tokens, seconds float64) {
	if tokens > 1 {
		d.Set(record.DecodeS, seconds)
		d.Set(record.TPOTS, seconds/(tokens-1))
		d.Set(record.DecodeTPS, (tokens-1)/seconds)
	}
}

// lastLine returns the line of a traceback that names the error.
func lastLine(s string) string {
	s = strings.TrimSpace(s)
	return s[strings.LastIndexByte(s, '\n')+1:]
}

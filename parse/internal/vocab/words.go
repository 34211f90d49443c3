package vocab

import (
	"strings"
	"unicode"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// An idea is a set of things that the words of a name speak of.
type idea uint64

const (
	prefill idea = 1 << iota
	prompt
	input
	decode
	eval // decoding to an engine, but scoring to a training script
	output
	firstToken
	perToken
	betweenTokens
	load
	queue
	total
	wall
	endToEnd
	latency
	elapsed
	timing
	allStreams
	eachStream
	throughput
	speed
	rate
	perSecond
	tokens
	count
	length
	steps
	context
	cached
	draft
	accepted
	hit
	kvCache
	memory
	used
	power
	energy
	temperature
	clockSpeed
	utilisation
	gpu
	cpu
	concurrency
	running
	waiting
	runs
	requests
	failures
	samples
	changes
	ollama
	abbreviated // a single letter, which needs the row to bear it out
	setting     // a limit or an option: what was asked for, not what happened
	derived     // a score, a ratio or a difference
	filler      // says nothing about the quantity
)

var ideas = invert(map[idea]string{
	prefill:         "prefill pp ingest",
	prompt:          "prompt",
	input:           "input in eingabe",
	prompt | tokens: "ptok ptoks isl",
	decode:          "decode decoding dec tg gen generation generate generating predicted",
	eval:            "eval",
	output:          "output out completion generated response decoded new ausgabe",
	output | tokens: "otok gtok osl",
	firstToken:      "ttft ftl",
	perToken:        "tpot",
	betweenTokens:   "itl tbt",
	load:            "load loading",
	queue:           "queue queued queueing",
	total:           "total combined",
	wall:            "wall wallclock",
	endToEnd:        "e2e e2el overall",
	latency:         "latency lat duration dur took runtime dauer",
	elapsed:         "elapsed",
	timing:          "time t",
	allStreams:      "agg aggregate aggregated system sys gesamt cumulative",
	eachStream:      "each single",
	throughput:      "throughput thr tput thpt",
	speed:           "speed",
	rate:            "rate",
	perSecond:       "persecond",
	tokens:          "tokens",
	count:           "n num number count cnt",
	length:          "len length size",
	steps:           "steps",
	context:         "context ctx depth",
	cached:          "cached cache reused prefix",
	draft:           "draft drafted spec speculative mtp",
	accepted:        "accepted accept acceptance",
	hit:             "hit",
	kvCache:         "kv",
	memory:          "memory mem ram memoria memória mémoire speicher 内存 память",
	memory | used:   "vram rss footprint 显存",
	used:            "used usage use allocated alloc active draw consumed consumption",
	power:           "power pwr",
	energy:          "energy",
	temperature:     "temp temperature",
	clockSpeed:      "clock clocks clk freq frequency sm sclk",
	utilisation:     "util utilization utilisation busy",
	gpu:             "gpu board card graphics core cuda metal",
	cpu:             "cpu package pkg soc",
	concurrency:     "concurrency concurrent conc parallel streams users clients 并发 并发数",
	running:         "running",
	waiting:         "waiting pending",
	runs:            "runs trials repeats repetitions reps iterations iters rounds",
	requests:        "requests request req reqs prompts",
	failures:        "failed failures errors",
	samples:         "samples readings",
	changes:         "changes",
	ollama:          "ollama",
	setting: `limit cap budget target requested predict threshold slo sla timeout allowed capacity window reserved
		free avail available idle expected theoretical planned warmup tdp tgp limite límite limita`,
	derived: `norm normalized normalised score ratio speedup delta diff change gain improvement rank vs rel relative
		err error stderr sem ci cv var variance margin per cost price efficiency sum loss overhead saved best worst`,
	filler: `the of a is value values server client measured actual observed real est estimated approx reported
		metrics metric stats statistics timings perf performance result results summary data bench benchmark
		inference infer llm model phase current config configuration params parameters settings options args
		meta metadata details successful ok completed`,
})

var statWords = invert(map[record.Stat]string{
	record.Mean:   "mean avg average averages",
	record.SD:     "sd std stdev stddev",
	record.Median: "median med p50",
	record.P95:    "p95",
	record.P99:    "p99",
	record.Min:    "min minimum",
	record.Max:    "max maximum peak",
})

// phrases are rewritten in this order, once every spelling of "tokens" and "s" is one. ^ and $ are the name's ends.
var phrases = [][2]string{
	{" time to first tokens ", " ttft "}, {" to first tokens ", " ttft "}, {" first tokens ", " ttft "}, {" inter tokens ", " itl "},
	{" time between tokens ", " itl "}, {" per output tokens ", " tpot "}, {" per tokens ", " tpot "},
	{" tokens latency ", " tpot "}, {" end to end ", " e2e "}, {" wall clock ", " wall "}, {" warm up ", " warmup "}, {" std dev ", " sd "},
	{" evaluation rate ", " eval rate "}, {" prompt evaluation ", " prefill "}, {" prompt eval ", " prefill "}, {" prompt processing ", " prefill "}, {" prompt proc ", " prefill "},
	{" text generation ", " decode "}, {" tokens generation ", " decode "}, {" sequence length ", " length "},
	{" seq len ", " length "}, {" tokens per s ", " tps "}, {" t per s ", " tps "}, {" tokens s ", " tps "},
	{" per s ", " persecond "}, {" per user ", " each "}, {" per stream ", " each "}, {" per request ", " each "},
	{" per req ", " each "}, {" per seq ", " each "}, {" per slot ", " each "}, {" per client ", " each "},
	{" tps per $", " tps each $"}, {" in ms ", " ms "}, {" in s ", " s "}, {" temp c ", " temp celsius "},
	{" temperature c ", " temp celsius "}, {"^ gpu vram mb $", "^ vram capacity mb $"}, {"^ gpu vram gb $", "^ vram capacity gb $"},
}

func invert[T comparable](lists map[T]string) map[string]T {
	byWord := map[string]T{}
	for v, list := range lists {
		for word := range strings.FieldsSeq(list) {
			byWord[word] = v
		}
	}
	return byWord
}

var symbols = strings.NewReplacer("(s)", "\x00", "/", " per ", "%", " percent ", "°C", " celsius ", "°c", " celsius ", "#", " num ")

// split returns the words of a name in lower case, with phrases as one word.
func split(name string) []string {
	var words []string
	runs := strings.FieldsFunc(symbols.Replace(spellSeconds(name)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, run := range runs {
		words = appendWords(words, run)
	}
	for i, w := range words {
		switch u := scan.UnitSpelled(w); {
		case u == scan.Tokens || w == "tk":
			words[i] = "tokens"
		case u == scan.Seconds:
			words[i] = "s"
		}
	}
	text := "^ " + strings.Join(words, " ") + " $"
	for _, p := range phrases {
		text = strings.ReplaceAll(text, p[0], p[1])
	}
	return strings.Fields(strings.Trim(text, "^$"))
}

// spellSeconds tells the unit in "TTFT(s)" from the plural in "token(s)".
func spellSeconds(name string) string {
	if strings.Contains(strings.ToLower(name), "token(s)") {
		return name
	}
	return strings.ReplaceAll(name, "(s)", " s ")
}

// appendWords splits a run of letters and digits: peakVramGb, pp512, ttftms.
func appendWords(words []string, run string) []string {
	lower := strings.ToLower(run)
	if isWord(lower) {
		return append(words, lower)
	}
	if parts := compound(lower, 3); parts != nil {
		return append(words, parts...)
	}
	var previous rune
	for i, r := range run {
		if i > 0 && (unicode.IsUpper(r) && unicode.IsLower(previous) || unicode.IsDigit(r) != unicode.IsDigit(previous) && !isPercentile(lower[:min(len(lower), 3)])) {
			return appendWords(appendWords(words, run[:i]), run[i:])
		}
		previous = r
	}
	return append(words, lower)
}

// compound splits text into at most n known words of two letters or more, or returns nil.
func compound(text string, n int) []string {
	if len(text) > 1 && isWord(text) {
		return []string{text}
	}
	for i := min(len(text)-2, 12); i >= 3 && n > 1; i-- {
		if isWord(text[:i]) {
			if rest := compound(text[i:], n-1); rest != nil {
				return append([]string{text[:i]}, rest...)
			}
		}
	}
	return nil
}

func isWord(w string) bool {
	_, isStat := statWords[w]
	return isStat || ideas[w] != 0 || scan.UnitSpelled(w) != nil || isPercentile(w)
}

func isPercentile(w string) bool {
	return len(w) >= 2 && len(w) <= 4 && w[0] == 'p' && strings.Trim(w[1:], "0123456789") == ""
}

package serving

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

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

// batch reads a "Prefill batch" or "Decode batch" line, and any that a lost newline joined to it.
// It reports whether l was one.
func (r *sglang) batch(l *text.Line, h sglangHeader) bool {
	for known := false; ; known = true {
		phase, figures := batchPhase(h.message, l.Marks != 0)
		if phase == "" {
			return known
		}
		end := bytes.IndexByte(figures, '[')
		if end < 0 {
			r.interval(l, h, phase, figures)
			return true
		}
		r.interval(l, h, phase, bytes.TrimRight(figures[:end], " "))
		inner, message, _ := bytes.Cut(figures[end+1:], []byte("]"))
		stamp, n := clock.Parse(inner)
		h = sglangHeader{true, stamp, scan.SkipSpace(inner[n:]), scan.SkipSpace(message)}
	}
}

func (r *sglang) interval(l *text.Line, h sglangHeader, phase string, figures []byte) {
	stamp := r.own(l, h.stamp)
	d := r.draft(record.Interval, l, stamp)
	if r.gauges.read(d, l, figures) == 0 {
		r.sink.Drop(d)
		return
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
}

// batchPhase returns a batch line's phase and its figures. Only a marked line is searched past its start.
func batchPhase(b []byte, marked bool) (phase string, figures []byte) {
	i := bytes.IndexByte(b, '#')
	if i < 0 {
		return "", nil
	}
	for _, p := range [...]struct{ opening, phase string }{{"Decode batch", record.Decode}, {"Prefill batch", record.Prefill}} {
		if scan.HasPrefix(b, p.opening) || marked && dialect.Has(b[:i], p.opening) {
			return p.phase, b[i:]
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

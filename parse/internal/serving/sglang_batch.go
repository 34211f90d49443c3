package serving

import (
	"bytes"
	"cmp"
	"math"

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
	"mamba usage":                {field: record.KVUsage, decimals: 2},
	"cache hit rate":             {field: record.CacheHitRate, decimals: percentSign},
	"accept len":                 {field: record.DraftLength, decimals: 2},
	"accept rate":                {field: record.DraftRate, decimals: 2},
}

// fullPool is the usage from which a pool has no room for another request.
const fullPool = 0.95

// A sglangRank is one of the data-parallel schedulers, which report in turn.
type sglangRank struct {
	name              string
	prefill, decode   lastLine
	stage             string // the pipeline stage whose lines count; the others repeat its batches
	eager, statesFull bool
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
	rank := r.rank(h.ranks)
	if rank.stage != string(rankNamed(h.ranks, "PP")) {
		r.sink.Repeats(l.Number)
		return
	}
	d := r.draft(record.Interval, l, stamp)
	if r.gauges.read(d, l, figures) == 0 {
		r.sink.Drop(d)
		return
	}
	switch next := l.Next(); {
	case dialect.Has(figures, "#queue-req"):
	case l.Unended:
		d.Unset(record.KVUsage) // a fuller pool may have followed
	case next != nil && dialect.Has(next.Text, "#queue-req") && !dialect.Has(next.Text, " batch"):
		r.sink.Problem(l.Number, "A batch line of SGLang goes on in the next line, whose figures were not read.")
	}
	d.SetText(record.Phase, phase)
	d.SetText(record.Series, rank.name)
	if rank.name != "" {
		d.SetText(record.Instance, r.sink.InstanceWith(rank.name))
	}
	if phase == record.Prefill {
		rank.prefill.window(d)
	} else {
		rank.decode.window(d)
		r.refineWindow(d)
		eager := dialect.Has(figures, "cuda graph: False")
		if eager && !rank.eager {
			r.reportBatch(l, d, record.TopicSlowPath, h.message)
		}
		rank.eager = eager
	}
	states, _ := scan.MeasureAfter(figures, "mamba usage:")
	fullest, _ := d.Num(record.KVUsage)
	statesFull := states >= fullPool && states >= fullest
	if statesFull && !rank.statesFull {
		r.reportBatch(l, d, record.TopicStatePoolFull, h.message)
	}
	rank.statesFull = statesFull
	r.sink.Add(d)
}

// reportBatch adds an event about a batch, with the requests that it ran.
func (r *sglang) reportBatch(l *text.Line, batch *record.Draft, topic string, message []byte) {
	d := r.event(l, r.lastStamp, record.Warning, message)
	d.SetText(record.Topic, topic)
	if running, ok := batch.Num(record.Running); ok {
		d.Set(record.Needed, running)
	}
	r.sink.Add(d)
}

// refineWindow works out a decode line's window where the clock, with its whole seconds, is too coarse
// to tell it: the line covers a fixed number of steps, in each of which every request gains a token.
func (r *sglang) refineWindow(d *record.Draft) {
	const usualSteps, coarseBelow, tick = 40, 5, 1
	gap, _ := d.Num(record.WindowS)
	running, _ := d.Num(record.Running)
	throughput, _ := d.Num(record.OutputThroughput)
	if gap >= coarseBelow || gap != math.Trunc(gap) || running == 0 || throughput == 0 {
		return
	}
	interval, _ := r.scope.Setup().Option("decode_log_interval")
	steps, _ := scan.Int(interval.Value)
	gained, _ := d.Num(record.DraftLength)
	seconds := float64(cmp.Or(steps, usualSteps)) * running * max(gained, 1) / throughput
	if math.Abs(seconds-gap) < tick {
		d.Set(record.WindowS, seconds)
	}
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
	name := rankNamed(ranks, "DP")
	rank := r.ranks[string(name)]
	if rank == nil {
		rank = &sglangRank{name: string(name), stage: string(rankNamed(ranks, "PP"))}
		if len(r.ranks) < maxSeries {
			r.ranks[rank.name] = rank
		}
	}
	return rank
}

// rankNamed returns the word of a header that begins with a kind of rank, or nothing.
func rankNamed(ranks []byte, kind string) []byte {
	for word, rest := dialect.Word(ranks); len(word) > 0; word, rest = dialect.Word(rest) {
		if scan.HasPrefix(word, kind) {
			return word
		}
	}
	return nil
}

package serving

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

const (
	vllmPeriod    = 10 // seconds between V1's lines, unless VLLM_LOG_STATS_INTERVAL is set
	longestWindow = 120
)

var vllmGauges = map[string]gauge{
	"Avg prompt throughput":     {field: record.InputThroughput, decimals: 1},
	"Avg generation throughput": {field: record.OutputThroughput, decimals: 1},
	"Avg prompt tput":           {field: record.InputThroughput, decimals: 1}, // these four are the Rust frontend's
	"Avg generation tput":       {field: record.OutputThroughput, decimals: 1},
	"Reqs Running":              {field: record.Running},
	"GPU KV cache used":         {field: record.KVUsage, decimals: percentSign},
	"Running":                   {field: record.Running},
	"Waiting":                   {field: record.Waiting},
	"Pending":                   {field: record.Waiting},
	"GPU KV cache usage":        {field: record.KVUsage, decimals: percentSign},
	"Prefix cache hit rate":     {field: record.CacheHitRate, decimals: percentSign},
	"Mean acceptance length":    {field: record.DraftLength, decimals: 2},
	"Accepted":                  {field: record.DraftAccepted},
	"Drafted":                   {field: record.DraftTokens},
}

// percentSign stands for the decimals of a gauge that is cut unless its sign follows.
const percentSign = math.MaxInt16

// A vllmEngine is one of the data-parallel engines, which report in turn.
type vllmEngine struct {
	name            string
	scope           *record.Scope
	at, gap, period float64
	timed, busy     bool
	swapped         bool
}

// stats reads a periodic line, and any that a lost newline joined to it.
func (r *vllm) stats(l *text.Line, stamp clock.Stamp, message []byte) bool {
	for known := false; ; known = true {
		part, next, _ := bytes.Cut(message, []byte("INFO "))
		if !r.statsPart(l, stamp, part) && !known {
			return false
		}
		if len(next) == 0 {
			return true
		}
		var ok bool
		_, stamp, message, ok = vllmHeader(message[len(part):])
		if !ok {
			return true
		}
	}
}

func (r *vllm) statsPart(l *text.Line, stamp clock.Stamp, b []byte) bool {
	var engine []byte
	if scan.HasPrefix(b, "Engine ") || len(b) > 0 && scan.IsDigit(b[0]) { // or "4 Engines Aggregated: "
		engine, b, _ = bytes.Cut(b, []byte(": "))
	}
	switch {
	case scan.HasAnyPrefix(b, "Avg prompt throughput:", "Avg prompt tput:", "Avg generation throughput:"):
		r.window(l, stamp, engine, b)
	case scan.HasPrefix(b, "SpecDecoding metrics:"):
		r.speculation(l, stamp, b[len("SpecDecoding metrics:"):])
	case scan.HasPrefix(b, "Speculative metrics:"):
		r.speculationSoFar(l, stamp, b[len("Speculative metrics:"):])
	case scan.HasPrefix(b, "Prefix cache hit rate: GPU:"):
		if v, ok := scan.MeasureAfter(b, "GPU:"); ok && r.open != nil && dialect.Has(b, "%") {
			r.open.Put("Prefix cache hit rate", record.Num(v))
			r.open.Set(record.CacheHitRate, scan.Percent.Convert(v))
		}
	case scan.HasAnyPrefix(b, "Avg prompt ", "Avg generation "):
		dialect.Unread(r.sink, l, "A throughput line of vLLM")
	default:
		return false
	}
	return true
}

func (r *vllm) flush() { dialect.Flush(r.sink, &r.open) }

func (r *vllm) window(l *text.Line, stamp clock.Stamp, engine, b []byte) {
	r.flush()
	d := r.draft(record.Interval, l, stamp)
	if r.gauges.read(d, l, b) == 0 {
		r.sink.Drop(d)
		return
	}
	r.open, r.openStamp = d, stamp
	e := r.engine(engine)
	d.Scope = e.scope
	d.SetText(record.Series, e.name)
	swapped, isV0 := scan.IntAfter(b, "Swapped:")
	seconds := e.window(d, isV0)
	if since := stamp.Seconds - r.listeningAt; r.builtAt > 0 && r.listeningAt >= r.builtAt && since > 0 && since <= e.period+1 && e.gap == 0 {
		seconds = stamp.Seconds - r.builtAt
	}
	d.Set(record.WindowS, dialect.Positive(seconds))
	if preempted, _ := scan.IntAfter(b, "Preemptions:"); preempted > 0 || swapped > 0 && !e.swapped {
		r.report(l, stamp, record.TopicKVFull, b)
	}
	e.swapped = swapped > 0
}

// engine returns the engine that a line names. Even a lone one is "Engine 000", so each gets its rank only once there are two.
func (r *vllm) engine(name []byte) *vllmEngine {
	if e := r.engines[string(name)]; e != nil {
		return e
	}
	e := &vllmEngine{name: string(name), scope: r.scope, period: vllmPeriod}
	if len(r.engines) == maxSeries {
		return e
	}
	e.scope = r.sink.NewScope(r.scope)
	r.engines[e.name] = e
	var ranked []*vllmEngine
	for _, other := range r.engines {
		if scan.HasPrefix(other.name, "Engine ") {
			ranked = append(ranked, other)
		}
	}
	if len(ranked) > 1 {
		slices.SortFunc(ranked, func(a, b *vllmEngine) int { return strings.Compare(a.name, b.name) })
		for _, other := range ranked {
			rank, _ := scan.Int(other.name[len("Engine "):])
			other.scope.Set(record.Instance, record.Str(r.sink.InstanceWith("DP"+strconv.Itoa(rank))))
		}
	}
	return e
}

// window returns the seconds that a line covers, or 0. V0 prints every window. V1 falls silent
// after an empty one, so there a gap shows the period only when it follows traffic.
func (e *vllmEngine) window(d *record.Draft, isV0 bool) float64 {
	at, timed := d.Num(record.TimeS)
	in, _ := d.Num(record.InputThroughput)
	out, _ := d.Num(record.OutputThroughput)
	gap := at - e.at
	if !timed || !e.timed || gap < 0 || gap > longestWindow || !isV0 && !e.busy {
		gap = 0
	}
	// The clock has whole seconds. One long gap may be lines left out of a paste; two alike are the period.
	if gap > 0 && math.Abs(gap-e.period) > 1 && (gap < e.period || math.Abs(gap-e.gap) <= 1) {
		e.period = gap
	}
	e.at, e.gap, e.timed, e.busy = at, gap, timed, in > 0 || out > 0
	if isV0 {
		return gap
	}
	return e.period
}

package serving

import (
	"bytes"
	"cmp"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// sglangStart sums the memory that the first rank reports in parts.
type sglangStart struct {
	rank       string
	named      bool
	loads      int
	kv, graphs float64
	loadBegan  float64
}

// starting reads a message about the engine's start, and reports whether it was one.
func (r *sglang) starting(l *text.Line, h sglangHeader) bool {
	if rest, ok := scan.Cut(h.message, "server_args="); ok {
		r.settled = r.settled || r.scope != nil && r.scope.Setup().Model != ""
		if r.restart() {
			clear(r.ranks)
			r.startUp = sglangStart{}
		}
		r.own(l, h.stamp)
		r.reach(l, record.Starting)
		r.takePasted()
		list := rest[bytes.IndexAny(rest, "({")+1:]
		dialect.SetArguments(r.describe(l), list, record.Option{Line: l.Number})
		for name, raw := range dialect.Arguments(list) {
			r.argument(name, dialect.Literal(raw))
		}
		return true
	}
	step := dialect.StepOf(sglangMilestones, h.message)
	if step != record.NoStep && (h.found || l.Marks != 0) {
		r.own(l, h.stamp)
		r.reach(l, step)
		r.warmingUp = r.warmingUp && step != record.Ready
	}
	for _, s := range sglangStartLines {
		if scan.HasPrefix(h.message, s.opening) {
			h.stamp = r.own(l, h.stamp)
			if !r.startUp.named {
				r.startUp.rank, r.startUp.named = string(h.ranks), true
			}
			r.describe(l)
			if string(h.ranks) == r.startUp.rank || s.anyRank {
				s.read(r, l, h)
			}
			return true
		}
	}
	return false
}

var sglangMilestones = []dialect.Milestone{
	{Opening: "Init torch distributed", Step: record.ConnectingRanks},
	{Opening: "Init nccl begin", Step: record.ConnectingRanks},
	{Opening: "sglang is using nccl", Step: record.ConnectingRanks},
	{Opening: "Load weight begin", Step: record.LoadingWeights},
	{Opening: "Load weight end", Step: record.AllocatingCache},
	{Opening: "KV Cache is allocated", Step: record.AllocatingCache},
	{Opening: "Memory pool end", Step: record.AllocatingCache},
	{Opening: "Entering DeepGEMM JIT", Step: record.Compiling},
	{Opening: "Capture ", Step: record.CapturingGraphs},
	{Opening: "max_total_num_tokens=", Step: record.WarmingUp},
	{Opening: "The server is fired up", Step: record.Ready},
}

var sglangStartLines = []struct {
	opening string
	read    func(*sglang, *text.Line, sglangHeader)
	anyRank bool
}{
	{"Load weight begin", (*sglang).loadBegins, false},
	{"Load weight end", (*sglang).loadEnds, false},
	{"KV Cache is allocated", (*sglang).kvCache, false},
	{"Capture ", (*sglang).graphs, false},
	{"max_total_num_tokens=", (*sglang).limits, true},
}

func (r *sglang) loadBegins(l *text.Line, h sglangHeader) {
	r.startUp.loadBegan = h.stamp.Seconds
	if free, ok := gibibytesAfter(h.message, "avail mem="); ok {
		r.freeMemory(l, free, 0)
	}
}

func (r *sglang) loadEnds(l *text.Line, h sglangHeader) {
	use := record.UseWeights
	r.startUp.loads++
	if r.startUp.loads > 1 {
		use = record.UseDraftModel
	}
	if size, ok := gibibytesAfter(h.message, "mem usage="); ok {
		r.allocate(l, use, size)
	}
	seconds := 0.0
	if r.startUp.loadBegan > 0 {
		seconds = h.stamp.Seconds - r.startUp.loadBegan
	}
	_, facts, _ := bytes.Cut(h.message, []byte("."))
	for name, raw := range dialect.Arguments(facts) {
		switch setup := r.scope.Setup(); {
		case name == "quant" && use == record.UseWeights:
			setup.Quant = cmp.Or(setup.Quant, string(raw))
		case name == "type" && use == record.UseWeights:
			setup.Shape.Architecture, setup.Shape.Line = string(raw), l.Number
		case name == "elapsed":
			seconds, _ = scan.Measure(raw)
		}
	}
	r.loaded(l, h.stamp, seconds, h.message)
}

// kvCache reads one pool, of which a hybrid model and a draft model add more.
func (r *sglang) kvCache(l *text.Line, h sglangHeader) {
	for _, part := range [...]string{", K size:", "V size:"} { // the second also finds "KV size:"
		if size, ok := gibibytesAfter(h.message, part); ok {
			r.startUp.kv += size
		}
	}
	r.allocate(l, record.UseKVCache, r.startUp.kv)
	if rest, ok := scan.After(h.message, "dtype:"); ok && r.scope.Setup().KeyType == "" {
		if name, _, whole := strings.Cut(string(rest), ","); whole {
			setup := r.scope.Setup()
			setup.KeyType = strings.TrimPrefix(name, "torch.")
			setup.ValueType = setup.KeyType
		}
	}
}

func (r *sglang) graphs(l *text.Line, h sglangHeader) {
	if size, ok := gibibytesAfter(h.message, "mem usage="); ok && dialect.Has(h.message, "graph end") {
		r.startUp.graphs += size
		r.allocate(l, record.UseGraphs, r.startUp.graphs)
	}
}

func (r *sglang) limits(l *text.Line, h sglangHeader) {
	list := h.message
	if !l.Unended {
		list = append(bytes.Clone(list), ',')
	}
	for name, raw := range dialect.Arguments(list) {
		switch v := dialect.Literal(raw); name {
		case "max_total_num_tokens":
			r.scope.Put(name, v)
			r.scope.Setup().KVTokens = dialect.Whole(v)
		case "context_len":
			r.argument("context_length", v)
		default:
			r.argument(name, v)
		}
	}
}

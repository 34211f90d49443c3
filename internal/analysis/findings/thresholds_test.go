package findings_test

import (
	"maps"
	"slices"
	"testing"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// A boundary is a log with one figure in it, a value at which a rule stops short of a severity, and a close one at which it reaches it.
type boundary struct {
	id            doc.FindingID
	severity      doc.Severity
	figure        string
	short, enough float64
	build         func(l *log, x float64)
}

func with(n nums, f record.Field, x float64) nums {
	n = maps.Clone(n)
	n[f] = x
	return n
}

func missing(l *log, lostS, otherS float64) {
	l.request(nums{record.MatchedTokens: 4000, record.CachedTokens: 0, record.PromptTokens: 4000, record.PrefillS: lostS, record.DecodeS: otherS})
}

func loading(l *log, prefillS float64, loads ...float64) {
	for _, load := range loads {
		l.add(record.Request, nums{record.LoadS: load, record.PrefillS: prefillS, record.DecodeS: 1, record.TotalS: load + prefillS + 1}, nil)
	}
}

func atDepths(l *log, step float64, speeds ...float64) {
	l.format = "llama-bench"
	for i, tps := range speeds {
		l.add(record.Summary, nums{record.ContextTokens: step * float64(i), record.DecodeTPS: tps}, nil)
	}
}

func atLoads(l *log, busyWindows int, total, kvGrowth float64) {
	for range 4 {
		l.add(record.Interval, nums{record.Running: 1, record.OutputThroughput: 100, record.KVUsage: 0}, nil)
	}
	for i := range busyWindows + 1 {
		l.add(record.Interval, nums{record.Running: 2, record.OutputThroughput: total, record.KVUsage: kvGrowth * float64(i)}, nil)
	}
}

// dipping serves a request every 30 s, of which the last 3 in every 12 are slower.
func dipping(l *log, cycles int, ratio float64) {
	for i := range 12*cycles + 6 {
		tps := 50.0
		if i%12 >= 9 {
			tps /= ratio
		}
		l.request(nums{record.TimeS: 30 * float64(i), record.OutputTokens: 100, record.DecodeTPS: tps})
	}
}

// serving adds windows under a varying load. Halfway, they get slower and the KV cache's usage changes.
func serving(l *log, ratio, laterUsage float64) {
	for i, tps := range level(80, 100) {
		running, usage := float64(8+i%4), 0.3
		if i >= 40 {
			tps, usage = tps/ratio, laterUsage
		}
		l.add(record.Interval, nums{record.TimeS: 10 * float64(i), record.Running: running, record.OutputThroughput: tps * running / 2, record.KVUsage: usage}, nil)
	}
}

func pacedPair(l *log, served, ttft float64) {
	l.add(record.Summary, with(with(pacedTest, record.RequestRate, 10), record.TTFTS, 0.1), nil)
	l.add(record.Summary, with(with(pacedTest, record.RequestRate, served), record.TTFTS, ttft), nil)
}

func recomputing(l *log, prompts ...float64) {
	for _, n := range prompts {
		l.request(nums{record.CachedTokens: 0, record.PromptTokens: n, record.PrefillTPS: 5000, record.OutputTokens: 100})
	}
}

func prefilling(l *log, tokens float64, speeds []float64) {
	for _, tps := range speeds {
		l.request(nums{record.PromptTokens: tokens, record.PrefillTPS: tps})
	}
}

func hosting(l *log, host, gpu float64) {
	l.start(record.Setup{Layers: 49, GPULayers: 49, Memory: []record.Allocation{
		{OnHost: true, Use: record.UseWeights, Bytes: host}, {Use: record.UseWeights, Bytes: gpu},
	}})
}

var (
	pacedTest = nums{record.OfferedRate: 10, record.RequestRate: 4, record.TTFTS: 50, record.WindowS: 400}
	drafted   = nums{record.OutputTokens: 1000, record.DecodeS: 10, record.DraftTokens: 1000, record.DraftAccepted: 0}
	quickRead = nums{record.PromptTokens: 40, record.OutputTokens: 100, record.DecodeTPS: 50}
)

var boundaries = []boundary{
	{doc.IDDecodeDrop, doc.Warning, "ratio", 1.21, 1.25, func(l *log, x float64) { l.generate(slices.Concat(level(20, 50), level(20, 50/x))) }},
	{doc.IDDecodeDrop, doc.Problem, "ratio", 1.49, 1.51, func(l *log, x float64) { l.generate(slices.Concat(level(10, 50), level(10, 50/x))) }},
	{doc.IDDecodeDrop, doc.Warning, "ratio over three points", 1.55, 1.7, func(l *log, x float64) { l.generate(slices.Concat(level(10, 50), level(3, 50/x))) }},
	{doc.IDDecodeDrop, doc.Warning, "ratio over the last two points", 1.98, 2.05, func(l *log, x float64) { l.generate(append(level(10, 50), 50/x, 50/x)) }},
	{doc.IDDecodeDrop, doc.Warning, "slowest earlier point", 31.5, 32.5, func(l *log, x float64) { l.generate(append(level(6, 50), x, 50, 50, 20, 20)) }},
	{doc.IDDecodeDrop, doc.Warning, "points of a dip", 4, 5, func(l *log, x float64) { l.generate(slices.Concat(level(30, 50), level(int(x), 10), level(30, 50))) }},
	{doc.IDDecodeDrop, doc.Warning, "points of a burst", 10, 11, func(l *log, x float64) {
		l.generate(slices.Concat(level(10, 50), level(int(x), 120), level(10, 50)))
	}},
	{doc.IDDecodeDrop, doc.Warning, "ratio with drafts", 1.58, 1.62, func(l *log, x float64) { drafting(1500, level(10, 50), level(10, 50/x))(l) }},
	{doc.IDDecodeDrop, doc.Warning, "ratio at twice the cost of depth", 2.25, 2.35, func(l *log, x float64) {
		l.serve(950, level(8, 50))
		l.serve(3950, level(8, 50/x))
	}},
	{doc.IDDecodeDrop, doc.Problem, "ratio of throughput", 1.58, 1.62, func(l *log, x float64) { serving(l, x, 0.3) }},
	{doc.IDDecodeDrop, doc.Problem, "KV cache usage", 0.35, 0.33, func(l *log, x float64) { serving(l, 2, x) }},
	{doc.IDDecodeDrop, doc.Problem, "point before the last two", 26.1, 25.9, func(l *log, x float64) { l.generate(append(level(8, 50), 33, 50, 50, x, 20, 20)) }},
	{doc.IDDecodeDrop, doc.Problem, "shared requests", 17, 20, func(l *log, x float64) {
		for _, tps := range slices.Concat(level(30, 50), level(int(x), 20), level(60, 50)) {
			l.request(nums{record.OutputTokens: 100, record.DecodeTPS: tps, record.Concurrency: 4})
		}
	}},
	{doc.IDPeriodic, doc.Warning, "slow requests between the dips", 2, 1, func(l *log, x float64) {
		for i := range 12*20 + 6 {
			tps := 50.0
			if i%12 >= 9 || i%12 == 3+i/12%3 && i/12%5 < int(x) {
				tps = 25
			}
			l.request(nums{record.TimeS: 30 * float64(i), record.OutputTokens: 100, record.DecodeTPS: tps})
		}
	}},
	{doc.IDDecodeDepth, doc.Note, "speed at the middle depth", 30, 30.5, func(l *log, x float64) { atDepths(l, 4096, 60, x, 35) }},
	{doc.IDLongReply, doc.Note, "windows", 30, 31, func(l *log, x float64) {
		for i := range int(x) {
			l.add(record.Interval, nums{record.TimeS: 10 * float64(i), record.Running: 1, record.KVUsage: 0.1, record.OutputThroughput: 50}, nil)
		}
	}},
	{doc.IDQueueing, doc.Warning, "rate served beside a lighter test", 9, 8.9, func(l *log, x float64) { pacedPair(l, x, 2.1) }},
	{doc.IDQueueing, doc.Warning, "TTFT beside a lighter test", 1.9, 2.1, func(l *log, x float64) { pacedPair(l, 8, x) }},
	{doc.IDCacheMiss, doc.Note, "growth of a turn", 1.55, 1.53, func(l *log, x float64) { recomputing(l, 2000, 2300, 2500, 2500*x) }},
	{doc.IDCacheMiss, doc.Note, "last turn", 2590, 2591, func(l *log, x float64) { recomputing(l, 2000, 2300, 2500, x) }},
	{doc.IDCacheMiss, doc.Note, "turns that miss", 2, 3, func(l *log, x float64) {
		sizes := growingPrompts(12)
		for i := 1; i < len(sizes); i++ {
			cached := sizes[i-1]
			if i%3 == 0 && i/3 <= int(x) {
				cached = 0
			}
			l.request(nums{record.CachedTokens: cached, record.PromptTokens: sizes[i] - cached, record.PrefillTPS: 500, record.OutputTokens: 100})
		}
	}},
	{doc.IDCacheSwap, doc.Note, "each of ten", 0.99, 1, func(l *log, x float64) {
		for range 10 {
			l.event(record.TopicCacheUpdate, nums{record.TotalS: x})
		}
	}},
	{doc.IDOutlier, doc.Note, "speed among scattered runs", 28, 27, func(l *log, x float64) {
		l.runs("m", []float64{45, 55, 50, 47.5, x, 52.5, 50, 47.5, 55, 52.5, 50, 50, 47.5})
	}},
	{doc.IDReportedDiffers, doc.Note, "printed median", 1.019, 1.021, func(l *log, x float64) {
		for _, ttft := range []float64{0.5, 1, 2} {
			l.add(record.Request, nums{record.TTFTS: ttft}, nil)
		}
		l.add(record.Summary, nums{record.TTFTS.With(record.Median): x, record.Runs: 3}, nil)
	}},
	{doc.IDPrefillDrop, doc.Problem, "prompt", 99, 100, func(l *log, x float64) { prefilling(l, x, slices.Concat(level(8, 900), level(8, 400))) }},
	{doc.IDPeriodic, doc.Warning, "dips", 2, 3, func(l *log, x float64) { dipping(l, int(x), 2) }},
	{doc.IDPeriodic, doc.Warning, "ratio", 1.34, 1.36, func(l *log, x float64) { dipping(l, 5, x) }},
	{doc.IDDrift, doc.Warning, "ratio on a server", 1.25, 1.32, func(l *log, x float64) { l.serve(500, deepening(100, 50, x)) }},
	{doc.IDDrift, doc.Warning, "requests", 47, 48, func(l *log, x float64) { l.serve(500, deepening(int(x), 50, 2)) }},
	{doc.IDDrift, doc.Note, "ratio over repeats", 1.049, 1.051, func(l *log, x float64) { l.runs("m", deepening(5, 50, x)) }},
	{doc.IDDrift, doc.Warning, "ratio over repeats", 1.149, 1.151, func(l *log, x float64) { l.runs("m", deepening(5, 50, x)) }},
	{doc.IDThroughputCollapse, doc.Problem, "total", 51, 50, func(l *log, x float64) { atLoads(l, 3, x, 0) }},
	{doc.IDThroughputCollapse, doc.Problem, "windows", 2, 3, func(l *log, x float64) { atLoads(l, int(x), 10, 0) }},
	{doc.IDThroughputCollapse, doc.Problem, "growth of the cache", 0.011, 0.009, func(l *log, x float64) { atLoads(l, 3, 10, x) }},
	{doc.IDConcurrency, doc.Note, "total", 175, 173, func(l *log, x float64) { atLoads(l, 3, x, 0) }},
	{doc.IDDecodeDepth, doc.Note, "ratio", 1.19, 1.21, func(l *log, x float64) { atDepths(l, 4096, deepening(3, 60, x)...) }},
	{doc.IDDecodeDepth, doc.Note, "step in depth", 499, 500, func(l *log, x float64) { atDepths(l, x, 60, 50, 40) }},
	{doc.IDDecodeDepth, doc.Warning, "speed past a cliff", 27.1, 26.9, func(l *log, x float64) { atDepths(l, 4096, 60, 58, 56, 54, x, x) }},
	{doc.IDDraft, doc.Note, "tokens", 9, 10, func(l *log, x float64) { l.request(with(drafted, record.DraftTokens, x)) }},
	{doc.IDDraftUseless, doc.Warning, "tokens", 99, 100, func(l *log, x float64) { l.request(with(drafted, record.DraftTokens, x)) }},
	{doc.IDDraftUseless, doc.Warning, "accepted", 100, 99, func(l *log, x float64) { l.request(with(drafted, record.DraftAccepted, x)) }},
	{doc.IDDraftUseless, doc.Warning, "reply", 380, 400, func(l *log, x float64) {
		l.request(with(with(drafted, record.DraftAccepted, 90), record.OutputTokens, x))
	}},

	{doc.IDStall, doc.Problem, "windows", 6, 7, func(l *log, x float64) { stalling(int(x), 1, 0)(l) }},
	{doc.IDStall, doc.Problem, "silence", 299, 300, func(l *log, x float64) { silentFor(x)(l) }},
	{doc.IDStall, doc.Problem, "longest request", 121, 120, func(l *log, x float64) { l.request(nums{record.TimeS: 0, record.TotalS: x}); silentFor(600)(l) }},
	{doc.IDTimeout, doc.Problem, "seconds", 0.99, 1, func(l *log, x float64) { failedAfter(x, x, x)(l) }},
	{doc.IDTimeout, doc.Problem, "requests", 2, 3, func(l *log, x float64) { failedAfter(slices.Repeat([]float64{5}, int(x))...)(l) }},
	{doc.IDTimeout, doc.Problem, "shortest", 96.9, 97.1, func(l *log, x float64) { failedAfter(x, 100, 100)(l) }},
	{doc.IDTimeout, doc.Problem, "one failure's seconds", 120.4, 120.2, func(l *log, x float64) { failedAfter(x)(l) }},
	{doc.IDFailed, doc.Problem, "failures among 100 successes", 100, 101, func(l *log, x float64) {
		l.add(record.Summary, nums{record.Runs: 100, record.FailedRuns: x}, nil)
	}},
	{doc.IDKVFull, doc.Warning, "usage", 0.949, 0.95, func(l *log, x float64) { windows(x, 5)(l) }},
	{doc.IDKVFull, doc.Problem, "last window's queue", 0, 1, func(l *log, x float64) { windows(0.99, 5, 5, x)(l) }},
	{doc.IDQueueing, doc.Warning, "last window's queue", 0, 1, func(l *log, x float64) { windows(0.4, 5, 5, x)(l) }},
	{doc.IDQueueing, doc.Note, "wait", 0.99, 1, func(l *log, x float64) { l.request(nums{record.QueueS: x, record.TotalS: 2}) }},
	{doc.IDQueueing, doc.Note, "total", 21, 20, func(l *log, x float64) { l.request(nums{record.QueueS: 2, record.TotalS: x}) }},
	{doc.IDQueueing, doc.Warning, "wait", 9.9, 10, func(l *log, x float64) { l.request(nums{record.QueueS: x, record.TotalS: 20}) }},
	{doc.IDQueueing, doc.Warning, "rate served", 5, 4.9, func(l *log, x float64) { l.add(record.Summary, with(pacedTest, record.RequestRate, x), nil) }},
	{doc.IDQueueing, doc.Warning, "TTFT", 40, 41, func(l *log, x float64) { l.add(record.Summary, with(pacedTest, record.TTFTS, x), nil) }},
	{doc.IDWeightsOnHost, doc.Note, "bytes", 7.9e9, 8e9, func(l *log, x float64) { hosting(l, x, 1e9) }},
	{doc.IDWeightsOnHost, doc.Note, "bytes on the GPU", 15.1e9, 14.9e9, func(l *log, x float64) { hosting(l, 10e9, x) }},
	{doc.IDTooManyThreads, doc.Warning, "threads", 8, 9, func(l *log, x float64) { l.start(record.Setup{Threads: int(x), Cores: 8}) }},

	{doc.IDCacheMiss, doc.Note, "tokens", 63, 64, func(l *log, x float64) {
		l.request(nums{record.MatchedTokens: 1000 + x, record.CachedTokens: 1000, record.PromptTokens: 500})
	}},
	{doc.IDCacheMiss, doc.Note, "tokens of 100,000", 199, 201, func(l *log, x float64) {
		l.request(nums{record.MatchedTokens: 100_000, record.CachedTokens: 100_000 - x, record.PromptTokens: 500})
	}},
	{doc.IDCacheMiss, doc.Warning, "seconds", 9.9, 10, func(l *log, x float64) { missing(l, x, 1) }},
	{doc.IDCacheMiss, doc.Warning, "other work", 381, 379, func(l *log, x float64) { missing(l, 20, x) }},
	{doc.IDCacheMiss, doc.Problem, "seconds", 59, 60, func(l *log, x float64) { missing(l, x, 1) }},
	{doc.IDCacheMiss, doc.Problem, "other work", 301, 299, func(l *log, x float64) { missing(l, 100, x) }},
	{doc.IDCacheSwap, doc.Note, "seconds", 4.9, 5, func(l *log, x float64) { l.event(record.TopicCacheUpdate, nums{record.TotalS: x}) }},
	{doc.IDLoadDominates, doc.Note, "prefill", 2, 1.99, func(l *log, x float64) { loading(l, x, 2) }},
	{doc.IDLoadDominates, doc.Note, "load", 0.099, 0.1, func(l *log, x float64) { loading(l, 0.01, x) }},
	{doc.IDLoadDominates, doc.Warning, "longest load", 0.61, 0.59, func(l *log, x float64) { loading(l, 0.01, 0.2, 0.3, x) }},
	{doc.IDLoadDominates, doc.Warning, "cold load", 1, 0.99, func(l *log, x float64) { loading(l, 0.01, 0.5, 0.5, x) }},

	{doc.IDCachedPrefill, doc.Warning, "prefill", 0.0051, 0.0049, func(l *log, x float64) { l.request(with(quickRead, record.PrefillS, x)) }},
	{doc.IDCachedPrefill, doc.Warning, "tokens in one pass", 499, 501, func(l *log, x float64) {
		l.request(with(with(quickRead, record.PrefillS, 0.02), record.PromptTokens, x))
	}},
	{doc.IDFewRuns, doc.Note, "runs", 4, 3, func(l *log, x float64) { l.runs("m", level(int(x), 50)) }},
	{doc.IDIncomplete, doc.Note, "runs of 100", 98, 97, func(l *log, x float64) { sweeping(100, int(x))(l) }},
	{doc.IDIncomplete, doc.Warning, "runs of 100", 75, 74, func(l *log, x float64) { sweeping(100, int(x))(l) }},
	{doc.IDOutlier, doc.Note, "speed", 40.1, 39.9, func(l *log, x float64) { l.runs("m", slices.Concat(level(5, 50), []float64{x}, level(5, 50))) }},
	{doc.IDNoisy, doc.Note, "deviation", 14.9, 15, func(l *log, x float64) {
		l.add(record.Summary, nums{record.DecodeTPS: 100, record.DecodeTPS.With(record.SD): x}, nil)
	}},
	{doc.IDChunkedTokens, doc.Note, "latency", 1.49, 1.5, func(l *log, x float64) { l.add(record.Summary, nums{record.ITLS: x, record.TPOTS: 1}, nil) }},
}

func TestThresholds(t *testing.T) {
	for _, b := range boundaries {
		reaches := func(x float64) bool {
			l := newLog()
			b.build(l, x)
			return slices.ContainsFunc(withID(l.findings(), b.id), func(f doc.Finding) bool { return f.Severity.Compare(b.severity) <= 0 })
		}
		if reaches(b.short) || !reaches(b.enough) {
			t.Errorf("%s, %s: want a %s at %v and not at %v; got %v and %v", b.id, b.figure, b.severity, b.enough, b.short, reaches(b.enough), reaches(b.short))
		}
	}
}

func TestSpeedComesBack(t *testing.T) {
	risingTo := func(tps float64) func(*log) { return generating(level(10, 50), level(10, 10), level(10, tps)) }
	check(t, doc.IDDecodeDrop, []ruleCase{
		{"over three fifths of the way", risingTo(34.2), []want{{says: "came back"}}},
		{"under", risingTo(33.8), []want{{says: "no recovery"}}},
	})
}

func TestEvictedOrIdle(t *testing.T) {
	loadingEvery := func(seconds float64) func(*log) {
		return func(l *log) {
			for i, model := range []string{"a", "b", "a", "b"} {
				l.add(record.Event, nums{record.TimeS: seconds * float64(i)}, texts{record.Topic: record.TopicLoad, record.Model: model})
			}
		}
	}
	check(t, doc.IDReloads, []ruleCase{
		{"back within five minutes", loadingEvery(149), []want{{says: "evicting"}}},
		{"later", loadingEvery(150), []want{{says: "idle"}}},
	})
}

package findings_test

import (
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func TestCache(t *testing.T) {
	matching := func(matched float64, topics ...string) func(*log) {
		return func(l *log) {
			for _, topic := range topics {
				l.event(topic, nil)
			}
			n := nums{record.CachedTokens: 1000, record.PromptTokens: 4000, record.PrefillS: 8}
			if matched > 0 {
				n[record.MatchedTokens] = matched
			}
			l.request(n)
		}
	}
	chat := func(reuse float64, prompts ...float64) func(*log) {
		return func(l *log) {
			for i, n := range prompts {
				cached := reuse * prompts[max(i-1, 0)]
				l.request(nums{record.CachedTokens: cached, record.PromptTokens: n - cached, record.PrefillTPS: 500, record.OutputTokens: 100})
			}
		}
	}
	check(t, "cache-miss", []ruleCase{
		{"a partial roll-back", matching(4000), []want{{doc.Note, 1, values{"tokens": 3000, "lost_s": 6}, "--ctx-checkpoints"}}},
		{"announced, with no match told", matching(0, record.TopicCacheMiss), []want{{values: values{"tokens": 4000, "lost_s": 8}}}},
		{"a chat with no reuse", chat(0, 2000, 2300, 2450, 2900), []want{{doc.Warning, 0, values{"tokens": 6750, "lost_s": 13.5}, "cache_prompt"}}},
		{"all but a few tokens reused", matching(1005), nil},
		{"a chat with reuse", chat(1, 2000, 2300, 2450, 2900), nil},
		{"a benchmark's even steps", chat(0, 2000, 2500, 3000, 3500, 4000), nil},
		{"a long log of random prompts", chat(0, randomPrompts(20_000)...), nil},
		{"a long chat among random prompts", chat(0, append(randomPrompts(2000), growingPrompts(30)...)...), []want{{says: "keep growing"}}},
		{"unrelated prompts", chat(0, 1808, 1809, 1816, 2368), nil},
	})
	check(t, "cache-swap", []ruleCase{
		{"slow", events(nums{record.TotalS: 4}, record.TopicCacheUpdate, record.TopicCacheUpdate), []want{{values: values{"lost_s": 8}}}},
		{"quick", events(nums{record.TotalS: 0.02}, record.TopicCacheUpdate), nil},
	})
}

func randomPrompts(n int) []float64 {
	rng, sizes := rand.New(rand.NewPCG(3, 4)), make([]float64, n)
	for i := range sizes {
		sizes[i] = float64(200 + rng.IntN(12_000))
	}
	return sizes
}

func growingPrompts(n int) []float64 {
	sizes := []float64{2000}
	for i := range n {
		sizes = append(sizes, sizes[i]+float64(150+100*(i%3)))
	}
	return sizes
}

func TestImpossiblePrefill(t *testing.T) {
	timed := func(tokens, seconds float64, more nums) func(*log) {
		return func(l *log) {
			n := nums{record.PromptTokens: tokens, record.PrefillS: seconds, record.OutputTokens: 100, record.DecodeTPS: 50}
			maps.Copy(n, more)
			l.request(n)
		}
	}
	check(t, "cached-prefill", []ruleCase{
		{"quicker than one token", timed(40, 0.002, nil), []want{{doc.Warning, 1, values{"count": 1}, "20,000 tok/s cannot be real"}}},
		{"a long prompt in one pass", timed(3000, 0.025, nil), []want{{says: "3,000 tokens in 25.0 ms"}}},
		{"a short prompt in one pass", timed(128, 0.02, nil), nil},
		{"a fast GPU", timed(8000, 0.25, nil), nil},
		{"decode slowed by other streams", timed(40, 0.002, nums{record.Concurrency: 16}), nil},
		{"reuse counted apart", timed(40, 0.002, nums{record.CachedTokens: 0}), nil},
	})
}

func TestDrafts(t *testing.T) {
	drafts := func(accepted, drafted float64) func(*log) {
		return func(l *log) {
			l.request(nums{record.OutputTokens: 400, record.DecodeS: 10, record.DraftAccepted: accepted, record.DraftTokens: drafted})
		}
	}
	check(t, "draft", []ruleCase{
		{"useful", drafts(300, 600), []want{{doc.Note, 1, values{"rate": 0.5, "tokens_per_step": 4, "step_s": 0.1}, "4.00 tokens and took 100 ms"}}},
		{"useless", drafts(4, 600), nil},
	})
	check(t, "draft-useless", []ruleCase{
		{"hardly any accepted", drafts(6, 600), []want{{doc.Warning, 1, values{"rate": 0.01}, ""}}},
		{"long drafts that pay", drafts(200, 3200), nil},
		{"too few to tell", drafts(0, 12), nil},
	})
}

func TestDepth(t *testing.T) {
	prefilling := func(speeds []float64) func(*log) {
		return func(l *log) {
			for i, tps := range speeds {
				text := l.id()
				text[record.Phase] = record.Prefill
				l.add(record.Progress, nums{record.PromptTokens: 2048 * float64(i+1), record.PrefillTPS: tps}, text)
			}
		}
	}
	check(t, "prefill-depth", []ruleCase{
		{"within a request", prefilling(deepening(6, 2000, 2)), []want{{doc.Note, 1, values{"first_tps": 2000, "last_tps": 1000}, "50% slower"}}},
		{"level", prefilling(level(20, 2000)), nil},
	})
	table := func(field record.Field, speeds ...float64) func(*log) {
		return func(l *log) {
			l.format = "llama-bench"
			for i, tps := range speeds {
				l.add(record.Summary, nums{field: 4096 * float64(i), record.DecodeTPS: tps}, nil)
			}
		}
	}
	check(t, "decode-depth", []ruleCase{
		{"a benchmark", table(record.ContextTokens, 60, 50, 40), []want{{values: values{"first_tps": 60, "last_tps": 40}, says: "empty context"}}},
		{"a server's requests", func(l *log) {
			for i, tps := range deepening(6, 50, 2) {
				l.serve(10_000*float64(i), level(1, tps))
			}
		}, []want{{values: values{"first_tps": 50, "last_tps": 25}}}},
		{"a cliff", table(record.ContextTokens, 60, 58, 56, 54, 12, 11), []want{{doc.Warning, 5, values{"first_tps": 54, "last_tps": 12}, "cliff"}}},
		{"longer prompts", table(record.PromptTokens, 60, 50, 40), []want{{values: values{"first_tps": 60, "last_tps": 40}}}},
		{"a load test's random prompts", func(l *log) {
			l.format = "bench-serve"
			for i, tps := range []float64{70, 66, 68, 67, 42, 40} {
				l.add(record.Request, nums{record.PromptTokens: 7001 + 37*float64(i*i), record.DecodeTPS: tps, record.Concurrency: 100}, nil)
			}
		}, nil},
		{"replies that outgrew the context", func(l *log) {
			l.start(record.Setup{Context: 4096})
			for i, tps := range deepening(6, 50, 2) {
				l.request(nums{record.ContextTokens: 100, record.OutputTokens: 3000 * float64(i+1), record.DecodeTPS: tps})
			}
		}, nil},
		{"only several streams decline", func(l *log) {
			l.format = "llama-benchy"
			for i, tps := range []float64{20, 16, 12} {
				l.add(record.Summary, nums{record.PromptTokens: 4096 * float64(i+1), record.Concurrency: 1, record.DecodeTPS: 25}, nil)
				l.add(record.Summary, nums{record.PromptTokens: 4096 * float64(i+1), record.Concurrency: 10, record.DecodeTPS: tps}, nil)
			}
		}, nil},
		{"a level benchmark", table(record.ContextTokens, 60, 59, 57), nil},
		{"a drop is no decline", generating(level(20, 50), level(20, 10)), nil},
	})
}

func TestADeclineOverRequestsCitesItsDeepEnd(t *testing.T) {
	l := newLog()
	l.start(record.Setup{Engine: "llama.cpp", FlashAttention: "on"})
	for i, tps := range deepening(6, 50, 2) {
		l.serve(10_000*float64(i), level(1, tps))
	}
	f := withID(l.findings(), "decode-depth")[0]
	if f.At.Line != 7 || f.EndLine != 0 || strings.Contains(f.Advice, "-fa") {
		t.Errorf("got %+v, want line 7 alone, and no advice to turn on what is on", f)
	}
}

func TestConcurrency(t *testing.T) {
	shared := func(streams, speeds []float64) func(*log) {
		return func(l *log) {
			for i, n := range streams {
				l.request(nums{record.Concurrency: n, record.OutputTokens: 100, record.DecodeTPS: speeds[i]})
			}
		}
	}
	check(t, "concurrency", []ruleCase{
		{"slower together", shared([]float64{1, 4, 4}, []float64{60, 20, 20}), []want{{doc.Note, 2, values{"shared_tps": 20, "quiet_tps": 60}, "-np"}}},
		{"never alone", shared([]float64{4, 4}, []float64{20, 20}), []want{{says: "No request ran alone"}}},
		{"a server's windows", func(l *log) {
			for _, running := range []float64{1, 1, 1, 10, 10, 10} {
				l.add(record.Interval, nums{record.Running: running, record.OutputThroughput: 40 + 10*running}, nil)
			}
		}, []want{{values: values{"shared_tps": 14, "quiet_tps": 50}}}},
		{"as fast together", shared([]float64{1, 2, 2}, []float64{60, 58, 59}), nil},
	})
}

func windows(usage float64, waiting ...float64) func(*log) {
	return func(l *log) {
		l.format = "vllm"
		for i, n := range waiting {
			l.add(record.Interval, nums{record.TimeS: 10 * float64(i), record.KVUsage: usage, record.Waiting: n, record.Running: 8, record.OutputThroughput: 100}, nil)
		}
	}
}

func TestBusyServer(t *testing.T) {
	check(t, "kv-full", []ruleCase{
		{"full with a queue", windows(0.99, 5, 9, 7), []want{{doc.Problem, 1, values{"count": 3}, "--gpu-memory-utilization"}}},
		{"full, and nobody waits", windows(0.99, 0, 0, 0), nil},
		{"a queue with room", windows(0.4, 5, 9, 7), nil},
	})
	replying := func(promptEvery int) func(*log) {
		return func(l *log) {
			for i := range 61 {
				n := nums{record.TimeS: 10 * float64(i), record.Running: 1, record.KVUsage: float64(i) / 100, record.OutputThroughput: 200}
				if i%promptEvery == 0 {
					n[record.InputThroughput] = 30
				}
				l.add(record.Interval, n, nil)
			}
		}
	}
	check(t, "long-reply", []ruleCase{
		{"ten minutes", replying(100), []want{{doc.Note, 1, values{"tokens": 120_000}, "10 min"}}},
		{"a new prompt every minute", replying(6), nil},
	})
	loadTest := func(served, ttft float64) func(*log) {
		return func(l *log) {
			l.add(record.Summary, nums{record.OfferedRate: 20, record.RequestRate: served, record.TTFTS: ttft, record.WindowS: 400}, nil)
		}
	}
	check(t, "queueing", []ruleCase{
		{"a lasting queue", windows(0.4, 0, 5, 9, 7, 0), []want{{doc.Warning, 2, values{"count": 3}, "Up to 9 requests"}}},
		{"for a full cache", windows(0.99, 0, 5, 9, 7, 0), []want{{says: "--gpu-memory-utilization"}}},
		{"with room to spare", func(l *log) {
			l.start(record.Setup{Engine: "vllm", Slots: 64})
			windows(0.02, 0, 5, 9, 7, 0)(l)
		}, []want{{says: "--max-num-batched-tokens"}}},
		{"a request's wait", func(l *log) { l.request(nums{record.QueueS: 12, record.TotalS: 20}) }, []want{{severity: doc.Warning}}},
		{"an overloaded test", loadTest(0.25, 154), []want{{says: "measures the queue"}}},
		{"the heaviest of several tests", func(l *log) { loadTest(19.5, 0.1)(l); loadTest(16, 8)(l) }, []want{{line: 2}}},
		{"turned away", events(nil, record.TopicOverloaded), []want{{severity: doc.Warning}}},
		{"bursts", windows(0.4, 0, 5, 0, 7, 1, 0), nil},
		{"a test with long replies", loadTest(5, 0.2), nil},
	})
}

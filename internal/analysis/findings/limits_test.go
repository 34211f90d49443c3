package findings_test

import (
	"testing"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// events builds a request with an event on each topic.
func events(n nums, topics ...string) func(*log) {
	return func(l *log) {
		for _, topic := range topics {
			l.event(topic, n)
		}
		l.serve(100, level(1, 50))
	}
}

func started(u record.Setup) func(*log) {
	return func(l *log) { l.start(u); l.serve(100, level(1, 50)) }
}

func cancelledAfter(lives ...float64) func(*log) {
	return func(l *log) {
		for i, life := range lives {
			l.event(record.TopicCancelled, nil)
			l.end(record.Cancelled, nums{record.StartS: 1000 * float64(i), record.TimeS: 1000*float64(i) + life})
		}
	}
}

func failedAfter(seconds ...float64) func(*log) {
	return func(l *log) {
		for _, total := range seconds {
			l.end(record.Failed, nums{record.TotalS: total})
		}
	}
}

func refused(l *log) {
	l.event(record.TopicContextOverflow, nums{record.Needed: 902, record.Limit: 512})
	l.event(record.TopicCancelled, nil)
	l.end(record.Failed, nil)
}

func TestEvents(t *testing.T) {
	for id, topic := range map[doc.FindingID]string{
		"context-shift": record.TopicContextShift, "context-reduced": record.TopicContextReduced,
		"kv-full": record.TopicKVFull, "not-streamed": record.TopicNotStreamed,
	} {
		check(t, id, []ruleCase{
			{"repeats are counted", events(nil, topic, topic, topic), []want{{line: 1, values: values{"count": 3}}}},
			{"another topic", events(nil, record.TopicWait), nil},
		})
	}
	check(t, "context-overflow", []ruleCase{
		{"refused", refused, []want{{doc.Problem, 1, values{"count": 1}, "902 tokens, and the limit is 512"}}},
		{"with room in the model", func(l *log) {
			l.start(record.Setup{Engine: record.EngineLlamaCpp, Context: 512, TrainedContext: 32768})
			refused(l)
		}, []want{{says: "`-c 4096`"}}},
		{"at the model's limit", func(l *log) {
			l.start(record.Setup{Engine: record.EngineLlamaCpp, Context: 512, TrainedContext: 512})
			refused(l)
		}, []want{{says: "will not help"}}},
		{"divided among slots", func(l *log) {
			l.start(record.Setup{Engine: record.EngineLlamaCpp, Context: 512, Slots: 4})
			refused(l)
		}, []want{{says: "`-kvu`"}}},
		{"only cut", events(nil, record.TopicTruncated), nil},
	})
	check(t, "truncated", []ruleCase{
		{"a prompt, told twice", events(nums{record.LostTokens: 300}, record.TopicTruncated, record.TopicTruncated),
			[]want{{doc.Warning, 1, values{"count": 1, "tokens": 300}, "raise the context with `-c`"}}},
		{"the mark of a shift", events(nil, record.TopicContextShift, record.TopicTruncated), nil},
	})
}

func TestOutcomes(t *testing.T) {
	check(t, "cancelled", []ruleCase{
		{"at any time", cancelledAfter(12, 40, 200), []want{{doc.Note, 0, values{"count": 3}, ""}}},
		{"refused", refused, nil},
	})
	check(t, "timeout", []ruleCase{
		{"cancelled at a constant delay", cancelledAfter(60.1, 60.3, 5, 60.2), []want{{doc.Problem, 2, values{"count": 3}, "the same 60 s"}}},
		{"one failure after five minutes", failedAfter(300.1), []want{{says: "exactly 5 min"}}},
		{"at any time", cancelledAfter(12, 40, 200), nil},
		{"as long as the others took", func(l *log) { failedAfter(7, 7, 7)(l); l.request(nums{record.TotalS: 7.1}) }, nil},
	})
	check(t, "failed", []ruleCase{
		{"the only request", failedAfter(1), []want{{doc.Problem, 1, values{"count": 1}, "This log shows no cause"}}},
		{"one of two", func(l *log) {
			l.end(record.Failed, nums{record.HTTPStatus: 404})
			l.request(nil)
		}, []want{{doc.Warning, 1, nil, "1 got status 404 (no such model or path). Check the model's name"}}},
		{"with a message", func(l *log) {
			d := l.draft(record.Request, nil, texts{record.Message: "reply too short"})
			d.Status = record.Failed
			l.Add(d)
		}, []want{{says: "1 ended with “reply too short”. Start from that message"}}},
		{"timeouts", failedAfter(5, 5, 5), nil},
		{"one timeout among others", failedAfter(1, 2, 3, 60), []want{{says: "1 ended on a whole minute"}}},
		{"a refusal that names no request", func(l *log) {
			l.add(record.Event, nil, texts{record.Topic: record.TopicContextOverflow})
			l.end(record.Failed, nums{record.HTTPStatus: 400})
		}, nil},
		{"listed and counted", func(l *log) {
			l.end(record.Failed, nil)
			l.add(record.Summary, nums{record.FailedRuns: 1}, nil)
		}, []want{{values: values{"count": 1}}}},
		{"refused", refused, nil},
		{"a success by the source's count", func(l *log) {
			l.end(record.Failed, nil)
			l.add(record.Summary, nums{record.Runs: 1}, nil)
		}, nil},
	})
	check(t, "unfinished", []ruleCase{
		{"cut", func(l *log) { l.end(record.Unfinished, nil) }, []want{{doc.Note, 1, values{"count": 1}, "log was cut"}}},
		{"cancelled", cancelledAfter(1), nil},
	})
}

func TestSetups(t *testing.T) {
	check(t, "partial-offload", []ruleCase{
		{"some layers", started(record.Setup{Engine: "ollama", GPULayers: 43, Layers: 65, OffloadLine: 7}),
			[]want{{doc.Warning, 7, values{"count": 1}, "num_ctx"}}},
		{"a share of the bytes", events(nums{record.Needed: 20e9, record.Limit: 13e9}, record.TopicPartialOffload),
			[]want{{severity: doc.Warning, says: "Only 65% of the model"}}},
		{"a machine with only a CPU", started(record.Setup{Layers: 65, Devices: []record.Device{{Backend: record.BackendCPU}}}), nil},
		{"all layers", started(record.Setup{GPULayers: 65, Layers: 65}), nil},
		{"not told", started(record.Setup{}), nil},
	})
	check(t, "too-many-threads", []ruleCase{
		{"more than cores", started(record.Setup{Threads: 6912, Cores: 12}), []want{{says: "6,912 threads share 12 cores"}}},
		{"cores not told", started(record.Setup{Threads: 64}), nil},
	})
	split := record.Setup{GPULayers: 33, Layers: 33, KeyType: "q8_0", ValueType: "q4_1", GraphSplits: 66}
	experts := split
	experts.Memory = []record.Allocation{{Use: "weights", OnHost: true, Bytes: 40e9}, {Use: "weights", Bytes: 10e9}}
	check(t, "cpu-attention", []ruleCase{
		{"split in every layer", started(split), []want{{severity: doc.Warning}}},
		{"experts in system memory", started(experts), nil},
	})
	starts := func(models ...string) func(*log) {
		return func(l *log) {
			for _, model := range models {
				started(record.Setup{Model: model})(l)
			}
		}
	}
	check(t, "mixed-settings", []ruleCase{
		{"two models", starts("a", "b"), []want{{doc.Note, 3, nil, "differ in model"}}},
		{"a plain restart", starts("a", "a"), nil},
	})
}

func TestLoading(t *testing.T) {
	loads := func(models ...string) func(*log) {
		return func(l *log) {
			for _, model := range models {
				l.add(record.Event, nums{record.LoadS: 8}, texts{record.Topic: record.TopicLoad, record.Model: model})
			}
		}
	}
	check(t, "reloads", []ruleCase{
		{"two models take turns", loads("a", "b", "a", "b"), []want{{doc.Warning, 3, values{"count": 2, "lost_s": 16}, "`--models-max 2`"}}},
		{"one model, after a pause", loads("a", "a", "a"), []want{{says: "unloaded while idle"}}},
		{"each once", loads("a", "b", "c"), nil},
	})
	waits := func(seconds ...float64) func(*log) {
		return func(l *log) {
			l.format = "ollama"
			for _, load := range seconds {
				l.add(record.Request, nums{record.LoadS: load, record.PrefillS: 0.1, record.DecodeS: 1, record.TotalS: load + 1.1}, nil)
			}
		}
	}
	check(t, "load-dominates", []ruleCase{
		{"steady overhead", waits(0.38, 0.4, 0.42), []want{{doc.Warning, 0, values{"share": 0.8}, "overhead on each request"}}},
		{"a cold start", waits(9.7, 0.05, 0.05), []want{{doc.Note, 1, values{"share": 0.97}, "OLLAMA_KEEP_ALIVE"}}},
		{"warm", waits(0.03, 0.05, 0.04), nil},
	})
}

func TestWhatTheLogLeavesToInfer(t *testing.T) {
	cut := func(output float64) func(*log) {
		return func(l *log) {
			l.event(record.TopicTruncated, nums{record.Limit: 2048})
			l.request(nums{record.ContextTokens: 48, record.OutputTokens: output, record.DecodeTPS: 50})
		}
	}
	check(t, "truncated", []ruleCase{
		{"a reply that filled the context", cut(2000), []want{{says: "The reply to request 0 stopped"}}},
		{"a short reply", cut(100), []want{{says: "Either the reply"}}},
	})
	placed := func(host, gpu float64) func(*log) {
		return func(l *log) {
			l.start(record.Setup{Engine: "llama.cpp", Layers: 49, GPULayers: 49, Memory: []record.Allocation{
				{OnHost: true, Use: "weights", Bytes: host}, {Use: "weights", Bytes: gpu},
			}})
		}
	}
	check(t, "weights-on-host", []ruleCase{
		{"experts", placed(40e9, 20e9), []want{{doc.Note, 1, nil, "up to 40.0 GB"}}},
		{"a small model's embeddings", placed(2e9, 2e9), nil},
	})
	check(t, "no-speeds", []ruleCase{
		{"access lines", func(l *log) {
			l.format = "ollama-server"
			l.request(nums{record.TotalS: 3})
		}, []want{{doc.Note, 1, nil, "ollama run --verbose"}}},
		{"timings", func(l *log) { l.request(nums{record.TotalS: 3, record.DecodeTPS: 50}) }, nil},
	})
}

// stalling adds two working windows, so many with no throughput, and then some working ones.
func stalling(stalled, resumed int, kvGrowth float64) func(*log) {
	return func(l *log) {
		l.format = "vllm"
		for i := range 2 + stalled + resumed {
			n := nums{
				record.TimeS: 10 * float64(i), record.Running: 7, record.Waiting: 2, record.KVUsage: 0.3 + kvGrowth*float64(i),
				record.InputThroughput: 0, record.OutputThroughput: 400,
			}
			if i >= 2 && i < 2+stalled {
				n[record.OutputThroughput] = 0
			}
			l.add(record.Interval, n, nil)
		}
	}
}

// silentFor completes a request of 10 s, opens another, and lets the log go on.
func silentFor(seconds float64) func(*log) {
	return func(l *log) {
		l.request(nums{record.TimeS: 10, record.TotalS: 10})
		l.end(record.Unfinished, nums{record.TimeS: 20})
		l.event(record.TopicWait, nums{record.TimeS: 20 + seconds})
	}
}

func TestStalls(t *testing.T) {
	check(t, "stall", []ruleCase{
		{"to the end", stalling(31, 0, 0), []want{{doc.Problem, 3, values{"lost_s": 300}, "hangs: it made no token for 5 min, with 7 requests"}}},
		{"work resumes", stalling(31, 2, 0), []want{{doc.Problem, 3, nil, "went on at line 34"}}},
		{"the log ends at once", stalling(1, 0, 0), []want{{doc.Warning, 3, nil, "If nothing followed"}}},
		{"a long prompt fills the cache", stalling(31, 0, 0.01), nil},
		{"an open request", silentFor(600), []want{{doc.Problem, 2, values{"lost_s": 600}, "1 request open"}}},
	})
	check(t, "queueing", []ruleCase{
		{"behind a hang", stalling(31, 0, 0), nil},
		{"behind a crawling server", func(l *log) {
			for range 3 {
				l.add(record.Interval, nums{record.Running: 1, record.Waiting: 15, record.KVUsage: 0.05, record.OutputThroughput: 0.6}, nil)
			}
		}, []want{{says: "follows from its speed"}}},
	})
}

func TestFollowedLogs(t *testing.T) {
	followed := func(silentS float64, build func(*log)) func(*log) {
		return func(l *log) { build(l); l.silentS = silentS }
	}
	decoding := func(l *log) { l.points(0, 1, level(3, 50)); l.end(record.Unfinished, nil) }
	begun := func(l *log) { l.end(record.Unfinished, nil) }
	byTheBatch := func(l *log) { l.add(record.Interval, nums{record.Running: 3, record.OutputThroughput: 90}, nil) }
	check(t, doc.IDStall, []ruleCase{
		{"windows stop", followed(60, stalling(0, 0, 0)), []want{{doc.Problem, 2, values{"lost_s": 60}, "printed nothing"}}},
		{"progress lines stop", followed(60, decoding), []want{{line: 3}}},
		{"a request with no progress lines", followed(300, begun), []want{{line: 1}}},
		{"after a window with no tokens", followed(300, stalling(1, 0, 0)), []want{{doc.Problem, 3, nil, "hangs"}}},
		{"not yet", followed(59, decoding), nil},
		{"not yet, with no progress lines", followed(299, begun), nil},
		{"not yet, after a window with no tokens", followed(5, stalling(1, 0, 0)), nil},
		{"an idle server that prints by the batch", followed(900, byTheBatch), nil},
		{"an idle server", followed(900, generating(level(3, 50))), nil},
	})
	check(t, doc.IDUnfinished, []ruleCase{{"it may yet end", followed(1, begun), nil}})
}

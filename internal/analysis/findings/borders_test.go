package findings_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// told returns the findings of one id in the log that build writes.
func told(id doc.FindingID, build func(*log)) []doc.Finding {
	l := newLog()
	build(l)
	return withID(l.findings(), id)
}

// each adds n records.
func each(n float64, kind record.Kind, figures func(i float64) nums) func(*log) {
	return func(l *log) {
		for i := range int(n) {
			l.add(kind, figures(float64(i)), l.id())
			l.requests++
		}
	}
}

func both(first, second func(*log)) func(*log) {
	return func(l *log) {
		first(l)
		second(l)
	}
}

func always(n nums) func(float64) nums { return func(float64) nums { return n } }

func TestThresholdsOfSharingAndDepth(t *testing.T) {
	boundary := logtest.Boundaries(t)
	sharing := func(streams, tps float64) func(*log) {
		return each(3, record.Request, always(nums{record.Concurrency: streams, record.OutputTokens: 100, record.DecodeTPS: tps}))
	}
	deeper := func(i float64) nums {
		return nums{record.ContextTokens: 4000 * i, record.OutputTokens: 100, record.DecodeTPS: 100 / (4 + i)}
	}
	prompts := func(tokens float64) func(*log) {
		return each(5, record.Request, func(i float64) nums {
			return nums{record.ContextTokens: 4000*i + tokens, record.PromptTokens: tokens, record.PrefillTPS: 9000 / (4 + i)}
		})
	}
	boundary("never alone", 1, 2, func(x float64) bool {
		return logtest.Says(told(doc.IDConcurrency, sharing(x, 20)), "No request ran alone")
	})
	boundary("two streams", 1, 2, func(x float64) bool {
		return logtest.Says(told(doc.IDConcurrency, both(sharing(1, 50), sharing(x, 20))), "slower when 2")
	})
	boundary("the quietest load", 2, 1, func(x float64) bool {
		return logtest.Says(told(doc.IDConcurrency, both(sharing(x, 50), sharing(8, 20))), "tok/s alone")
	})
	boundary("requests for a trend", 4, 5, func(x float64) bool { return len(told(doc.IDDecodeDepth, each(x, record.Request, deeper))) > 0 })
	boundary("a full batch", 255, 256, func(x float64) bool { return len(told(doc.IDPrefillDepth, prompts(x))) > 0 })
	boundary("a shallow cliff", 255, 256, func(x float64) bool {
		return logtest.Says(told(doc.IDDecodeDepth, func(l *log) { atDepths(l, x, 60, 60, 60, 10, 10) }), "cliff")
	})
	boundary("a fall as a factor", 1.94, 1.96, func(x float64) bool {
		return logtest.Says(told(doc.IDDecodeDrop, generating(level(10, 50), level(10, 50/x))), "×")
	})
	boundary("a reply's speed", 15, 16, func(x float64) bool { return len(told(doc.IDDecodeDrop, each(12, record.Request, halving(x)))) > 0 })
}

func halving(tokens float64) func(float64) nums {
	return func(i float64) nums {
		return nums{record.OutputTokens: tokens, record.DecodeTPS: 50 - 30*math.Floor(i/6)}
	}
}

func TestThresholdsOfLimitsAndFailures(t *testing.T) {
	boundary := logtest.Boundaries(t)
	completing := func(n, seconds float64) func(*log) {
		return each(n, record.Request, always(nums{record.TotalS: seconds}))
	}
	queued := func(seconds, usage, running, tps float64) func(*log) {
		return both(started(record.Setup{Slots: 20}), each(3, record.Interval, func(i float64) nums {
			return nums{record.TimeS: i * seconds / 2, record.Waiting: 5, record.Running: running, record.KVUsage: usage, record.OutputThroughput: tps * running}
		}))
	}
	loads := func(n, seconds float64) func(*log) {
		return func(l *log) {
			for range int(n) {
				l.add(record.Event, nums{record.LoadS: seconds}, texts{record.Topic: record.TopicLoad, record.Model: "m"})
			}
		}
	}
	stopped := func(running float64) func(*log) {
		return each(1, record.Interval, always(nums{record.TimeS: 0, record.Running: running, record.OutputThroughput: 0, record.InputThroughput: 0}))
	}
	splitting := func(splits, onHost float64) func(*log) {
		memory := []record.Allocation{{OnHost: true, Use: record.UseWeights, Bytes: onHost}, {Use: record.UseWeights, Bytes: 100 - onHost}}
		return started(record.Setup{Layers: 33, GPULayers: 33, KeyType: "q4_0", GraphSplits: int(splits), Memory: memory})
	}
	boundary("other early ends", 4, 3, func(x float64) bool {
		return len(told(doc.IDTimeout, failedAfter(append([]float64{5, 5, 5}, []float64{11, 17, 23, 37}[:int(x)]...)...))) > 0
	})
	boundary("as long as usual", 105.9, 106.1, func(x float64) bool {
		return len(told(doc.IDTimeout, both(completing(1, x), failedAfter(100, 100, 100)))) > 0
	})
	boundary("minor failures", 19, 20, func(x float64) bool { return told(doc.IDFailed, both(completing(x, 1), failedAfter(2)))[0].Minor })
	boundary("a lasting queue", 9.9, 10, func(x float64) bool { return len(told(doc.IDQueueing, queued(x, 0.6, 20, 9))) > 0 })
	boundary("a crawling server", 2, 1.9, func(x float64) bool {
		return logtest.Says(told(doc.IDQueueing, queued(20, 0.6, 20, x)), "follows from its speed")
	})
	boundary("room in the cache", 0.5, 0.49, func(x float64) bool {
		return logtest.Says(told(doc.IDQueueing, queued(20, x, 2, 9)), "neither was the limit")
	})
	boundary("free slots", 10, 9, func(x float64) bool {
		return logtest.Says(told(doc.IDQueueing, queued(20, 0.1, x, 9)), "neither was the limit")
	})
	boundary("reloads", 2, 3, func(x float64) bool { return len(told(doc.IDReloads, loads(x, 1))) > 0 })
	boundary("their seconds", 4.9, 5, func(x float64) bool { return told(doc.IDReloads, loads(3, x))[0].Severity == doc.Warning })
	boundary("their share", 4.1, 4, func(x float64) bool {
		return told(doc.IDReloads, both(loads(3, 1), completing(1, x)))[0].Severity == doc.Warning
	})
	boundary("their share of a long log", 401, 399, func(x float64) bool {
		return told(doc.IDReloads, both(loads(3, 10), completing(1, x)))[0].Severity == doc.Warning
	})
	boundary("a log that ends stalled", 1, 2, func(x float64) bool { return len(told(doc.IDStall, stopped(x))) > 0 })
	boundary("splits", 32, 33, func(x float64) bool { return len(told(doc.IDCPUAttention, splitting(x, 1))) > 0 })
	boundary("embeddings on the host", 21, 20, func(x float64) bool { return len(told(doc.IDCPUAttention, splitting(66, x))) > 0 })
}

func TestThresholdsOfMeasurements(t *testing.T) {
	boundary := logtest.Boundaries(t)
	gpu := func(n, load, clock, watts float64) func(*log) {
		return each(n, record.Sample, always(nums{record.GPUUtil: load, record.ClockMHz: clock, record.PowerW: watts}))
	}
	throttles := func(fast float64, slow func(*log)) bool {
		return len(told(doc.IDThrottling, both(gpu(fast, 1, 1400, 100), slow))) > 0
	}
	rates := func(n float64) func(*log) { return each(n, record.Interval, always(nums{record.DraftRate: 0.01})) }
	boundary("full load", 0.89, 0.9, func(x float64) bool { return throttles(1, gpu(3, x, 900, 100)) })
	boundary("peak power", 94.9, 95, func(x float64) bool { return throttles(1, gpu(3, 1, 900, x)) })
	boundary("throttled samples", 2, 3, func(x float64) bool { return throttles(1, gpu(x, 1, 900, 100)) })
	boundary("their share", 37, 36, func(x float64) bool { return throttles(x, gpu(3, 1, 900, 100)) })
	boundary("a meter's changes", 3, 2, func(x float64) bool {
		return len(told(doc.IDCoarseMeter, each(1, record.Summary, always(nums{record.EnergyJ: 9, record.MeterChanges: x})))) > 0
	})
	boundary("printed draft rates", 4, 5, func(x float64) bool { return len(told(doc.IDDraftUseless, rates(x))) > 0 })
	boundary("repeats for an outlier", 3, 4, func(x float64) bool { return len(told(doc.IDOutlier, repeating([]float64{20}, level(int(x), 50)))) > 0 })
	boundary("a usual number of runs", 2, 3, func(x float64) bool { return len(told(doc.IDIncomplete, sweeping(0, int(x), int(x), int(x), 1))) > 0 })
	boundary("settings that have it", 2, 3, func(x float64) bool {
		return len(told(doc.IDIncomplete, sweeping(0, append(slices.Repeat([]int{5}, int(x)), 1)...))) > 0
	})
	boundary("their share", 3, 2, func(x float64) bool {
		return len(told(doc.IDIncomplete, sweeping(0, []int{5, 5, 5, 5, 1, 2, 3}[:4+int(x)]...))) > 0
	})
	boundary("a failing replica's peer", 3, 2, func(x float64) bool { return len(told(doc.IDOddInstance, failingPod(8, int(x)))) > 0 })
}

func TestThresholdsOfErrors(t *testing.T) {
	boundary := logtest.Boundaries(t)
	const (
		trace   = "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\nKeyError: 'a'"
		stamped = "2026-01-02 03:00:00 "
	)
	judged := func(lines ...[]string) []doc.Finding {
		return judge(logtest.Rows(t, strings.Join(slices.Concat(lines...), "\n")+"\n"))
	}
	crashes := func(before, after float64) bool {
		return len(withID(judged(logtest.Lines(before, "some output"), logtest.Lines(1, trace), logtest.Lines(after, "some output")), doc.IDCrash)) > 0
	}
	onset := func(before, after float64) []doc.Finding {
		return judged(logtest.Lines(before, stamped+"INFO fine"), logtest.Lines(2, stamped+"ERROR disk full"), logtest.Lines(after, stamped+"INFO fine"))
	}
	site := func(failed float64) []doc.Finding {
		return told(doc.IDIncident, each(8000, record.Other, func(i float64) nums {
			status := 200.0
			if at := i - 4000; at >= 0 && at < 400 && (at < failed/2 || at >= 400-failed/2 || math.Mod(at, 40) == 20) {
				status = 500
			}
			return nums{record.TimeS: i, record.HTTPStatus: status}
		}))
	}
	boundary("lines before a pasted error", 199, 198, func(x float64) bool { return crashes(x, 0) })
	boundary("lines after it and its trace", 32, 31, func(x float64) bool { return crashes(0, x) })
	boundary("records before an onset", 19, 20, func(x float64) bool { return logtest.Says(onset(x, 0), "when it began") })
	boundary("their share", 99, 98, func(x float64) bool { return logtest.Says(onset(25, x), "when it began") })
	boundary("a long message", 140, 141, func(x float64) bool {
		return logtest.Says(judged(logtest.Lines(5, stamped+"INFO fine"), logtest.Lines(1, stamped+"ERROR %s", strings.Repeat("z", int(x)))), "…")
	})
	boundary("a grave incident", 8, 10, func(x float64) bool { return site(x)[0].Severity == doc.Problem })
}

func TestThresholdsOfReplicas(t *testing.T) {
	boundary := logtest.Boundaries(t)
	running := func(own, peers float64) func(*log) {
		return func(l *log) {
			for pod, n := range map[string]float64{"chat-a1": peers, "chat-b2": own} {
				for i := range 8 {
					l.add(record.Interval, nums{record.TimeS: 10 * float64(i), record.OutputThroughput: 600, record.Running: n}, texts{record.Instance: pod})
				}
			}
		}
	}
	serving := func(requests, seconds float64) func(*log) {
		return func(l *log) {
			for i := range int(requests) {
				l.add(record.Request, nums{record.TimeS: seconds * float64(i) / (requests - 1), record.TotalS: 1}, texts{record.Instance: "chat-b2"})
			}
			for _, at := range []float64{0, 100} {
				l.add(record.Request, nums{record.TimeS: at, record.TotalS: 1}, texts{record.Instance: "chat-a1"})
			}
		}
	}
	isOdd := func(build func(*log)) bool { return len(told(doc.IDOddInstance, build)) > 0 }
	boundary("running", 3, 4, func(x float64) bool { return isOdd(running(x, 1)) })
	boundary("requests", 29, 30, func(x float64) bool { return isOdd(serving(x, 100)) })
	boundary("as long", 126, 124, func(x float64) bool { return isOdd(serving(40, x)) })
	boundary("equal load", 15.1, 15, func(x float64) bool {
		return isOdd(pods("chat-c3", 8, nums{record.OutputThroughput: 150, record.Running: x}))
	})
}

func TestThresholdsOfSetupsAndWindows(t *testing.T) {
	boundary := logtest.Boundaries(t)
	remote := func(tps float64) func(*log) {
		memory := []record.Allocation{{Device: "RPC[a:1]", Use: record.UseWeights, Bytes: 1}}
		return both(started(record.Setup{Memory: memory}), each(2, record.Request, always(nums{record.DecodeTPS: tps})))
	}
	offloaded := func(context float64) func(*log) {
		return started(record.Setup{Engine: record.EngineOllama, Layers: 33, GPULayers: 9, Context: int(context)})
	}
	reserving := func(share float64) func(*log) {
		options := []record.Option{{Name: "gpu_memory_utilization", Value: fmt.Sprint(share)}}
		return both(started(record.Setup{Engine: record.EngineVLLM, Options: options}), windows(0.99, 5))
	}
	every := func(n, seconds, tps float64) func(*log) {
		return each(n, record.Interval, func(i float64) nums {
			return nums{record.TimeS: i * seconds, record.Running: 1, record.KVUsage: 0.1, record.InputThroughput: 0, record.OutputThroughput: tps}
		})
	}
	cut := func(reply float64) func(*log) {
		return func(l *log) {
			l.event(record.TopicTruncated, nums{record.Limit: 512})
			l.request(nums{record.PromptTokens: 412, record.OutputTokens: reply})
		}
	}
	repeats := func(longest float64) func(*log) {
		return func(l *log) {
			l.format = "key-value"
			for i, tps := range append(level(7, 50), 20) {
				l.add(record.Request, nums{record.PromptTokens: 1000 + (longest-1000)*float64(i)/7, record.OutputTokens: 100, record.DecodeTPS: tps}, texts{record.Model: "m"})
			}
		}
	}
	boundary("slow across a network", 10, 9.9, func(x float64) bool { return told(doc.IDRemoteLayers, remote(x))[0].Severity == doc.Warning })
	boundary("a context worth lowering", 4096, 4097, func(x float64) bool { return logtest.Says(told(doc.IDPartialOffload, offloaded(x)), "num_ctx") })
	boundary("memory to spare", 0.95, 0.94, func(x float64) bool {
		return logtest.Says(told(doc.IDKVFull, reserving(x)), "--gpu-memory-utilization")
	})
	boundary("windows of one reply", 61, 60, func(x float64) bool { return len(told(doc.IDLongReply, every(7, x, 50))) > 0 })
	boundary("windows of a stall", 2, 3, func(x float64) bool { return told(doc.IDStall, every(x, 70, 0)) != nil })
	boundary("a reply that filled the context", 97, 98, func(x float64) bool { return logtest.Says(told(doc.IDTruncated, cut(x)), "when the context was full") })
	boundary("like prompts", 1101, 1099, func(x float64) bool { return len(told(doc.IDOutlier, repeats(x))) > 0 })
}

// scattered returns speeds that lie by turns above and below some levels, by a share.
func scattered(share float64, levels ...[]float64) []float64 {
	speeds := slices.Concat(levels...)
	for i := range speeds {
		speeds[i] *= 1 + share*[]float64{1, -1, -0.5, 0, 0.5, -0.8, 0.8}[i%7]
	}
	return speeds
}

func TestThresholdsAmidScatter(t *testing.T) {
	boundary := logtest.Boundaries(t)
	serving := func(speeds []float64) func(*log) { return func(l *log) { l.serve(500, speeds) } }
	drops := func(build func(*log)) []doc.Finding { return told(doc.IDDecodeDrop, build) }
	deeper := func(depth float64) func(*log) {
		return func(l *log) {
			l.serve(1000, level(8, 50))
			l.serve(depth, level(8, 10))
		}
	}
	traced := func(points float64) func(*log) {
		return func(l *log) { l.generate([]float64{900, 600, 450, 360}[:int(points)]) }
	}
	dips := func(slow float64) func(*log) {
		return each(66, record.Request, func(i float64) nums {
			tps := 50.0
			if cycle := math.Floor(i / 16); math.Mod(i, 16) == 9 && cycle < 4 || math.Mod(i, 16) == 10 && cycle < slow-4 {
				tps = 25
			}
			return nums{record.TimeS: 30 * i, record.OutputTokens: 100, record.DecodeTPS: tps}
		})
	}
	boundary("a step within a request", 1.561, 1.567, func(x float64) bool {
		return len(drops(generating(scattered(0.2, level(20, 50), level(20, 50/x))))) > 0
	})
	boundary("a step that shows only over many requests", 1.288, 1.293, func(x float64) bool {
		return len(drops(serving(scattered(0.4, level(100, 50), level(100, 50/x))))) > 0
	})
	boundary("scatter that hides a drift of five runs", 0.03436, 0.03422, func(x float64) bool {
		return len(told(doc.IDDrift, repeating(scattered(x, deepening(5, 50, 1.2))))) > 0
	})
	boundary("scatter that hides a drift of sixty", 0.07336, 0.07307, func(x float64) bool {
		return len(told(doc.IDDrift, repeating(scattered(x, deepening(60, 50, 1.2))))) > 0
	})
	boundary("depth that explains a fall", 11230, 11190, func(x float64) bool { return len(drops(deeper(x))) > 0 })
	boundary("a point that belongs to the level before", 44.46, 44.64, func(x float64) bool {
		return drops(generating(level(10, 50), []float64{x}, level(10, 10)))[0].Values[doc.ValueBeforeTPS] < 49.99
	})
	boundary("requests for a drop", 2, 3, func(x float64) bool { return len(drops(serving(append(level(int(x), 50), 10, 10)))) > 0 })
	boundary("points of a trend", 3, 4, func(x float64) bool { return len(told(doc.IDDecodeDepth, traced(x))) > 0 })
	boundary("slow speeds of a cycle", 5, 6, func(x float64) bool { return len(told(doc.IDPeriodic, dips(x))) > 0 })
	boundary("even steps of a benchmark", 3212, 3225, func(x float64) bool {
		return len(told(doc.IDCacheMiss, func(l *log) { recomputing(l, 2000, 2400, 2800, x) })) > 0
	})
}

func TestThresholdsOfAnEpisode(t *testing.T) {
	boundary := logtest.Boundaries(t)
	const (
		window  = "INFO 03-19 14:00:00 [loggers.py:1] Engine 000: Avg prompt throughput: 9.0 tokens/s, Avg generation throughput: 40.0 tokens/s, Running: 1 reqs, Waiting: 0 reqs"
		cuda    = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB."
		stamped = "2026-01-02 03:00:00 "
	)
	judged := func(lines ...[]string) []doc.Finding {
		return judge(logtest.Rows(t, strings.Join(slices.Concat(lines...), "\n")+"\n"))
	}
	kinds := func(n float64) (lines []string) {
		for i := range int(n) {
			lines = append(lines, fmt.Sprintf(`192.0.2.1 - - [02/Jan/2026:03:00:00 +0000] "GET /%c%c HTTP/1.1" 500 9`, 'g'+i/20, 'g'+i%20))
		}
		return lines
	}
	dead := logtest.Lines(1, "ERROR 03-19 14:00:01 [async_llm.py:1] vllm.v1.engine.exceptions.EngineDeadError: EngineCore encountered an issue. See stack trace (above) for the root cause.")
	boundary("work between an error and its consequence", 3, 4, func(x float64) bool {
		return len(withID(judged(logtest.Lines(1, window), logtest.Lines(1, cuda), logtest.Lines(x, window), dead), doc.IDCrash)) > 0
	})
	boundary("entries that outlive an error", 19, 20, func(x float64) bool {
		return withID(judged(logtest.Lines(1, cuda), logtest.Lines(x, stamped+"INFO fine")), doc.IDOutOfMemory)[0].Failure == ""
	})
	boundary("distinct errors", 101, 100, func(x float64) bool { return len(withID(judged(kinds(x)), doc.IDErrors)) == int(x) })
	boundary("an idle GPU", 0.09, 0.1, func(x float64) bool {
		return logtest.Says(told(doc.IDDecodeDrop, halvingBeside(nums{record.ClockMHz: 900, record.GPUUtil: x}, "")), "clock fell")
	})
}

func TestPercentilesOverTokensAreNotHeldAgainstRuns(t *testing.T) {
	for f, want := range map[record.Field]int{record.TTFTS: 1, record.ITLS: 0} {
		runs := each(3, record.Request, func(i float64) nums { return nums{f: 1 + i} })
		if got := told(doc.IDReportedDiffers, both(runs, each(1, record.Summary, always(nums{f.With(record.P99): 9, record.Runs: 3})))); len(got) != want {
			t.Errorf("%s: got %+v", f.Name(), got)
		}
	}
}

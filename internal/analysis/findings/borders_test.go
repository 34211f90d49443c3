package findings_test

import (
	"math"
	"slices"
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

package findings_test

import (
	"slices"
	"testing"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func repeating(levels ...[]float64) func(*log) {
	return func(l *log) { l.runs("m", slices.Concat(levels...)) }
}

// sweeping builds so many runs of each of several models.
func sweeping(planned float64, runs ...int) func(*log) {
	return func(l *log) {
		if planned > 0 {
			l.scope = l.NewScope(nil)
			l.scope.Set(record.PlannedRuns, record.Num(planned))
		}
		for i, n := range runs {
			l.runs("model-"+string(rune('a'+i)), level(n, 50))
		}
	}
}

func TestWhatWasLeftOut(t *testing.T) {
	check(t, "not-measured", []ruleCase{
		{"one token", func(l *log) { l.request(nums{record.OutputTokens: 1, record.DecodeTPS: 1e6}) }, []want{{doc.Note, 1, values{"count": 1}, "one token"}}},
		{"two tokens", func(l *log) { l.request(nums{record.OutputTokens: 2, record.DecodeTPS: 60}) }, nil},
	})
	check(t, "excluded", []ruleCase{
		{"warm-ups and a discard", func(l *log) {
			for _, role := range []record.Role{record.Warmup, record.Warmup, record.Discarded, record.Measured} {
				d := l.draft(record.Request, nums{record.DecodeTPS: 50}, nil)
				d.Role = role
				l.Add(d)
			}
		}, []want{{doc.Note, 1, values{"warmup": 2, "discarded": 1}, ""}}},
		{"none", repeating(level(5, 50)), nil},
	})
	check(t, "no-measurements", []ruleCase{
		{"only start-up lines", func(l *log) { l.start(record.Setup{Engine: record.EngineLlamaCpp}) }, []want{{says: "-lv 3"}}},
		{"an idle server", func(l *log) {
			l.format = "vllm"
			l.add(record.Interval, nums{record.OutputThroughput: 0}, nil)
		}, []want{{says: "no traffic"}}},
		{"no known engine", func(l *log) { l.format = "text"; l.add(record.Event, nil, nil) }, nil},
		{"a busy server", windows(0.1, 0), nil},
	})
}

func TestPrintedStatistics(t *testing.T) {
	printing := func(stat record.Stat, value, runs float64) func(*log) {
		return func(l *log) {
			for _, ttft := range []float64{0.5, 0.52, 0.54, 0.56, 0.96} {
				l.add(record.Request, nums{record.TTFTS: ttft}, nil)
			}
			l.add(record.Summary, nums{record.TTFTS.With(stat): value, record.Runs: runs}, nil)
		}
	}
	gaps := func(itl float64) func(*log) {
		return func(l *log) { l.add(record.Summary, nums{record.ITLS: itl, record.TPOTS: 0.02}, nil) }
	}
	check(t, "chunked-tokens", []ruleCase{{"three to a chunk", gaps(0.06), []want{{says: "3.00×"}}}, {"one", gaps(0.021), nil}})
	check(t, "reported-differs", []ruleCase{
		{"rank rounded down", printing(record.P95, 0.56, 5), []want{{doc.Note, 6, values{"reported": 0.56, "recomputed": 0.88}, "round the rank down"}}},
		{"nearest rank", printing(record.P95, 0.96, 5), []want{{says: "nearest rank"}}},
		{"the same", printing(record.P95, 0.88, 5), nil},
		{"rounded", printing(record.Median, 0.5, 5), nil},
		{"of other runs", printing(record.P95, 0.56, 50), nil},
	})
}

func TestRepeats(t *testing.T) {
	check(t, "incomplete", []ruleCase{
		{"fewer than announced", sweeping(11, 11, 4), []want{{doc.Warning, 15, values{"runs": 4, "expected": 11}, "model-b"}}},
		{"fewer than its peers", sweeping(0, 10, 10, 10, 9), []want{{doc.Note, 0, values{"runs": 9, "expected": 10}, ""}}},
		{"all there", sweeping(11, 11, 11), nil},
		{"no usual number", sweeping(0, 5, 8, 12, 9), nil},
	})
	check(t, "few-runs", []ruleCase{
		{"three", repeating(level(3, 50)), []want{{doc.Note, 1, nil, "49.5 to 50.5 tok/s"}}},
		{"a summary of two", func(l *log) { l.add(record.Summary, nums{record.Runs: 2, record.DecodeTPS: 50}, nil) }, []want{{says: "only 2 runs"}}},
		{"ten", repeating(level(10, 50)), nil},
		{"a server's requests", func(l *log) { l.serve(100, level(3, 50)) }, nil},
	})
	check(t, "outlier", []ruleCase{
		{"one slow run", repeating(level(4, 50), level(1, 30), level(4, 50)), []want{{doc.Note, 5, values{"count": 1}, "30.0 tok/s"}}},
		{"all scattered", repeating([]float64{50, 35, 62, 41, 57, 45, 66, 38}), nil},
	})
	check(t, "drift", []ruleCase{
		{"slower each time", repeating([]float64{133, 126, 119, 113, 106}), []want{{doc.Warning, 1, values{"first_tps": 133, "last_tps": 106}, "slower"}}},
		{"a slow first run", repeating(level(1, 30), level(8, 50)), nil},
		{"too slight", repeating(deepening(10, 50, 1.02)), nil},
	})
	deviating := func(sd float64) func(*log) {
		return func(l *log) {
			l.add(record.Summary, nums{record.DecodeTPS: 100, record.DecodeTPS.With(record.SD): sd}, nil)
		}
	}
	check(t, "noisy", []ruleCase{{"wide", deviating(27), []want{{says: "±27%"}}}, {"narrow", deviating(2), nil}})
}

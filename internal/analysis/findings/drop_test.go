package findings_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func generating(levels ...[]float64) func(*log) {
	return func(l *log) { l.generate(slices.Concat(levels...)) }
}

// deepening returns n speeds whose time per token grows steadily, to factor times the first.
func deepening(n int, first, factor float64) []float64 {
	speeds := make([]float64, n)
	for i := range speeds {
		speeds[i] = first / (1 + (factor-1)*float64(i)/float64(n-1))
	}
	return speeds
}

func drafting(accepted float64, levels ...[]float64) func(*log) {
	return func(l *log) {
		tokens := l.points(0, 1, slices.Concat(levels...))
		seconds := 3 * float64(len(slices.Concat(levels...)))
		l.request(nums{record.OutputTokens: tokens, record.DecodeS: seconds, record.DraftTokens: 2 * tokens, record.DraftAccepted: accepted})
	}
}

func TestDropWithinARequest(t *testing.T) {
	check(t, "decode-drop", []ruleCase{
		{"a fall", generating(level(10, 50), level(10, 10)),
			[]want{{doc.Problem, 11, values{"before_tps": 50, "after_tps": 10, "lost_s": 24}, "It was not other requests"}}},
		{"a small fall", generating(level(10, 50), level(10, 37.5)), []want{{doc.Warning, 11, nil, "fell by 25%"}}},
		{"a step half-way down belongs to neither level", generating(level(4, 50), level(1, 25), level(10, 10)),
			[]want{{line: 6, values: values{"before_tps": 50}}}},
		{"speed comes back", generating(level(30, 50), level(6, 10), level(30, 50)),
			[]want{{doc.Problem, 31, values{"lost_s": 14.4}, "came back at line 37"}}},
		{"two falls", generating(level(10, 50), level(10, 10), level(10, 50), level(10, 20)), []want{{line: 11}, {line: 31}}},
		{"a staircase", generating(level(10, 60), level(10, 30), level(10, 10)), []want{{line: 21}, {line: 11}}},
		{"the last two points", generating(level(8, 48), level(2, 11)), []want{{doc.Warning, 9, values{"after_tps": 11}, "two points only"}}},
		{"the last three points", generating(level(8, 48), level(3, 11)), []want{{doc.Problem, 9, nil, ""}}},
		{"a later request is fast and deeper", func(l *log) {
			l.generate(slices.Concat(level(10, 50), level(10, 10)))
			l.serve(5000, level(1, 49))
		}, []want{{says: "not depth (request 1 ran at 49.0"}}},
		{"later requests stay slow", func(l *log) {
			l.serve(100, level(6, 50))
			l.generate(slices.Concat(level(10, 50), level(10, 10)))
			l.serve(100, level(5, 10))
		}, []want{{doc.Problem, 17, values{"lost_s": 24 + 40}, "stayed slow for 5 requests"}}},
		{"slower than a step without drafts", drafting(900, level(10, 50), level(10, 10)), []want{{doc.Problem, 11, nil, "or fewer accepted drafts"}}},
		{"drafts may have failed", drafting(1200, level(10, 50), level(10, 10)), []want{{doc.Warning, 11, nil, "could explain it"}}},
		{"steps longer than the last request's", func(l *log) {
			drafting(2000, level(20, 50))(l)
			drafting(1200, level(10, 50), level(10, 10))(l)
		}, []want{{doc.Problem, 32, nil, "steps themselves got slower"}}},

		{"steps as long as the last request's", func(l *log) {
			drafting(2400, level(20, 50))(l)
			drafting(1200, level(10, 50), level(10, 10))(l)
		}, nil},
		{"steady", generating(level(40, 50)), nil},
		{"a decline with depth", generating(deepening(60, 50, 2)), nil},
		{"a steep decline in few points", generating(deepening(12, 50, 3)), nil},
		{"one slow point", generating(level(10, 50), level(1, 5), level(10, 50)), nil},
		{"a slow last point", generating(level(10, 50), level(1, 5)), nil},
		{"a brief dip", generating(level(10, 50), level(3, 10), level(10, 50)), nil},
		{"a mild fall in the last two points", generating(level(10, 50), level(2, 30)), nil},
		{"the end of a fast burst", generating(level(10, 50), level(10, 120), level(10, 50)), nil},
		{"another kind of text under speculation", drafting(1500, level(10, 50), level(10, 36)), nil},
		{"another stream joins", func(l *log) { l.points(l.points(0, 1, level(10, 50)), 2, level(10, 20)) }, nil},
	})
}

func TestDropAcrossRequests(t *testing.T) {
	check(t, "decode-drop", []ruleCase{
		{"a fall", func(l *log) { l.serve(500, slices.Concat(level(8, 50), level(6, 20))) },
			[]want{{doc.Problem, 9, values{"before_tps": 50, "after_tps": 20, "lost_s": 18}, "from request 8 on"}}},
		{"the last two", func(l *log) { l.serve(500, slices.Concat(level(8, 50), level(2, 20))) }, []want{{doc.Warning, 9, nil, "last two requests"}}},
		{"in one setting of a sweep", func(l *log) {
			l.runs("small", level(12, 90))
			l.runs("large", slices.Concat(level(6, 40), level(6, 15)))
		}, []want{{line: 19, says: "for large"}}},

		{"while a chat grows", func(l *log) {
			for i, tps := range slices.Concat(level(5, 50), level(10, 25)) {
				l.serve(1000+1500*float64(i), level(1, tps))
			}
		}, []want{{line: 6}}},
		{"on one line of JSON", func(l *log) {
			for _, tps := range slices.Concat(level(8, 50), level(6, 20)) {
				l.line = 0
				l.runs("m", level(1, tps))
			}
		}, []want{{line: 1, values: values{"after_tps": 20}}}},

		{"after a slow start", func(l *log) { l.serve(500, slices.Concat(level(3, 25), level(20, 50), level(20, 25))) }, []want{{line: 24}}},
		{"in a chat in a terminal", func(l *log) {
			l.format = "ollama"
			for i, tps := range []float64{52, 51, 51, 50, 50, 23, 24} {
				l.add(record.Request, nums{record.PromptTokens: 20 + 300*float64(i%6), record.DecodeTPS: tps}, texts{record.Model: "m"})
			}
		}, []want{{line: 6}}},
		{"under numbered headings, with one reply's length", func(l *log) {
			l.format = "ollama"
			for i, tps := range []float64{40, 36, 36, 36, 36, 17, 17} {
				n := nums{record.PromptTokens: 20 + 300*float64(i%6), record.DecodeTPS: tps}
				if i == 0 {
					n[record.OutputTokens] = 480
				}
				l.add(record.Request, n, texts{record.Model: "m", record.Heading: strconv.Itoa(1+i%6) + " iteration"})
			}
		}, []want{{line: 6, values: values{"before_tps": 36.7}}}},
		{"after a restart with the same setup", func(l *log) {
			for _, tps := range []float64{50, 20} {
				l.start(record.Setup{Model: "m"})
				l.serve(500, level(8, tps))
			}
		}, []want{{line: 11, says: "started again"}}},

		{"the requests of a load test", func(l *log) {
			l.format = "bench-serve"
			for _, tps := range slices.Concat(level(8, 50), level(8, 20)) {
				l.add(record.Request, nums{record.OutputTokens: 100, record.DecodeTPS: tps, record.Concurrency: 16}, nil)
			}
		}, nil},
		{"a deeper conversation", func(l *log) { l.serve(500, level(8, 50)); l.serve(80_000, level(8, 20)) }, nil},
		{"chats that grow and start again, as slow as depth can make them", func(l *log) {
			for i := range 60 {
				depth := 200 + 4000*float64(i%15)
				l.serve(depth, level(1, 100/(1+depth/2500)))
			}
		}, nil},
		{"a restart that names no model", func(l *log) {
			l.start(record.Setup{})
			l.serve(500, level(8, 50))
			l.start(record.Setup{})
			l.serve(500, level(8, 20))
		}, nil},
		{"another model", func(l *log) { l.runs("small", level(8, 90)); l.runs("large", level(8, 20)) }, nil},
		{"pasted blocks that name no model", func(l *log) {
			l.format = "mlx"
			for _, tps := range slices.Concat(level(6, 90), level(6, 20)) {
				l.line += 5
				l.add(record.Request, nums{record.OutputTokens: 100, record.DecodeTPS: tps}, nil)
			}
		}, nil},
		{"shared streams", func(l *log) {
			l.serve(500, level(8, 50))
			for range 8 {
				l.request(nums{record.ContextTokens: 500, record.OutputTokens: 100, record.DecodeTPS: 15, record.Concurrency: 4})
			}
		}, nil},
		{"fewer drafts accepted", func(l *log) {
			for _, accepted := range slices.Concat(level(8, 75), level(8, 40)) {
				l.request(nums{record.OutputTokens: 100, record.DecodeS: (100 - accepted) / 20, record.DraftTokens: 200, record.DraftAccepted: accepted})
			}
		}, nil},
	})
}

func TestVeryManyDropsAreCounted(t *testing.T) {
	check(t, "more-drops", []ruleCase{{"502 drops", func(l *log) {
		for range 502 {
			l.generate(slices.Concat(level(5, 50), level(5, 10)))
		}
	}, []want{{values: values{"count": 2, "lost_s": 24}}}}})
}

// conversations serves chats that deepen and start over, on an engine whose token takes twice as long at 8,000 tokens.
func conversations(n int, slowdown func(i int) float64) func(*log) {
	return func(l *log) {
		rng, depth := rand.New(rand.NewPCG(5, 6)), 0.0
		for i := range n {
			if rng.IntN(8) == 0 {
				depth = 0
			}
			depth += float64(200 + rng.IntN(2)*rng.IntN(15_000))
			l.serve(depth, []float64{50 / (1 + depth/8000) * math.Exp(0.08*rng.NormFloat64()) / slowdown(i)})
		}
	}
}

func TestDropsAmongConversations(t *testing.T) {
	check(t, "decode-drop", []ruleCase{
		{"depth alone", conversations(3000, func(int) float64 { return 1 }), nil},
		{"a slow stretch", conversations(300, func(i int) float64 {
			if i >= 150 && i < 220 {
				return 3
			}
			return 1
		}), []want{{severity: doc.Problem, line: 151, says: "Speed came back at line 221"}}},
		{"a fall smaller than the swings of depth", conversations(300, func(i int) float64 { return 1 + 0.6*float64(i/150) }), []want{{line: 151}}},
		{"text that is harder to draft", func(l *log) {
			// Steps of 100 ms give 5 tokens, and then 2.
			tokens := l.points(0, 1, append(level(10, 50), level(20, 20)...))
			l.request(nums{record.OutputTokens: tokens, record.DecodeS: 90, record.DraftAccepted: tokens - 900, record.DraftTokens: 6 * 900})
		}, []want{{severity: doc.Warning, says: "Fewer accepted drafts"}}},
	})
}

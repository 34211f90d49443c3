package slowest_test

import (
	"fmt"
	"slices"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/slowest"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func TestThresholdsOfACause(t *testing.T) {
	boundary := logtest.Boundaries(t)
	// The last turn is found by its id, since it need not be the slowest.
	explained := func(last turn) slowest.Explanation {
		ranking := slowest.Rank(chat(last), nil, "")
		for place := 0; ; place++ {
			if e := ranking.At(place); e.Request.Text(record.RequestID) == "20" {
				return e
			}
		}
	}
	story := func(last turn) doc.Section {
		section, _ := slowest.Rank(chat(last), nil, "20").Opened()
		return section
	}
	boundary("a fault's share", 0.73, 0.74, func(x float64) bool { return explained(turn{queue: x}).Cause == slowest.Queue })
	boundary("a length's share", 127, 128, func(x float64) bool { return explained(turn{output: x}).Cause == slowest.LongReply })
	boundary("a slow speed", 33.5, 33, func(x float64) bool { return explained(turn{decodeTPS: x}).Cause == slowest.SlowDecode })
	boundary("timed tokens", 31, 32, func(x float64) bool { return explained(turn{output: x, decodeTPS: 5}).Cause == slowest.SlowDecode })
	// The slot holds 15,980 tokens by then.
	boundary("a changed prompt", -4795, -4793, func(x float64) bool { return explained(turn{added: x, cached: 100}).Cause == slowest.PromptChanged })
	boundary("a miss worth a word", 15_917, 15_916, func(x float64) bool {
		return logtest.Says(story(turn{matched: 15_980, cached: x}).Text, "matched the cache")
	})
	boundary("rounding", 0.01, 0.012, func(x float64) bool { return logtest.Says(story(turn{queue: x}).Tables, "Queue") })
}

func TestThresholdsOfWhereTheTimeWent(t *testing.T) {
	boundary := logtest.Boundaries(t)
	ranking := func(lines ...[]string) slowest.Ranking {
		return slowest.Rank(dataset.Of(sweeptest.Rows(slices.Concat(lines...)...)), nil, "")
	}
	requests := func(n, tokens float64, fields string, args ...any) []string {
		return logtest.Lines(n, fmt.Sprintf("format=llama-server request=# output_tokens=%g decode_s=%g ", tokens, tokens/100)+fields, args...)
	}
	boundary("requests", 4, 5, func(x float64) bool { return ranking(requests(x, 100, "")).Offer() != nil })
	boundary("untimed", 2.01, 2, func(x float64) bool { return ranking(requests(5, 100, "total_s=%g", x)).Offer() != nil })
	boundary("a phase worth naming", 0.99, 1, func(x float64) bool {
		return logtest.Says(ranking(requests(5, 1900, "prefill_s=%g", x)).Offer(), "prefill took")
	})
	boundary("outstanding", 799, 800, func(x float64) bool {
		return logtest.Says(ranking(requests(9, 100, ""), requests(2, x, "")).Offer(), "2 long replies")
	})
	boundary("their share", 61, 60, func(x float64) bool {
		return logtest.Says(ranking(requests(x, 100, ""), requests(2, 1000, "")).Offer(), "2 long replies")
	})
	boundary("several", 1, 2, func(x float64) bool {
		return logtest.Says(ranking(requests(9, 100, ""), requests(x, 1000, "")).Offer(), "long replies")
	})
	boundary("a table", 1, 2, func(x float64) bool { return len(ranking(requests(x, 100, "")).Sections()) > 0 })
	boundary("its rows", 5, 6, func(x float64) bool {
		return logtest.Says(ranking(requests(x, 100, "")).Sections(), "The 5 slowest of")
	})
}

func TestThresholdsOfWhatIsUsual(t *testing.T) {
	boundary := logtest.Boundaries(t)
	slowestOf := func(lines ...[]string) slowest.Explanation {
		return slowest.Rank(dataset.Of(sweeptest.Rows(slices.Concat(lines...)...)), nil, "").At(0)
	}
	turns := func(n, depth, cached float64) []string {
		return logtest.Lines(n, "format=llama-server request=# cached_tokens=%g prompt_tokens=%g prefill_tps=100 output_tokens=1", cached, depth-cached)
	}
	decoding := func(n, tps float64) []string {
		return logtest.Lines(n, "format=llama-server request=# output_tokens=100 decode_tps=%g", tps)
	}
	boundary("requests", 1, 2, func(x float64) bool { return slowestOf(decoding(x, 50), decoding(1, 5)).Cause == slowest.SlowDecode })
	boundary("requests to learn what depth costs", 3, 4, func(x float64) bool {
		deep := logtest.Lines(x, "format=llama-server request=# context_tokens=50000 output_tokens=100 decode_tps=10")
		return slowestOf(logtest.Lines(4, "format=llama-server request=# context_tokens=500 output_tokens=100 decode_tps=50"), deep).Cause != slowest.SlowDecode
	})
	boundary("a log of chats", 299, 300, func(x float64) bool {
		return slowestOf(turns(5, 1000, x), turns(1, 1200, 0)).Cause == slowest.CacheMiss
	})
	boundary("the next turn", 1501, 1500, func(x float64) bool { return slowestOf(turns(5, 1000, 900), turns(1, x, 0)).Cause == slowest.CacheMiss })
}

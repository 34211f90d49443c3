package compare_test

import (
	"fmt"
	"slices"
	"testing"

	"tokscope/internal/analysis/compare"
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

func compared(by string, groups ...[]string) compare.Result {
	return compare.Run(dataset.Of(rowsOf(groups...)), view.Comparison{By: by})
}

// sides returns eight runs of the engine a at 100 tok/s and of b at a speed, at each of some thread counts.
func sides(tps float64, threads ...int) (lines []string) {
	for _, n := range threads {
		setting := fmt.Sprintf("threads=%d decode_tps=%%g", n)
		lines = slices.Concat(lines, repeats(8, "engine=a "+setting, 100), repeats(8, "engine=b "+setting, tps))
	}
	return lines
}

func TestThresholdsOfAProposal(t *testing.T) {
	boundary := logtest.Boundaries(t)
	engines := func(n float64) (lines []string) {
		for i, line := range logtest.Lines(n, "engine=e# decode_tps=%%g") {
			lines = append(lines, repeats(8, line, 100+20*float64(i))...)
		}
		return lines
	}
	leads := func(lines []string) bool { return compare.Answer(dataset.Of(rowsOf(lines)), view.Comparison{}) != nil }
	boundary("sides that lead unasked", 5, 4, func(x float64) bool { return leads(engines(x)) })
	boundary("the runner-up as the baseline", 2, 3, func(x float64) bool { return compared("", engines(x)).Chosen.Base == "e2" })
	boundary("named sides", 4, 5, func(x float64) bool {
		return logtest.Says(compared("", engines(x)).Document.Lead, "the best and the worst")
	})
	boundary("tables of their own", 5, 6, func(x float64) bool {
		return logtest.Says(compared("engine", atTwoSettings(engines(x))).Document, "each side against")
	})
	boundary("most sides", 100, 101, func(x float64) bool {
		return logtest.Says(compared("engine", logtest.Lines(x, "engine=e# decode_tps=50")).Empty, "at most")
	})
	boundary("bars", 40, 41, func(x float64) bool {
		return logtest.Says(compared("engine", logtest.Lines(x, "engine=e# decode_tps=50")).Document, "The charts show")
	})
}

func atTwoSettings(lines []string) (both []string) {
	for _, line := range lines {
		both = append(both, "threads=1 "+line, "threads=2 "+line)
	}
	return both
}

func TestThresholdsOfAVerdict(t *testing.T) {
	boundary := logtest.Boundaries(t)
	threads := []int{1, 2, 3, 4, 5, 6}
	pair := func(n float64, fields string, a, b float64) compare.Result {
		return compared("engine", repeats(int(n), "engine=a decode_tps=%g "+fields, a), repeats(int(n), "engine=b decode_tps=%g "+fields, b))
	}
	singles := func(n float64) compare.Result {
		return compared("engine", logtest.Lines(n, "engine=a threads=# decode_tps=#0"), logtest.Lines(n, "engine=b threads=# decode_tps=#00"))
	}
	failing := func(n float64) compare.Result {
		return compared("engine", repeats(98, "engine=a decode_tps=%g", 100), repeats(98, "engine=b decode_tps=%g", 100), logtest.Lines(n, "engine=b status=failed"))
	}
	boundary("runs for a verdict", 3, 4, func(x float64) bool { return pair(x, "", 100, 200).Rows[0].Verdict == compare.Better })
	boundary("runs for an interval", 5, 6, func(x float64) bool { return pair(x, "", 100, 200).Rows[0].Low.Present() })
	boundary("settings as pairs", 2, 3, func(x float64) bool { return singles(x).Rows[int(x)].Verdict == compare.Better })
	boundary("the gate", 0.75, 0.751, func(x float64) bool { return len(pair(1, "", 100, 75).Below(x, nil)) > 0 })
	boundary("failed runs", 2, 3, func(x float64) bool { return len(failing(x).Below(0.5, nil)) > 0 })
	boundary("rare exceptions", 3, 2, func(x float64) bool {
		return logtest.Says(compared("engine", sides(90, threads[:int(x)]...), sides(200, threads[int(x):]...)).Document.Lead, "behind only")
	})
	boundary("a short setting", 4, 3, func(x float64) bool {
		return logtest.Says(compared("engine", sides(120, 1, 2), logtest.Lines(x, "threads=3 engine=a decode_tps=9#"), logtest.Lines(x, "threads=3 engine=b decode_tps=9#")).Document, "a side has only")
	})
}

func TestThresholdsOfACaveat(t *testing.T) {
	boundary := logtest.Boundaries(t)
	differing := func(a, b string, args ...any) doc.Document {
		return compared("engine", logtest.Lines(6, "engine=a decode_tps=5# %s", a), logtest.Lines(6, "engine=b decode_tps=7# "+b, args...)).Document
	}
	timed := func(seconds, outside float64) doc.Document {
		return differing("prefill_s=1 decode_s=9 total_s=10", "prefill_s=1 decode_s=%g total_s=%g", seconds-1, seconds+outside)
	}
	boundary("a slight depth", 137, 138, func(x float64) bool {
		return logtest.Says(differing("context_tokens=10", "context_tokens=%g", x), "different work")
	})
	boundary("time outside", 0.99, 1.01, func(x float64) bool { return logtest.Says(timed(10, x), "time outside") })
	boundary("its share of the difference", 5.1, 5.3, func(x float64) bool { return logtest.Says(timed(20, x), "time outside") })
}

func TestThresholdsOfServers(t *testing.T) {
	boundary := logtest.Boundaries(t)
	servers := func(n, depth float64) compare.Result {
		side := func(name string, depth, tps float64) *record.Table {
			return sweeptest.Table(name, logtest.Lines(n, "format=llama-server request=# context_tokens=%g decode_tps=%g.#", depth, tps)...)
		}
		return compare.Run(dataset.Of(record.All(side("a.log", 1000, 50), side("b.log", depth, 90))), view.Comparison{By: "source"})
	}
	boundary("requests for a test", 5, 6, func(x float64) bool { return servers(x, 1000).Rows[0].P.Present() })
	boundary("a chart by depth", 1255, 1256, func(x float64) bool { return logtest.Says(servers(6, x).Document, "by its depth") })
}

func TestThresholdsOfAnInterval(t *testing.T) {
	boundary := logtest.Boundaries(t)
	noisy := func(n, tps float64) compare.Row {
		return compared("engine", logtest.Lines(n, "engine=a decode_tps=10#"), logtest.Lines(n, "engine=b decode_tps=%g", tps), logtest.Lines(1, "engine=b decode_tps=90"), logtest.Lines(1, "engine=a decode_tps=130")).Rows[0]
	}
	paired := func(ratio float64) compare.Verdict {
		lines := logtest.Lines(3, "engine=a threads=# decode_tps=100")
		return compared("engine", lines, logtest.Lines(3, "engine=b threads=# decode_tps=%g", 100*ratio)).Rows[3].Verdict
	}
	served := func(tps float64) compare.Verdict {
		side := func(name string, tps float64) *record.Table {
			return sweeptest.Table(name, logtest.Lines(40, "format=llama-server request=# decode_tps=%g", tps)...)
		}
		return compare.Run(dataset.Of(record.All(side("a.log", 100), side("b.log", tps))), view.Comparison{By: "source"}).Rows[0].Verdict
	}
	boundary("drift within a sitting", 1.0076, 1.0082, func(x float64) bool { return paired(x) == compare.Better })
	boundary("noise between starts", 101.95, 102.01, func(x float64) bool { return served(x) == compare.Better })
	boundary("runs that would tell", 109.5, 110, func(x float64) bool { return noisy(2, x).RunsNeeded <= 50 })
	boundary("a round number of runs", 110, 109.5, func(x float64) bool { return noisy(2, x).RunsNeeded == 60 })
}

func TestHowMuchIsDrawn(t *testing.T) {
	boundary := logtest.Boundaries(t)
	swept := func(engines, models, threads float64) doc.Document {
		var lines []string
		for e := range int(engines) {
			for m := range int(models) {
				lines = append(lines, logtest.Lines(threads, "kind=summary engine=e%d model=m%d context_tokens=# decode_tps=%d", e, m, 50+e)...)
			}
		}
		return compared("engine", lines).Document
	}
	boundary("lines", 8, 9, func(x float64) bool { return logtest.Says(swept(x, 1, 3), "The charts show 8 of") })
	boundary("panels", 12, 13, func(x float64) bool { return logtest.Says(swept(2, x, 3), "the first 12 of") })
	boundary("rows", 200, 201, func(x float64) bool { return logtest.Says(swept(2, 1, x), "the first 200 of") })
	boundary("a number that few lines hold", 17, 16, func(x float64) bool {
		return compare.Run(dataset.Of(rowsOf(logtest.Lines(2, "kind=row host=a loss=0.#"), logtest.Lines(2, "kind=row host=b loss=1.#"), logtest.Lines(x, "kind=row"))), view.Comparison{}).Empty == ""
	})
}

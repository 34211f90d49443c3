package answer

import (
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/hardware"
	"tokscope/internal/analysis/overview"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// answerTo returns the answer to some records, with the Overview's figures and no findings.
func answerTo(lines ...[]string) doc.Answer {
	data := dataset.Of(sweeptest.Rows(slices.Concat(lines...)...))
	a, _ := Choose(Input{Dataset: data, Figures: overview.Build(data, nil, hardware.Report{}).Figures})
	return a
}

func decoding(n, prompt, output, tps float64) []string {
	return logtest.Lines(n, "format=llama-server request=# prompt_tokens=%g output_tokens=%g decode_tps=%g", prompt, output, tps)
}

func TestThresholdsOfUnevenRequests(t *testing.T) {
	boundary := logtest.Boundaries(t)
	uneven := func(lines ...[]string) bool { return unevenRequests(sweeptest.Rows(slices.Concat(lines...)...)) != "" }
	prefill := func(tokens, tps float64) []string {
		return logtest.Lines(1, "prompt_tokens=%g prefill_tps=%g", tokens, tps)
	}
	boundary("ratio", 19.9, 20, func(x float64) bool { return uneven(decoding(1, 100, 100, 10), decoding(1, 100, 100, x)) })
	boundary("tokens that lose a second", 63, 64, func(x float64) bool { return uneven(decoding(1, 100, x, 32), decoding(1, 100, x, 64)) })
	boundary("reply", 15, 16, func(x float64) bool { return uneven(decoding(1, 100, x, 1), decoding(1, 100, x, 9)) })
	boundary("prompt", 99, 100, func(x float64) bool { return uneven(prefill(x, 10), prefill(x, 90)) })
	boundary("like prompts", 126, 125, func(x float64) bool { return uneven(decoding(1, 100, 100, 10), decoding(1, x, 100, 90)) })
	boundary("too few for the rules", 4, 3, func(x float64) bool { return uneven(decoding(1, 100, 100, 10), decoding(x, 100, 100, 90)) })
	other := func(own []string, tps float64) bool {
		group := func(lines []string) *dataset.Group { return dataset.GroupOf(sweeptest.Rows(lines...)) }
		return otherWork(group(own), []*dataset.Group{group(own), group(decoding(1, 100, 100, tps))}) != ""
	}
	boundary("other work", 19.9, 20, func(x float64) bool { return other(decoding(1, 100, 100, 10), x) })
	boundary("its own spread", 20, 19.9, func(x float64) bool {
		return other(slices.Concat(decoding(2, 100, 100, 10), decoding(1, 100, 100, x)), 90)
	})
}

func TestThresholdsOfADescription(t *testing.T) {
	boundary := logtest.Boundaries(t)
	boundary("steady speeds", 115.1, 114.9, func(x float64) bool { return isSteady([]float64{100, 100, x, x}) })
	boundary("steady requests", 2, 3, func(x float64) bool { return isSteady(slices.Repeat([]float64{50}, int(x))) })
	boundary("a tenth may stray", 9, 10, func(x float64) bool { return isSteady(append(slices.Repeat([]float64{50}, int(x)), 500)) })
	windows := func(n, running, waiting float64) doc.Answer {
		return answerTo(logtest.Lines(n, "format=vllm kind=interval time_s=#0 output_throughput=50 running=%g waiting=%g", running, waiting))
	}
	boundary("few windows", 3, 2, func(x float64) bool { return logtest.Says(windows(x, 1, 0), "no measure of speed") })
	boundary("at once", 1, 2, func(x float64) bool { return logtest.Says(windows(3, x, 0), "at once") })
	boundary("waiting", 0, 1, func(x float64) bool { return logtest.Says(windows(3, 1, x), "waited") })
	boundary("devices", 1, 2, func(x float64) bool {
		return logtest.Says(answerTo(logtest.Lines(x, "kind=sample series=# power_w=90")), "Each peak")
	})
	boundary("a steady sweep", 103, 102.9, func(x float64) bool {
		return logtest.Says(answerTo(logtest.Lines(1, "kind=summary context_tokens=0 decode_tps=%g", x), logtest.Lines(1, "kind=summary context_tokens=512 decode_tps=100")), "steady")
	})
	test := func(streams, tps float64) []string {
		return logtest.Lines(1, "kind=summary runs=50 request_throughput=2 ttft_s=0.1 concurrency=%g output_throughput=%g", streams, tps)
	}
	boundary("streams of a load test", 1, 2, func(x float64) bool { return logtest.Says(answerTo(test(x, 100)), "at once") })
	boundary("a long session", 1799, 1800, timeLeads)
}

func timeLeads(seconds float64) bool {
	spent := func() *doc.Answer { return &doc.Answer{Text: "Decode took it."} }
	a, _ := Choose(Input{Dataset: dataset.Of(sweeptest.Rows(logtest.Lines(1, "format=llama-server request=1 decode_s=%g", seconds)...)), TimeSpent: spent})
	return a.Text == spent().Text
}

func TestHowMuchIsSaid(t *testing.T) {
	boundary := logtest.Boundaries(t)
	hasRoom := func(detail string) bool {
		a := doc.Answer{Detail: detail}
		sayIfRoom(&a, "More.")
		return logtest.Says(a, "More.")
	}
	notes := func(n float64) (all []doc.Finding) {
		for _, title := range logtest.Lines(n, "note #") {
			all = append(all, doc.Finding{ID: doc.IDEnergy, Severity: doc.Warning, Title: title})
		}
		return all
	}
	options := func(n float64) string {
		return optionsOf(&record.Setup{Options: make([]record.Option, int(n))}, func(record.Option) bool { return true })
	}
	boundary("sentences", 3, 2, func(x float64) bool { return hasRoom(strings.TrimSpace(strings.Repeat("So. ", int(x)))) })
	boundary("characters", 295, 294, func(x float64) bool { return hasRoom(strings.Repeat("a", int(x))) })
	boundary("remarks", 3, 2, func(x float64) bool { return len(Input{Findings: notes(x)}.remarks(canLead)) == int(x) })
	boundary("merged titles", 4, 5, func(x float64) bool { return logtest.Says(merged(notes(x)), "In all") })
	boundary("options", 31, 30, func(x float64) bool { return strings.Count(options(x), "=") == int(x) })
	boundary("hidden findings", 1, 2, func(x float64) bool {
		return logtest.Says(first(Choose(Input{Dataset: dataset.Of(record.All()), Hidden: notes(x)})), "1 more")
	})
}

func first[A, B any](a A, _ B) A { return a }

package llamacpp_test

import (
	"testing"

	"tokscope/internal/dev/logtest"
)

func TestWebPageBadges(t *testing.T) {
	const (
		reply  = "format=llama-web-ui output_tokens=1024 decode_tps=14.12 !prefill_tps !total_s"
		prompt = "format=llama-web-ui prompt_tokens=600 prefill_tps=600 !decode_tps !output_tokens"
	)
	pastes{
		"on one line":           {"1,024 tokens 1min 12s 14.12 t/s\n", counts{reply: 1}},
		"on lines of their own": {"Reading\nGeneration\n\n1.024 tokens\n1min 12s\n14.12 t/s", counts{reply: 1, "kind=row": 0}},
		"grouped by a space":    {"heron.gguf Reading Generation 1 024 tokens 1min 12s 14.12 t/s\n", counts{reply: 1}},
		"of the prompt":         {"heron.gguf Reading Generation 600 tokens 1.0s 600.00 tokens/s\n", counts{prompt: 1}},
		"of both phases":        {"600 tokens 1.0s 600.00 tokens/s\n1,024 tokens 1min 12s 14.12 t/s\n", counts{"kind=request": 1, "prefill_tps=600 decode_tps=14.12": 1}},
		"under the chat":        {"Context: 1210/8192 (15%) Output: 1024/∞ 14.12 t/s\n", counts{reply + " context_tokens=186": 1}},
		"a script's":            {"600 tokens 1.0s 600.00 tokens/s\nprefill 512 tokens 0.5s 1024.00 t/s\n", counts{"format=llama-web-ui": 0}},
		"that disagree":         {"9 tokens 60s 50.00 t/s\n", counts{"format=llama-web-ui": 0}},
	}.check(t)
}

func TestBadgesThatNameNoPhaseAreReported(t *testing.T) {
	const log = "Reading Generation 600 tokens 15.00s 40.00 tokens/s\n"
	expect(t, log, counts{"decode_tps=40": 1})
	if got := logtest.Read(t, log).Problems; len(got) != 1 {
		t.Errorf("got the problems %v, want one", got)
	}
}

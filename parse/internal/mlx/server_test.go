package mlx_test

import (
	"strings"
	"testing"

	"tokscope/internal/model/record"
)

func TestOMLXTellsItsTwoSpeedsApart(t *testing.T) {
	expect(t, sample(t, "synthetic-omlx.log"), record.Request,
		"model=heron-20b-8bit, decode_tps=20, ttft_s=10, total_s=30, context_tokens=3000", "decode_tps=20, !ttft_s", "overall_tps=13.3, !decode_tps")
}

func TestServer(t *testing.T) {
	log := sample(t, "synthetic-server.log")
	expect(t, log, record.Request, "model=heron-8b-4bit, prompt_tokens=6150, prefill_tps=512, status=ok", "status=failed, http_status=404, time_s=30")
	cut, _, _ := strings.Cut(log, "2026-07-01 10:00:22,000")
	expect(t, cut, record.Request, "status=unfinished, !prefill_s")
	expect(t, log, record.Progress, "prefill_tps=512", "prompt_tokens=6144")
}

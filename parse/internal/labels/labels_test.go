package labels_test

import (
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/celltest"
)

func blocks(t testing.TB, log string) record.Rows {
	return logtest.Rows(t, log).Where(func(r record.Row) bool { return r.Format() == "key-value" })
}

func TestBlocks(t *testing.T) {
	for _, e := range []struct{ log, fields, want string }{
		{logtest.Sample(t, "labels/synthetic-blocks.txt"), "line,role,model,ttft_s,decode_tps",
			"2,warmup,heron-7b,0.91,31.5; 8,measured,heron-7b,0.12,42.5; 12,measured,wren-2b,0.048,130.25"},
		{"- **TTFT:** 0.25 s\n- **Decode speed**: 41,5 tok/s\n", "ttft_s,decode_tps", "0.25,41.5"},
		{"TTFT (ms) .......: 250\nDecode tok/s ....: 41.5\n", "ttft_s,decode_tps", "0.25,41.5"},
		{"Decode speed: 40 tok/s\nTTFT (ms):\n  mean: 120\n  p95: 200\nOutput tokens: 64\n", "kind,ttft_s,ttft_s_p95,output_tokens", "summary,0.12,0.2,64"},
		{"TTFT (ms):\n  mean: 120\n  p95: 200\nDecode tok/s:\n  mean: 40\n  p95: 44\n", "ttft_s,decode_tps,decode_tps_p95", "0.12,40,44"},
		{"apples: 3\npears: 4\nplums: 5\n", "kind,pears", "row,4"},
		{"Run 1:\n  TTFT: 100 ms\n  Decode: 40 tok/s\nRun 2:\n  TTFT: 110 ms\n  Decode: 41 tok/s\n", "ttft_s,decode_tps", "0.1,40; 0.11,41"},
	} {
		if got := celltest.Cells(blocks(t, e.log), e.fields); got != e.want {
			t.Errorf("%q, %s:\n got %s\nwant %s", e.log, e.fields, got, e.want)
		}
	}
}

func TestOtherLinesWithColonsAreNoBlock(t *testing.T) {
	for _, log := range []string{
		"kernel: usb device found\ncron: job started\nsshd: session opened\n",
		"INFO: 1\nWARNING: 2\nERROR: 3\n",
		"Note: this takes a while\nPort: 8080\nSee also: the manual\n",
		"loss: 0.5\nloss: 0.4\nloss: 0.3\n",
		"Decode speed: 40 tok/s\n",
	} {
		if rows := blocks(t, log); rows.Len() > 0 {
			t.Errorf("%q was read as a block:\n%s", log, logtest.JSONL(rows))
		}
	}
}

func FuzzBlocks(f *testing.F) {
	f.Add(logtest.Sample(f, "labels/synthetic-blocks.txt"))
	f.Add("TTFT (ms):\n  mean: 120\n  p95: 200\n- **a:** 1\n")
	f.Fuzz(func(t *testing.T, log string) {
		for r := range blocks(t, log).All() {
			if r.Line() < 1 || r.Line() > r.Table().Lines {
				t.Fatalf("a block is on line %d of %d", r.Line(), r.Table().Lines)
			}
		}
	})
}

func BenchmarkBlocks(b *testing.B) {
	log := strings.Repeat("Model: heron-7b\nPrompt tokens: 512\nTime to first token: 120 ms\nDecode speed: 42.5 tok/s\n\n", 20_000)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		logtest.Read(b, log)
	}
}

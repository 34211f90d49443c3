package jsondoc_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
)

// runs returns one object for each run, with separator between them.
func runs(n int, separator string) string {
	var b strings.Builder
	random := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		if i > 0 {
			b.WriteString(separator)
		}
		fmt.Fprintf(&b, `{"ts": "2026-01-05T%02d:%02d:%02dZ", "engine": %q, "model": "small-%d.5b", "trial": %d, "prompt_tokens": %d, "output_tokens": 128, `,
			i/3600%24, i/60%60, i%60, []string{"aa", "bbq4", "ccf16"}[i%3], i/198%4, i/3%11+1, 512<<(i/33%6))
		fmt.Fprintf(&b, `"prefill_tps": %.3f, "decode_tps": %.3f, "wall_s": %.3f, "cpu": %.2f, "source": "mains", "hot": false, "peak_memory_gb": %d.719, "status": "ok"}`,
			4000+random.Float64()*900, 250+random.Float64()*30, 3+random.Float64(), 1+random.Float64(), i%3)
	}
	return b.String()
}

func benchmark(b *testing.B, log string, requests int) {
	b.SetBytes(int64(len(log)))
	b.ReportAllocs()
	for b.Loop() {
		if n := logtest.Read(b, log).Count(record.Request); n != requests {
			b.Fatalf("read %d requests, want %d", n, requests)
		}
	}
}

func BenchmarkJSONLines(b *testing.B) { benchmark(b, runs(50_000, "\n"), 50_000) }

func BenchmarkJSONDocument(b *testing.B) {
	benchmark(b, `{"runs": [`+"\n"+strings.ReplaceAll(runs(50_000, ",\n"), `, "`, ",\n    \"")+"\n]}", 50_000)
}

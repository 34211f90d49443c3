package tabular_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
)

// A row that begins with a space is never taken for a usual one, so it shows what those must give.
func TestUsualRowsChangeNothing(t *testing.T) {
	usual := [][]string{{"heron", "warmup", "7b"}, {"2026-03-14 09:00:01", "2026-03-14T09:00:02Z"}, {"1", "512"}, {"41.5", "40.125", "7"}, {"", "a b", `"a, b"`, "0.5GB", "4c0f"}, {`"3"`, `""`, `"2.5"`}, {"7"}, {"8"}}
	odd := []string{"", "-", "n/a", "OOM", "1.024", `"1,5"`, "-2", "3 ms", "14/03/2026 09:00", " 5", "x ", "1.2.3", "−4", "1 024", `"a""b"`, `" 5"`, `"7B" x`, "1.024ms", "-2x3", "5–7"}
	random := rand.New(rand.NewPCG(5, 6))
	for i := range 200 {
		sep := ",;\t"[i%3:][:1]
		header := strings.Join([]string{"model", "time", "prompt_tokens", "decode_tps", "note", "ttft_s", "a", "b"}, sep) + "\n"
		plain, padded := header, header
		for row := range 40 {
			var cells []string
			for _, choices := range usual {
				if row > 5 && len(cells) > 0 && random.IntN(12) == 0 {
					choices = odd
				}
				cells = append(cells, choices[random.IntN(len(choices))])
			}
			plain += strings.Join(cells, sep) + "\n"
			padded += " " + strings.Join(cells, sep) + "\n"
		}
		got, want := logtest.JSONL(tableRows(logtest.Read(t, plain))), logtest.JSONL(tableRows(logtest.Read(t, padded)))
		if !bytes.Equal(got, want) {
			n, g, w := logtest.FirstDifference(got, want)
			t.Fatalf("record %d of\n%s\n got %s\nwant %s", n, plain, g, w)
		}
	}
}

func BenchmarkUsualRows(b *testing.B) {
	for name, indent := range map[string]string{"usual": "", "plain": " "} {
		log := "eng,model,N,gen,prefill_tps,decode_tps,wall,heat,st\n" + strings.Repeat(indent+"alpha,small-0.6b,512,128,9065.19,426.41,0.762,0,OK\n", 50_000)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				logtest.Read(b, log)
			}
		})
	}
}

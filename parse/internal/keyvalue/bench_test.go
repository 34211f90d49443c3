package keyvalue_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
)

// sweep returns a benchmark script's log: some 25 short pairs to a line, in two shapes.
func sweep(lines int) string {
	var b strings.Builder
	random := rand.New(rand.NewPCG(1, 2))
	b.WriteString("# nightly sweep 2026-01-05_08:00:00 host=box runs=11\n")
	for i := range lines {
		size := 512 << (i / 33 % 6)
		fmt.Fprintf(&b, `RUN r=%d order="aa bb cc" %02d:%02d:%02d eng=%s model=small-%d.5b N=%d gen=128 ptok=%[7]d `,
			i/3%11+1, i/3600%24, i/60%60, i%60, []string{"aa", "bbq4", "ccf16"}[i%3], i/198%4, size)
		if i%3 == 0 {
			fmt.Fprintf(&b, "prefill_ms=%.3f ", 50+random.Float64()*9)
		}
		fmt.Fprintf(&b, "prefill_tps=%.3f gen_tok=128 decode_tps=%.3f wall=%.3f cpu0=%.2f cpu1=%.2f src=AC_Mains hot=0 quiet=%d lo_gpu=5 lo_base=0 lo_slack=5 lo_dcpu=10 bg=0 ",
			4000+random.Float64()*900, 250+random.Float64()*30, 3+random.Float64(), 1+random.Float64(), 1+random.Float64(), random.IntN(3))
		if i%3 != 0 {
			fmt.Fprintf(&b, "peak=%d.719GB prec=q%dg64 sha=%012x ", i%3, i%3*4, 0x6c0feece1819*(i%3+i/33%6))
		}
		b.WriteString("st=OK\n")
	}
	return b.String()
}

func BenchmarkKeyValue(b *testing.B) {
	const lines = 50_000
	log := sweep(lines)
	b.SetBytes(int64(len(log)))
	b.ReportAllocs()
	for b.Loop() {
		if n := logtest.Read(b, log).Count(record.Request); n != lines {
			b.Fatalf("read %d requests, want %d", n, lines)
		}
	}
}

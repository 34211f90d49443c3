// Package synth writes synthetic logs of any size, for benchmarks and tests.
// The same kind and size always give the same bytes.
package synth

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"time"
)

// A Kind is a shape of log.
type Kind struct {
	Name string
	// step writes the next run, request or line.
	step func(*writer)
}

// Kinds lists the shapes. The first is a sweep of engines, models and prompt sizes.
var Kinds = []Kind{{"key-value", sweepPairs}, {"llama-server", serverRequest}, {"csv", sweepRow}, {"jsonl", sweepObject}, {"text", serviceLine}}

// Write writes at least size bytes of the log, ending with a whole line.
func (k Kind) Write(to io.Writer, size int64) error {
	w := &writer{out: bufio.NewWriterSize(to, 1<<20), rng: rand.New(rand.NewPCG(7, 11))}
	for ; w.written < size && w.err == nil; w.step++ {
		k.step(w)
	}
	return w.out.Flush()
}

type writer struct {
	out     *bufio.Writer
	rng     *rand.Rand
	written int64
	err     error
	step    int
	seconds float64 // the log's clock
	held    int     // tokens in the server's slot
}

func (w *writer) line(format string, args ...any) {
	n, err := fmt.Fprintf(w.out, format+"\n", args...)
	w.written, w.err = w.written+int64(n), err
}

// noisy returns v with 3% noise.
func (w *writer) noisy(v float64) float64 { return v * math.Exp(0.03*w.rng.NormFloat64()) }

func (w *writer) now() time.Time {
	return time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC).Add(time.Duration(w.seconds * float64(time.Second)))
}

func pick[T any](w *writer, from ...T) T { return from[w.rng.IntN(len(from))] }

// A run is one run of the sweep.
type run struct {
	engine, model     string
	round, size       int
	prefill, decode   float64 // tokens a second
	wall, peak, loads float64
}

const generated = 128

func (w *writer) nextRun() run {
	engines, models := []string{"alpha", "beta-q4", "beta-f16"}, []string{"small-0.6b", "middle-2b", "large-8b"}
	sizes := []int{512, 2048, 8192, 16384, 24576, 32000}
	const rounds = 11
	e, round, s, m := w.step%3, w.step/3%rounds, w.step/(3*rounds)%len(sizes), w.step/(3*rounds*len(sizes))%3
	slow := (1 + 0.25*float64(e)) * float64(1+m) * (1 + float64(sizes[s])/40000)
	r := run{engine: engines[e], model: models[m], round: round + 1, size: sizes[s], prefill: w.noisy(9000 / slow), decode: w.noisy(400 / slow)}
	r.wall = float64(r.size)/r.prefill + generated/r.decode + w.noisy(0.4)
	r.peak, r.loads = 0.6*float64((1+m)*(1+e))+float64(r.size)/30000, 1+w.rng.Float64()*2
	w.seconds += r.wall
	return r
}

func sweepPairs(w *writer) {
	if w.step == 0 {
		w.line("# synthetic sweep runs=11")
	}
	w.line(`RUN r=%d ord="%s" %s eng=%s model=%s N=%d gen=%d ptok=%d prefill_ms=%.3f prefill_tps=%.2f gen_tok=%d gen_ms=%.3f decode_tps=%.2f wall=%.3f `+
		`cpu_before=%.2f cpu_after=%.2f supply=mains heat=0 gpu_idle=%d gate_gpu=5 gate_floor=0 gate_cpu=10 daemons=0 peak=%.3fGB sum=%012x st=OK`,
		w.runValues()...)
}

// sweepRow writes the runs of sweepPairs as CSV.
func sweepRow(w *writer) {
	if w.step == 0 {
		w.line("r,ord,time,eng,model,N,gen,ptok,prefill_ms,prefill_tps,gen_tok,gen_ms,decode_tps,wall," +
			"cpu_before,cpu_after,supply,heat,gpu_idle,gate_gpu,gate_floor,gate_cpu,daemons,peak,sum,st")
	}
	w.line(`%d,"%s",%s,%s,%s,%d,%d,%d,%.3f,%.2f,%d,%.3f,%.2f,%.3f,%.2f,%.2f,mains,0,%d,5,0,10,0,%.3fGB,%012x,OK`, w.runValues()...)
}

func (w *writer) runValues() []any {
	r := w.nextRun()
	return []any{
		r.round, []string{"a b c", "c b a"}[r.round%2], w.now().Format(time.TimeOnly), r.engine, r.model, r.size, generated, r.size,
		float64(r.size) / r.prefill * 1000, r.prefill, generated, generated / r.decode * 1000, r.decode, r.wall,
		r.loads, w.noisy(r.loads), w.rng.IntN(4), r.peak, 0xa5f00dfeed00 + r.size*len(r.model),
	}
}

func sweepObject(w *writer) {
	r := w.nextRun()
	w.line(`{"timestamp":"%s","engine":"%s","model":"%s","round":%d,"prompt_tokens":%d,"output_tokens":%d,"ttft_ms":%.2f,`+
		`"prefill_tps":%.2f,"decode_tps":%.2f,"wall_s":%.3f,"peak_memory_gb":%.3f,"system":{"cpu_load":%.2f,"supply":"mains"},"ok":true}`,
		w.now().Format(time.RFC3339), r.engine, r.model, r.round, r.size, generated, float64(r.size)/r.prefill*1000,
		r.prefill, r.decode, r.wall, r.peak, r.loads)
}

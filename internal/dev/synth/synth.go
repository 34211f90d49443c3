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

package mlx

import (
	"bytes"
	"iter"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

const decimals = 3

// A benchmark is what a "Timing with" line says of the trials under it.
type benchmark struct {
	scope                 *record.Scope
	prompt, output, batch float64
	trials                int
}

func (r *reader) benchmarkLine(l *text.Line, b []byte) bool {
	if rest, ok := scan.Cut(b, "Timing with"); ok {
		r.settings(l, rest)
		return true
	}
	label, figures, _ := bytes.Cut(b, []byte(":"))
	if !scan.HasPrefix(scan.SkipSpace(figures), "prompt_tps=") {
		return scan.HasPrefix(b, "Running warmup")
	}
	trial, isTrial := scan.IntAfter(label, "Trial")
	switch {
	case isTrial:
		d := r.result(l, record.Request, figures)
		d.Put("Trial", record.Num(float64(trial)))
		r.benchmark.trials = trial
		r.add(d)
	case string(label) == "Averages":
		d := r.result(l, record.Summary, figures)
		d.Set(record.Runs, dialect.Positive(r.benchmark.trials))
		r.benchmark = benchmark{}
		r.add(d)
	default:
		return false
	}
	return true
}

func (r *reader) settings(l *text.Line, b []byte) {
	r.benchmark = benchmark{scope: r.sink.NewScope(r.scope(l))}
	for key, value := range pairs(bytes.TrimSuffix(b, []byte("."))) {
		v, ok := scan.Number(value)
		if !ok {
			continue
		}
		r.benchmark.scope.Put(string(key), record.Num(v))
		switch string(key) {
		case "prompt_tokens":
			r.benchmark.prompt = v
		case "generation_tokens":
			r.benchmark.output = v
		case "batch_size":
			r.benchmark.batch = v
		}
	}
}

func (r *reader) result(l *text.Line, kind record.Kind, figures []byte) *record.Draft {
	r.flush()
	bench := r.benchmark
	d := r.sink.Draft(name, kind, l.Number)
	d.Scope = bench.scope
	if d.Scope == nil {
		d.Scope = r.scope(l)
	}
	d.Stamp(l.Time)
	if bench.prompt > 0 && bench.output > 0 {
		d.Set(record.PromptTokens, bench.prompt)
		d.Set(record.OutputTokens, bench.output)
	}
	d.Set(record.Concurrency, dialect.Positive(bench.batch))
	for key, value := range pairs(figures) {
		if v, ok := scan.Number(value); ok && dialect.Intact(l, value, decimals) {
			d.PutNum(r.names.Of(r.sink, key), v)
			bench.set(d, key, v)
		}
	}
	return d
}

func (b benchmark) set(d *record.Draft, key []byte, v float64) {
	switch string(key) {
	case "prompt_tps":
		d.Set(speedField(dialect.Prefill, b.batch > 1), v)
	case "generation_tps":
		d.Set(speedField(dialect.Decode, b.batch > 1), v)
	case "peak_memory":
		d.Set(record.MemoryBytes, scan.Gigabytes.Convert(v))
	case "total_time":
		d.Set(record.TotalS, v)
	}
}

// pairs yields the items of "a=1.5, b=2".
func pairs(b []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		for word := range bytes.FieldsSeq(b) {
			if key, value, ok := bytes.Cut(bytes.TrimSuffix(word, []byte(",")), []byte("=")); ok && !yield(key, value) {
				return
			}
		}
	}
}

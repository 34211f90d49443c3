// Package sweeptest makes benchmark records for tests, without going through a reader.
package sweeptest

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"tokscope/internal/model/record"
)

var kinds = map[string]record.Kind{
	"request": record.Request, "summary": record.Summary, "progress": record.Progress,
	"interval": record.Interval, "event": record.Event, "sample": record.Sample, "row": record.Other,
}

// Table returns a record for each line of name=value pairs. Our names fill our fields, and the
// rest are the source's. A record is a measured request unless kind, role or status says otherwise.
// A format must come first. An empty line only takes up a line number.
func Table(source string, lines ...string) *record.Table {
	b := record.NewBuilder(source)
	Declare(b)
	for i, line := range lines {
		if line == "" {
			continue
		}
		format, pairs := "key-value", strings.Fields(line)
		if named, ok := strings.CutPrefix(pairs[0], "format="); ok {
			format, pairs = named, pairs[1:]
		}
		d := b.Draft(format, record.Request, i+1)
		for _, pair := range pairs {
			name, text, _ := strings.Cut(pair, "=")
			set(d, name, text)
		}
		b.Add(d)
	}
	return b.Finish()
}

// Rows is Table for a single source.
func Rows(lines ...string) record.Rows { return record.All(Table("a.log", lines...)) }

func set(d *record.Draft, name, text string) {
	x, err := strconv.ParseFloat(text, 64)
	switch f, own := record.FieldNamed(name); {
	case name == "kind":
		d.Kind = kinds[text]
	case name == "role":
		d.Role = map[string]record.Role{"warmup": record.Warmup, "discarded": record.Discarded}[text]
	case name == "status":
		d.Status = map[string]record.Status{"failed": record.Failed, "cancelled": record.Cancelled, "unfinished": record.Unfinished}[text]
	case own && f.Unit() == record.Words:
		d.SetText(f, text)
	case own:
		d.Set(f, x)
	case err == nil:
		d.Put(strings.TrimPrefix(name, record.SourcePrefix), record.Num(x))
	default:
		d.Put(strings.TrimPrefix(name, record.SourcePrefix), record.Str(text))
	}
}

// Sweep returns n runs of a harness that tries two engines on two models at three prompt lengths N,
// with 2% noise. The engine "new" decodes 1.2 times as fast as "old". Beside its settings it logs
// a round r, the order of the round, a load average, an idle reading, a hash and a precision.
func Sweep(n int) record.Rows {
	rng := rand.New(rand.NewPCG(7, 8))
	b := record.NewBuilder("sweep.log")
	for i := range n {
		engine, round, size, model := i%2, i/2%10, i/20%3, i/60%2
		tokens := []float64{512, 2048, 8192}[size]
		noise := func() float64 { return math.Exp(0.02 * rng.NormFloat64()) }
		d := b.Draft("key-value", record.Request, i+1)
		d.SetText(record.Model, []string{"small", "large"}[model])
		d.Set(record.TimeS, float64(i))
		d.Set(record.PromptTokens, tokens)
		d.Set(record.OutputTokens, 128)
		d.Set(record.PrefillTPS, 2000*noise())
		d.Set(record.DecodeTPS, (1+0.2*float64(engine))*100/float64(1+model+size)*noise())
		d.Set(record.TotalS, 12*noise())
		d.Put("r", record.Num(float64(round+1)))
		d.Put("turn", record.Num(float64(round+1)))
		d.Put("ord", record.Str([]string{"old new", "new old"}[round%2]))
		d.Put("eng", record.Str([]string{"old", "new"}[engine]))
		d.Put("N", record.Num(tokens))
		d.Put("loadb", record.Num(1+float64(rng.IntN(200))/100))
		d.Put("gidle", record.Num(math.Floor(rng.ExpFloat64()/2)))
		d.Put("sha", record.Str(strconv.FormatInt(int64(0xabcdef0123+size+3*model+6*engine), 16)))
		d.Put("prec", record.Str([]string{"q4", "q8"}[engine]))
		b.Add(d)
	}
	return record.All(b.Finish())
}

// Declare gives a builder the traits of the formats that tests name.
func Declare(b *record.Builder) {
	for _, server := range []string{"llama-server", "ollama-server", "vllm", "sglang"} {
		b.Declare(server, record.Traits{Class: record.Server})
	}
	b.Declare("llama-bench", record.Traits{Class: record.Benchmark, Repeats: 5})
	b.Declare("llama-benchy", record.Traits{Class: record.Benchmark, Repeats: 3})
	b.Declare("table", record.Traits{Tabular: true})
}

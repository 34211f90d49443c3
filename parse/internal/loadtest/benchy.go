package loadtest

import (
	"bytes"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// earlyShare is the share of the time to first token before which a first chunk must have been empty.
const earlyShare = 0.5

const earlyChunk = "The first chunk came long before the first token, so the prefill speed is overstated. Go by the time to first token."

// benchyOpenings begin the lines of llama-benchy's progress.
var benchyOpenings = []string{
	"llama-benchy (", "Benchmarking model:", "Concurrency levels:", "Loading text from cache", "Total tokens available", "Warming up...",
	"Warmup (", "Running coherence test", "Coherence test", "Measuring latency using", "Average latency (", "Running test:", "Printing results in",
}

// benchy reads llama-benchy, which measures any server and prints a table like llama-bench's.
type benchy struct {
	sink     *format.Sink
	sections sections
	runs     int // of each test, from the progress lines
	runsLine int
	lastOwn  int
	doubted  bool
}

func (*benchy) Close() {}

func (b *benchy) Line(l *text.Line) bool {
	line := scan.SkipSpace(l.Text)
	switch {
	case scan.HasPrefix(line, "Falling back to 'gpt2' tokenizer"):
		doubt(b.sink, benchyName, l.Number, nil, "The model's tokenizer could not be loaded, so prompts were sized with GPT-2's and their lengths are approximate.")
	case scan.HasPrefix(line, "Run ") && b.lastOwn > 0 && l.Number-b.lastOwn < preambleLines:
		_, of, _ := bytes.Cut(line, []byte("/"))
		runs, n := scan.Int(of)
		b.runsLine = l.Number
		if n == 0 {
			return false
		}
		b.runs = runs
	case scan.HasPrefix(line, "Date: ") && l.Previous == b.lastOwn, scan.HasPrefix(line, "date: ") && dialect.Has(line, "latency mode"):
	case !scan.HasAnyPrefix(line, benchyOpenings...):
		return false
	}
	b.lastOwn = l.Number
	return true
}

// A benchyTest is a cell such as "pp2048", "tg32 @ d3168" or "ctx_tg @ d4096 (c20)".
type benchyTest struct {
	prefill, loadsContext  bool
	tokens, depth, streams int
}

func readBenchyTest(cell string) (benchyTest, bool) {
	name, loadsContext := strings.CutPrefix(cell, "ctx_")
	t := benchyTest{prefill: strings.HasPrefix(name, "pp"), loadsContext: loadsContext, streams: 1}
	if !t.prefill && !strings.HasPrefix(name, "tg") {
		return t, false
	}
	t.tokens, _ = scan.Int(name[len("pp"):])
	t.depth, _ = scan.IntAfter([]byte(name), "@ d")
	if n, ok := scan.IntAfter([]byte(name), "(c"); ok {
		t.streams = n
	}
	return t, true
}

// A benchyTable reads the rows of one table.
type benchyTable struct {
	*benchy
	header      []string
	model, test int
	runs        int
	prompt      int // of the last prefill row, which the decode row after it shares
}

// Header reads the results, which have llama-bench's first columns and then times.
func (b *benchy) Header(h format.Header) format.RowReader {
	t := &benchyTable{benchy: b, header: slices.Clone(h.Cells), model: slices.Index(h.Cells, "model"), test: slices.Index(h.Cells, "test"), runs: b.runs}
	if t.test < 0 || !slices.ContainsFunc(h.Cells, func(c string) bool {
		return c == "est_ppt (ms)" || c == "ttfr (ms)" || c == "t/s (req)" || c == "peak t/s"
	}) {
		return nil
	}
	b.runs, b.doubted = 0, false
	return t
}

func (t *benchyTable) Row(cells []string, l *text.Line) {
	if len(cells) < len(t.header) && l.Unended || len(cells) <= max(t.test, t.model) {
		t.sink.Problem(l.Number, "A row of the llama-benchy table is cut short, and was left out.")
		return
	}
	test, ok := readBenchyTest(cells[t.test])
	if !ok {
		t.sink.Problem(l.Number, "A row of the llama-benchy table names no test such as pp2048 or tg32, and was left out.")
		return
	}
	d := t.sink.Draft(benchyName, record.Summary, l.Number)
	t.describe(d, test)
	if t.model >= 0 {
		d.SetText(record.Model, dialect.ModelName(cells[t.model]))
	}
	var firstChunk float64
	for i, cell := range cells[:min(len(cells), len(t.header))] {
		meanText, sdText := scan.MeanAndSpread(cell)
		mean, ok := scan.Number(meanText)
		if !ok || i == t.model || meanText == cell && i == len(cells)-1 && l.Unended {
			d.Put(t.header[i], record.Str(cell))
			continue
		}
		sd, hasSD := scan.Number(sdText)
		hasSD = hasSD && dialect.Intact(l, sdText, 2)
		d.Put(t.header[i], record.Num(mean))
		if hasSD {
			d.Put(t.header[i]+".sd", record.Num(sd))
		}
		if t.header[i] == "ttfr (ms)" {
			firstChunk = scan.Milliseconds.Convert(mean)
		}
		if f, unit := benchyColumn(t.header[i], test.prefill); f != 0 {
			d.Set(f, unit.Convert(mean))
			if hasSD {
				d.Set(f.With(record.SD), unit.Convert(sd))
			}
		}
	}
	t.add(d, firstChunk)
}

func (t *benchyTable) describe(d *record.Draft, test benchyTest) {
	switch {
	case test.prefill && test.loadsContext:
		t.prompt = test.depth
	case test.prefill:
		t.prompt = test.tokens
	case test.tokens > 0:
		d.Set(record.OutputTokens, float64(test.tokens))
	}
	d.Set(record.PromptTokens, dialect.Positive(t.prompt))
	if test.loadsContext {
		test.depth = 0 // this test fills the context that the next one starts from
	}
	d.Set(record.ContextTokens, float64(test.depth))
	d.Set(record.Concurrency, float64(test.streams))
	if t.runs > 0 {
		d.Set(record.Runs, float64(t.runs))
		d.Cite(t.runsLine)
	}
}

// benchyColumn returns a column's field, or 0, and the unit of its numbers.
func benchyColumn(name string, prefill bool) (record.Field, *scan.Unit) {
	switch phase := dialect.PhaseOf(!prefill); name {
	case "t/s", "t/s (req)":
		return phase.Speed, nil
	case "t/s (total)":
		return phase.Throughput, nil
	case "est_ppt (ms)":
		return record.PrefillS, scan.Milliseconds
	case "e2e_ttft (ms)":
		return record.TTFTS, scan.Milliseconds
	}
	return 0, nil
}

// add stores a summary, given the mean seconds to its first chunk of any kind.
func (b *benchy) add(d *record.Draft, firstChunk float64) {
	if ttft, _ := d.Num(record.TTFTS); firstChunk > 0 && firstChunk < ttft*earlyShare && !b.doubted {
		doubt(b.sink, benchyName, d.Line, d.Scope, earlyChunk)
		b.doubted = true
	}
	b.sink.Add(d)
}

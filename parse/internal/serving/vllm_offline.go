package serving

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// progressBar reads the bar of an offline LLM.generate, and reports whether l had one:
//
//	Processed prompts: 100%|███| 64/64 [00:08<00:00, 7.71it/s, est. speed input: 1542.33 toks/s, output: 1973.80 toks/s]
//
// Its speeds are all tokens so far over all the time so far. Only a bar's last state is kept.
func (r *vllm) progressBar(l *text.Line) bool {
	const opening = "Processed prompts:"
	if !dialect.Has(l.Text, opening) {
		return false
	}
	bar := l.Text[bytes.LastIndex(l.Text, []byte(opening)):]
	r.own(l, clock.Stamp{})
	_, counts, _ := bytes.Cut(bar[bytes.IndexByte(bar, '|')+1:], []byte("|"))
	done, n := scan.Int(scan.SkipSpace(counts))
	if n == 0 || !dialect.Has(counts, "/") {
		return true
	}
	if r.bar != nil {
		if before, _ := r.bar.Num(record.Runs); float64(done) < before {
			dialect.Flush(r.sink, &r.bar)
		}
	}
	in, hasIn := scan.MeasureAfter(bar, "speed input:")
	out, hasOut := scan.MeasureAfter(bar, "output:")
	if done == 0 || !hasIn || !hasOut || !dialect.Has(bar, "toks/s]") {
		return true
	}
	if r.bar != nil {
		r.sink.Drop(r.bar)
	}
	r.bar = r.draft(record.Summary, l, r.lastStamp)
	r.bar.Set(record.Runs, float64(done))
	r.bar.Set(record.InputThroughput, in)
	r.bar.Set(record.OutputThroughput, out)
	r.bar.Set(record.RequestRate, dialect.Positive(promptsPerSecond(counts)))
	// A finished bar is drawn twice on its line. The next line's bar is another call's.
	if all, _ := scan.IntAfter(counts, "/"); done == all && !l.Redrawn && !repeatsBar(l) {
		dialect.Flush(r.sink, &r.bar)
	}
	return true
}

// repeatsBar reports whether the next line is the same finished bar, as where carriage returns have become newlines.
func repeatsBar(l *text.Line) bool {
	speeds := l.Text[max(bytes.LastIndex(l.Text, []byte("input:")), 0):]
	return l.Next() != nil && bytes.Contains(l.Next().Text, speeds)
}

// promptsPerSecond reads the ", 7.71it/s" or ", 2.50s/it" of a bar.
func promptsPerSecond(b []byte) float64 {
	rest, _ := scan.After(b, ",")
	rate, n := scan.Measure(rest)
	if scan.HasPrefix(rest[n:], "s/it") {
		return 1 / rate
	}
	return rate
}

package llamacpp

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// A perfBlock is the library's timing block, as far as it has been read.
type perfBlock struct {
	run     *run // nil between blocks
	format  string
	at      moment
	lines   []int
	timings block
	load    float64
	sample  float64

	// repeats says that the block is a draft model's, or the totals of figures that were read above it.
	repeats bool

	// What a wrapper said about the prompt before the block.
	told          bool
	reused, whole int
}

func (b *perfBlock) expect(m *message, reused, whole int) {
	b.told, b.reused, b.whole, b.lines = true, reused, whole, append(b.lines, m.line.Number)
}

var perfFunctions = []string{
	"llama_perf_context_print:", "llama_print_timings:", "common_perf_print:", "llama_perf_sampler_print:", "llama_perf_print:",
	`llama\_perf\_context\_print:`, `llama\_print\_timings:`, // as a forum escapes them
}

// perfStart returns where the label of a block's line begins, or -1. The model's last words may stand before it.
func perfStart(b []byte) int {
	if dialect.Has(b, "_print") {
		for _, function := range perfFunctions {
			if i := bytes.Index(b, []byte(function)); i >= 0 {
				return i + len(function)
			}
		}
	}
	return -1
}

// opensPerfBlock reports whether m is a log's first line, and what is left of a line of the block below it.
func opensPerfBlock(m *message) bool {
	return m.line.Number <= 2 && perfStart(textAfter(m.line)) >= 0 && dialect.Has(m.text, " time") &&
		slices.ContainsFunc(perfFunctions, func(f string) bool { return strings.HasSuffix(f, string(m.function)+":") })
}

func (s *source) perfLine(m *message) bool {
	label := m.body
	if start := perfStart(m.text); start >= 0 {
		label = scan.SkipSpace(m.text[start:])
	} else if !opensPerfBlock(m) {
		return false
	}
	r, b := s.runOf(m), &s.perf
	stage, rest, isStage := cutStage(label)
	if isStage && stage == evalStage && !b.timings.any() && lostItsPrompt(m) {
		stage = promptStage
	}
	load, isLoad := scan.Cut(label, "load time =")
	sample, isSample := scan.Cut(label, "sampling time =")
	if !isSample {
		sample, isSample = scan.Cut(label, "sample time =")
	}
	if !isStage && !isLoad && !isSample {
		return true
	}
	if b.run != nil && (b.run != r || isStage && !b.timings.follows(stage) || !isStage && b.timings.any()) {
		s.flushPerf()
	}
	if b.run == nil {
		b.run, b.format, b.at, b.load, b.sample = r, s.format, r.now, missing, missing
		b.repeats = m.line.Number <= s.repeatsBy
	}
	switch {
	case b.repeats && !isStage:
	case isLoad:
		b.load, _, _ = cutSeconds(load)
		b.run = r.loadedIn(m, b.load)
	case isSample:
		b.sample, _, _ = cutSeconds(sample)
	default:
		b.timings[stage] = parseTiming(rest)
		s.noteTiming(m.line.Number, stage, b.timings[stage])
	}
	if b.repeats {
		s.Repeats(m.line.Number)
	}
	b.lines = append(b.lines, m.line.Number)
	b.run.commit()
	b.run.started = true
	if isStage && stage == totalStage {
		s.flushPerf()
	}
	return true
}

// loadedIn returns the run that a block with that load time belongs to. A process repeats its one load
// time in every block, so another time means another process.
func (r *run) loadedIn(m *message, seconds float64) *run {
	if !(seconds > 0) || seconds == r.printedLoad {
		return r
	}
	if r.printedLoad > 0 {
		r = r.restart(m)
	}
	r.printedLoad = seconds
	// With no warm-up run before it, the first prompt is all that the figure covers.
	const sameShare = 0.01
	if rest, ok := scan.After(textAfter(m.line), "prompt eval time ="); ok && math.Abs(parseTiming(rest).seconds-seconds) < seconds*sameShare {
		return r
	}
	if !r.loadTold {
		r.loaded(scan.SkipSpace(m.text[max(perfStart(m.text), 0):]), seconds)
	}
	return r
}

// expectRepeat says that a block which begins within some lines after this one is no reply's.
func (s *source) expectRepeat(line, within int) { s.repeatsBy = line + within }

func (s *source) flushPerf() {
	b := &s.perf
	if b.run == nil {
		return
	}
	if b.timings.any() && !b.repeats {
		position := dialect.GoBackTo(s.Sink, b.at.line)
		s.Add(b.request())
		position.Restore()
	}
	*b = perfBlock{}
}

func (b *perfBlock) request() *record.Draft {
	d := b.run.draft(b.format, record.Request, b.at)
	for _, line := range b.lines {
		d.Cite(line)
	}
	unmeasured := 0
	for stage := range totalStage {
		// Both counts are printed as at least 1, so one token in no time means none.
		if t := &b.timings[stage]; t.seen && t.seconds == 0 {
			t.seen, t.seconds, t.rate = t.tokens > 1, missing, missing
			unmeasured++
		}
	}
	b.timings.fill(d)
	d.Set(record.SetAside, dialect.Positive(unmeasured))
	if b.told {
		d.Set(record.CachedTokens, figure(b.reused))
		d.Set(record.ContextTokens, figure(b.whole))
	}
	d.Put("load_time_ms", record.Num(micro(b.load*1e3)))
	d.Put("sample_time_ms", record.Num(micro(b.sample*1e3)))
	return d
}

package llamacpp

import (
	"bytes"
	"math"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const koboldFormat = "koboldcpp"

// kobold reads koboldcpp's console.
type kobold struct {
	s    *source
	seen bool
	// What the counters showed last, since older versions leave the counts out of the closing line.
	prompt, generated         int
	promptLine, generatedLine int
	// reportLeft is how many more lines a benchmark's report may have, which repeats the request before it.
	reportLeft int
	reported   *run
	// replyEnd is the line after the reply now being passed over, whose headings and tables are not the user's.
	replyEnd int
}

func newKobold(sink *format.Sink) format.Reader {
	k := &kobold{s: sourceOf(sink), prompt: unknown, generated: unknown}
	return k.s.newTool(koboldFormat, k)
}

func (*kobold) finish() {}

var (
	koboldTexts = []string{
		"Input: {", "Output:", "(EOS token triggered", "(Stop sequence triggered", "(Special Stop Token", "Generation Aborted", "Generate: The response",
		"Namespace(", "Starting Kobold API", "Starting OpenAI Compatible", "Please connect to custom endpoint", "Embedded Kobold", "Embedded API docs",
		"Initializing dynamic library", "Loading Text Model:", "Loading model:", "Load Text Model OK", "Load Model OK", "System Info:", "Running benchmark",
	}
	reportTexts = []string{
		"====", "----", "Flags:", "Timestamp:", "Backend:", "Layers:", "Model:", "MaxCtx:", "GenAmount:", "ProcessingTime:", "ProcessingSpeed:",
		"GenerationTime:", "GenerationSpeed:", "TotalTime:", "Output:", "Coherent:",
	}
)

func (k *kobold) line(m *message) bool {
	b := m.text
	if k.reportLeft > 0 && scan.HasAnyPrefix(b, reportTexts...) {
		k.reportLine(m)
		return true
	}
	k.reportLeft = 0
	switch {
	case scan.HasPrefix(b, "Welcome to KoboldCpp"):
		r := k.s.runOf(m)
		if r.started || r.built {
			r.restart(m)
		}
		k.setVersion(k.run(m), m, "Version ")
	case scan.HasPrefix(b, "Benchmark Completed - v"):
		k.reported, k.reportLeft = k.run(m), len(reportTexts)+2
		k.setVersion(k.reported, m, "- v")
	case scan.HasPrefix(b, "[Context Shifting: Erased"):
		d := k.run(m).event(record.Warning, record.TopicContextShift, b, noTask)
		d.Set(record.LostTokens, figure(m.count("Erased")))
		k.s.Add(d)
	case scan.HasPrefix(b, "Input: {") && (k.seen || dialect.Has(b, `"max_context_length"`)):
		k.prompt, k.generated = unknown, unknown
	case k.seen && scan.HasAnyPrefix(b, koboldTexts...):
		if b[0] == '(' { // the reason for stopping, which the closing line may follow without a break
			k.request(m)
		} else if scan.HasPrefix(b, "Output:") {
			k.replyEnd = nextInput(m.line)
		}
	case m.line.Number < k.replyEnd:
	default:
		counted := k.counters(m)
		return k.request(m) || counted
	}
	return true
}

// nextInput returns the line at which the request after l begins, or 0 if none is in sight.
func nextInput(l *text.Line) int {
	for next := range l.Ahead() {
		if scan.HasAnyPrefix(next.Text, "Input: {", "Processing Prompt") {
			return next.Number
		}
		if next.Marks != 0 {
			break
		}
	}
	return 0
}

// run returns the run that wrote one of koboldcpp's lines. A benchmark's process ends with its report.
func (k *kobold) run(m *message) *run {
	r := k.s.runOf(m)
	if r == k.reported {
		r = r.restart(m)
	}
	k.seen, r.setup.Engine = true, record.EngineKobold
	return r
}

func (k *kobold) setVersion(r *run, m *message, before string) {
	if _, rest, _ := bytes.Cut(m.text, []byte(before)); len(rest) > 0 && (dialect.Has(rest, " ") || !m.line.Unended) {
		r.built, r.setup.Build = true, string(firstWord(rest))
		r.note("version", record.Str(r.setup.Build))
	}
}

func (k *kobold) reportLine(m *message) {
	k.reportLeft--
	k.reported.now.line = m.line.Number
	k.reported.cite()
	switch r := k.reported; string(m.function) {
	case "Model":
		if !m.line.Unended {
			r.setModel(string(m.body))
		}
	case "Layers":
		r.note("Layers", record.Num(orMissing(m.number(m.body))))
	case "Flags":
		r.setCount("Threads", &r.setup.Threads, m.count("Threads="))
		r.setCount("BlasBatchSize", &r.setup.Batch, m.count("BlasBatchSize="))
		if rest, ok := scan.After(m.body, "FlashAttention="); ok {
			dialect.SetFlashAttention(&r.setup, string(firstWord(rest)))
			r.note("FlashAttention", record.Str(r.setup.FlashAttention))
		}
	}
}

// counters reads "Processing Prompt [BLAS] (512 / 939 tokens)" and "Generating (78 / 387 tokens)".
// A paste may have many of them on one line.
func (k *kobold) counters(m *message) bool {
	b := m.text
	if !scan.HasAnyPrefix(b, "Processing Prompt", "Generating (") || !dialect.Has(b, " tokens)") {
		return false
	}
	k.seen = true
	if i := bytes.LastIndex(b, []byte("Processing Prompt")); i >= 0 {
		_, k.prompt = cutCounter(b[i:])
		k.generated, k.promptLine = unknown, m.line.Number
	}
	if i := bytes.LastIndex(b, []byte("Generating (")); i >= 0 {
		k.generated, _ = cutCounter(b[i:])
		k.generatedLine = m.line.Number
	}
	return true
}

func cutCounter(b []byte) (done, all int) {
	b, _, whole := bytes.Cut(b, []byte("tokens)"))
	done, hasDone := scan.IntAfter(b, "(")
	all, hasEnd := scan.IntAfter(b, "/")
	if !whole || !hasDone || !hasEnd {
		return unknown, unknown
	}
	return done, all
}

// koboldPhase reads a part of the closing line: "25.05s (14.9ms/T = 66.89T/s)" or "27/1000 in 0.54s (50.47T/s)".
func koboldPhase(b []byte, labels ...string) timing {
	t := timing{tokens: unknown, seconds: missing, rate: missing}
	for _, label := range labels {
		rest, ok := scan.After(b, label)
		if !ok {
			continue
		}
		rest, _, _ = bytes.Cut(rest, []byte(", "))
		if count, after, ok := bytes.Cut(rest, []byte(" in ")); ok {
			t.tokens, _ = scan.Int(count)
			rest = after
		}
		t.seconds, rest, t.seen = cutSeconds(rest)
		rest, _, _ = bytes.Cut(rest, []byte(" Total:")) // a paste may have a line break in place of the comma
		if end := bytes.Index(rest, []byte("T/s")); end > 0 {
			t.rate, _ = cutRate(rest[bytes.LastIndexAny(rest[:end], "(= ")+1:])
		} else if perToken, _, ok := cutSeconds(bytes.TrimPrefix(rest, []byte("("))); ok {
			t.rate = math.Round(100/perToken) / 100
		}
		break
	}
	return t
}

// request reads the line that closes a request.
func (k *kobold) request(m *message) bool {
	b := m.text
	if !dialect.HasAny(b, "CtxLimit:", "ContextLimit:") && !scan.Contains(b, "Time Taken - Processing:") {
		return false
	}
	prompt := koboldPhase(b, "Process:", "Processing:", "Processed:")
	if !prompt.seen {
		return false
	}
	m.body = b
	r := k.run(m)
	r.started = true
	eval := koboldPhase(b, "Generate:", "Generation:", "Generated:")
	total := koboldPhase(b, "Total:")
	held := unknown
	if rest, ok := scan.After(b, "Limit:"); ok {
		held = toCount(m.number(rest))
		if limit, ok := scan.After(rest, "/"); ok {
			r.setup.Context = max(r.setup.Context, toCount(m.number(limit)))
		}
	}
	counted := k.fillCounts(m, &prompt, &eval, &total)

	d := r.draft(koboldFormat, record.Request, r.now)
	d.Cite(k.promptLine)
	d.Cite(k.generatedLine)
	(&block{prompt, eval, total}).fill(d)
	d.Set(record.OverallTPS, total.rate)
	d.Put("CtxLimit", record.Num(figure(held)))
	d.Put("Init", record.Num(koboldPhase(b, "Init:").seconds))
	if whole := held - eval.tokens; held != unknown && eval.tokens != unknown && whole >= 0 {
		d.Set(record.ContextTokens, float64(whole))
		if counted && whole >= prompt.tokens {
			d.Set(record.CachedTokens, float64(whole-prompt.tokens))
		} else if prompt.tokens > whole && !counted {
			d.Set(record.PromptTokens, float64(whole))
		}
	}
	k.s.Add(d)
	k.prompt, k.generated, k.promptLine, k.generatedLine = unknown, unknown, 0, 0
	return true
}

// fillCounts finds the counts that a closing line lacks, and reports whether the prompt's is exact.
func (k *kobold) fillCounts(m *message, prompt, eval, total *timing) bool {
	if eval.tokens == unknown {
		eval.tokens = m.count("Amt:")
	}
	if eval.tokens == unknown && k.generated != unknown {
		const rounding = 0.05
		eval.tokens = k.generated
		// Where a reply ends early, some versions divide the tokens that were asked for, and others move the counter to its end.
		switch timed, slack := eval.rate*eval.seconds, 1+float64(eval.tokens)*rounding; {
		case timed > float64(eval.tokens)+slack:
			eval.rate, total.rate = missing, missing
		case timed < float64(eval.tokens)-slack:
			eval.tokens = toCount(math.Round(timed), true)
		}
	}
	if prompt.tokens == unknown {
		prompt.tokens = k.prompt
	}
	if prompt.tokens != unknown {
		return true
	}
	if tokens := math.Round(prompt.rate * prompt.seconds); tokens > 0 {
		prompt.tokens = toCount(tokens, true)
	}
	return false
}

package llamacpp

import (
	"bytes"
	"math"
	"slices"

	"tokscope/internal/record"
	"tokscope/internal/text"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/scan"
)

const (
	batchedFormat = "llama-batched-bench"
	sweepFormat   = "llama-sweep-bench"
)

// steps reads llama-batched-bench or llama-sweep-bench, whose rows differ in one column.
type steps struct {
	*tool
	run    *run // of the open table
	tables []*benchTable
	model  string // as the text above the next table names it
}

func newSteps(sink *format.Sink, name string) format.Reader {
	t := &steps{}
	t.tool = sourceOf(sink).newTool(name, t.notice, t.finish)
	return t
}

func newBatched(sink *format.Sink) format.Reader { return newSteps(sink, batchedFormat) }
func newSweep(sink *format.Sink) format.Reader   { return newSteps(sink, sweepFormat) }

// notice claims no line. Neither table names its model, so it looks for a pasted command or a caption.
func (t *steps) notice(m *message) bool {
	if string(m.function) == "Model" && !has(m.body, " ") {
		t.model = modelName(string(m.body))
	} else if end := bytes.Index(m.text, []byte(".gguf")); end > 0 {
		start := bytes.LastIndexAny(m.text[:end], ` "'`) + 1
		if option := bytes.TrimRight(m.text[:start], ` "'`); bytes.HasSuffix(option, []byte("-m")) || bytes.HasSuffix(option, []byte("--model")) {
			t.model = modelName(string(m.text[start:end]))
		}
	}
	return false
}

// readBenchSettings reads "n_kv_max = 2048, n_batch = 2048, ...", which both programs print above their table.
func readBenchSettings(r *run, m *message, _ []byte) {
	if r.started {
		r = r.restart(m)
	}
	var settings result
	for pair := range bytes.SplitSeq(m.body, []byte(", ")) {
		name, value, _ := bytes.Cut(pair, []byte("="))
		if v, n := scan.Float(scan.SkipSpace(value)); n > 0 && len(settings) < 32 {
			settings = append(settings, fact{string(bytes.TrimSpace(name)), record.Num(v)})
		}
	}
	if isLast(m.line) && len(settings) > 0 {
		settings = settings[:len(settings)-1]
	}
	for _, f := range settings {
		r.note(f.name, f.value)
	}
	r.applyBenchSettings(settings)
}

func (r *run) applyBenchSettings(settings result) {
	if settings.count("n_ubatch") == 0 {
		return
	}
	s := &r.setup
	s.Batch, s.MicroBatch, s.Threads = settings.count("n_batch"), settings.count("n_ubatch"), settings.count("n_threads")
	if s.KVTokens == 0 {
		s.KVTokens, r.sharedKV = settings.count("n_kv_max"), true
	}
	if s.FlashAttention == "" {
		setFlashAttention(s, settings.text("flash_attn"))
	}
}

func (t *steps) Table(h format.Header) format.RowFunc {
	names := columnNames(h)
	if !hasAll(names, "PP", "TG", "N_KV", "S_PP t/s", "S_TG t/s") || slices.Contains(names, "B") != (t.format == batchedFormat) {
		return nil
	}
	t.begin(h.Line)
	return func(cells []string, l *text.Line) { t.add(resultOfRow(names, cells, l), l.Number) }
}

func (t *steps) Object(o *format.JSON) bool {
	if o.Get("speed_tg") == nil || o.Get("n_kv") == nil || (o.Get("pl") != nil) != (t.format == batchedFormat) {
		return false
	}
	if t.run == nil || t.run != t.s.latest(o.Line) {
		t.begin(o.Line)
	}
	row := resultOfObject(o)
	if t.format == batchedFormat && o.Get("speed") == nil && len(row) > 0 {
		row = row[:len(row)-1] // the object is cut off, perhaps within this value
	}
	t.run.applyBenchSettings(row)
	t.add(row, o.Line)
	return true
}

// begin gives a table the start-up lines above it, unless something else has used them.
func (t *steps) begin(line int) {
	if t.run = t.s.latest(line); t.run.started {
		t.run = t.run.end(line)
	}
	t.run.started, t.run.alias, t.model = true, t.model, ""
	t.tables = append(t.tables, &benchTable{line: line, scopes: []*record.Scope{t.run.commit()}})
}

func (t *steps) add(row result, line int) {
	prompt, output := row.num("PP", "pp"), row.num("TG", "tg")
	prefill, decode := row.num("S_PP t/s", "speed_pp"), row.num("S_TG t/s", "speed_tg")
	if !given(prompt) || !given(prefill) && !given(decode) {
		t.s.Problem(line, "A row of %s has no speed.", t.format)
		return
	}
	d := t.run.draft(t.format, record.Summary, moment{line, missing, missing})
	d.Set(record.PromptTokens, prompt)
	d.Set(record.OutputTokens, output)
	d.Set(record.PrefillS, row.num("T_PP s", "t_pp"))
	d.Set(record.DecodeS, row.num("T_TG s", "t_tg"))
	d.Set(record.Runs, 1)
	if t.format == batchedFormat {
		sequences := row.num("B", "pl")
		d.Set(record.Concurrency, sequences)
		d.Set(record.InputThroughput, prefill)
		d.Set(record.OutputThroughput, decode)
		d.Set(record.TotalS, row.num("T s", "t"))
		if !t.sharesPrompt(row) {
			prefill /= sequences
		}
		decode /= sequences
	} else {
		d.Set(record.ContextTokens, row.num("N_KV", "n_kv"))
	}
	d.Set(record.PrefillTPS, prefill)
	d.Set(record.DecodeTPS, decode)
	for _, f := range row {
		d.Put(f.name, f.value)
	}
	t.s.Add(d)
}

// sharesPrompt reports whether the sequences had one prompt among them. A table that was copied
// without the line above it tells by how many tokens its speed and time amount to.
func (t *steps) sharesPrompt(row result) bool {
	if shared := slices.Concat(row, t.run.facts).num("is_pp_shared"); given(shared) {
		return shared != 0
	}
	prompt := row.num("PP", "pp")
	return math.Abs(row.num("S_PP t/s", "speed_pp")*row.num("T_PP s", "t_pp")-prompt) < prompt/3
}

// finish runs before the setups are written out, so it first ends the tables' last run.
func (t *steps) finish() {
	if t.run != nil && t.run.p.run == t.run {
		t.run.end(t.s.At)
	}
	numberTables(t.s.Builder, t.tables)
}

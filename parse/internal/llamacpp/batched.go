package llamacpp

import (
	"bytes"
	"math"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	batchedFormat = "llama-batched-bench"
	sweepFormat   = "llama-sweep-bench"
	// rowRounding is the share of its tokens by which a row's speed times its time may miss them.
	rowRounding = 0.02
)

// steps reads llama-batched-bench or llama-sweep-bench, whose rows differ in one column.
type steps struct {
	*tool
	run    *run // of the open table
	header []string
	row    result
	tables []*benchTable
	model  string // as the text above the next table names it
}

func newSteps(sink *format.Sink, name string) format.Reader {
	t := &steps{}
	t.tool = sourceOf(sink).newTool(name, t)
	return t
}

func newBatched(sink *format.Sink) format.Reader { return newSteps(sink, batchedFormat) }
func newSweep(sink *format.Sink) format.Reader   { return newSteps(sink, sweepFormat) }

func (t *steps) line(m *message) bool {
	if scan.HasPrefix(m.text, "|") {
		return t.awake && t.pipedRow(m)
	}
	t.noticeModel(m)
	return false
}

// The columns as the programs print them.
var (
	sweepColumns   = []string{"PP", "TG", "N_KV", "T_PP s", "S_PP t/s", "T_TG s", "S_TG t/s"}
	batchedColumns = []string{"PP", "TG", "B", "N_KV", "T_PP s", "S_PP t/s", "T_TG s", "S_TG t/s", "T s", "S t/s"}
)

// pipedRow reads a row of the usual columns. One with no header above it is known by its
// arithmetic: the decode speed and time amount to the tokens.
func (t *steps) pipedRow(m *message) bool {
	names := sweepColumns
	if t.format == batchedFormat {
		names = batchedColumns
	}
	if bytes.Count(m.text, []byte("|")) != len(names)+1 || t.header != nil && !slices.Equal(t.header, names) {
		return false
	}
	t.row = t.row[:0]
	for i, cell := range dialect.Cells(nil, m.text) {
		v, ok := scan.Number(cell)
		if !ok {
			return false
		}
		t.row = append(t.row, fact{names[i], record.Num(v)})
	}
	tokens := t.row.num("TG") * float64(max(t.row.count("B"), 1))
	if !(math.Abs(t.row.num("S_TG t/s")*t.row.num("T_TG s")-tokens) < tokens*rowRounding) {
		return false
	}
	if t.header == nil || t.run.p.run != t.run && !t.s.latest(m.line.Number).started {
		t.begin(m.line.Number, names)
	}
	t.add(t.row, m.line.Number)
	return true
}

// noticeModel looks for a pasted command or a caption, since neither table names its model.
func (t *steps) noticeModel(m *message) {
	if string(m.function) == "Model" && !dialect.Has(m.body, " ") {
		t.model = dialect.ModelName(string(m.body))
	} else if end := bytes.Index(m.text, []byte(".gguf")); end > 0 {
		start := bytes.LastIndexAny(m.text[:end], ` "'`) + 1
		if option := bytes.TrimRight(m.text[:start], ` "'`); bytes.HasSuffix(option, []byte("-m")) || bytes.HasSuffix(option, []byte("--model")) {
			t.model = dialect.ModelName(string(m.text[start:end]))
		}
	}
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
	if m.line.Unended && len(settings) > 0 {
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
		s.KVTokens, r.unifiedKV = settings.count("n_kv_max"), true
	}
	if s.FlashAttention == "" {
		dialect.SetFlashAttention(s, settings.text("flash_attn"))
	}
}

func (t *steps) Header(h format.Header) format.RowReader {
	names := columnNames(h)
	if !hasAll(names, "PP", "TG", "N_KV", "S_PP t/s", "S_TG t/s") || slices.Contains(names, "B") != (t.format == batchedFormat) {
		return nil
	}
	t.begin(h.Line, names)
	return t
}

func (t *steps) Row(cells []string, l *text.Line) { t.add(resultOfRow(t.header, cells, l), l.Number) }

func (t *steps) Object(o *format.JSON) bool {
	if o.Get("speed_tg") == nil || o.Get("n_kv") == nil || (o.Get("pl") != nil) != (t.format == batchedFormat) {
		return false
	}
	if t.run == nil || t.run != t.s.latest(o.Line) {
		t.begin(o.Line, nil)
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
func (t *steps) begin(line int, header []string) {
	t.run = t.s.latest(line)
	if t.run.started {
		t.run = t.run.end(line)
	}
	t.run.started, t.run.alias, t.model, t.header = true, t.model, "", header
	t.tables = append(t.tables, &benchTable{line: line, scopes: []*record.Scope{t.run.commit()}})
}

func (t *steps) add(row result, line int) {
	prompt, output := row.num("PP", "pp"), row.num("TG", "tg")
	prefill, decode := row.num("S_PP t/s", "speed_pp"), row.num("S_TG t/s", "speed_tg")
	if !given(prompt) || !given(prefill) && !given(decode) {
		t.s.Problem(line, "A row of %s has no speed.", t.format)
		return
	}
	d := t.run.draft(t.format, record.Summary, moment{line: line, seconds: missing})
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
		if t.setting(row, "is_tg_separate") == 1 { // the sequences take turns, each alone
			d.Set(record.Concurrency, 1)
		} else {
			decode /= sequences
		}
	} else {
		d.Set(record.ContextTokens, row.num("N_KV", "n_kv"))
	}
	d.Set(record.PrefillTPS, prefill)
	d.Set(record.DecodeTPS, decode)
	row.putIn(d)
	t.s.Add(d)
	t.s.expectRepeat(line, 3)
}

// setting returns a value that a row of JSON has itself, and a table in the line above it.
func (t *steps) setting(row result, name string) float64 {
	if v := row.num(name); given(v) {
		return v
	}
	return result(t.run.facts).num(name)
}

// sharesPrompt reports whether the sequences had one prompt among them. A table that was copied
// without the line above it tells by how many tokens its speed and time amount to.
func (t *steps) sharesPrompt(row result) bool {
	if shared := t.setting(row, "is_pp_shared"); given(shared) {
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

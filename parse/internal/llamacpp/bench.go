package llamacpp

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	benchFormat = "llama-bench"
	// defaultRepetitions is what a command without -r runs.
	defaultRepetitions = 5
)

// bench reads llama-bench in all its forms.
type bench struct {
	*tool
	tables    []*benchTable
	table     *benchTable                 // the one that may get more rows, or nil
	models    map[[3]string]*record.Scope // its setups, by model, build and device
	header    []string                    // of the last Markdown table
	rowScopes map[rowKey]*record.Scope    // the settings of the table's Markdown rows
	// repetitions is what a pasted command or a progress line gave, or 0.
	repetitions int
	inSchema    bool
	cells       []string
}

// A rowKey is what Markdown rows have in common that differ only in their depth and speed.
type rowKey struct {
	settings       string // the text before the test
	prompt, output int
}

func newBench(sink *format.Sink) format.Reader {
	b := &bench{models: map[[3]string]*record.Scope{}, rowScopes: map[rowKey]*record.Scope{}}
	b.tool = sourceOf(sink).newTool(benchFormat, b)
	return b
}

func (b *bench) line(m *message) bool {
	t := m.text
	switch {
	case string(m.function) == "llama-bench":
		if _, run, ok := bytes.Cut(t, []byte(" run ")); ok && !m.line.Unended {
			b.repetitions, _ = scan.IntAfter(run, "/")
		}
	case string(m.function) == "build" && b.table != nil && bytes.HasSuffix(t, []byte(")")) && bytes.Count(m.body, []byte(" ")) == 1:
		b.footer(m)
	case b.awake && scan.HasPrefix(t, "|") && b.pipedRow(m), b.sqlLine(m):
	default:
		b.command(t)
		return false
	}
	return true
}

// command takes the number of repetitions from a command that was pasted with its table.
func (b *bench) command(line []byte) {
	_, options, _ := bytes.Cut(line, []byte("llama-bench"))
	if !dialect.HasAny(options, " -m ", " --model ", " -hf ") {
		return
	}
	b.repetitions = defaultRepetitions
	if scan.HasAnySuffix(options, `\`, "^") || bytes.HasSuffix(options, []byte("`")) && !dialect.Has(line[:len(line)-1], "`") {
		b.repetitions = 0 // it goes on below
	}
	for _, option := range []string{" -r ", " --repetitions "} {
		if _, value, ok := bytes.Cut(options, []byte(option)); ok {
			b.repetitions, _ = scan.Int(scan.SkipSpace(value))
		}
	}
}

// footer reads "build: 6209394f (4676)", which ends a table.
func (b *bench) footer(m *message) {
	if number, ok := scan.IntAfter(m.body, "("); ok {
		build := "b" + record.Num(float64(number)).String()
		for _, scope := range b.table.scopes {
			scope.Setup().Build = build
			scope.Put("build", record.Str(build))
			scope.Put("build_commit", record.Str(string(firstWord(m.body))))
		}
	}
	b.end()
	b.repetitions = 0
}

// pipedRow reads a row of the Markdown table wherever it stands: backends print tables of their own
// between the header and the rows, and people paste rows without the header.
func (b *bench) pipedRow(m *message) bool {
	if !dialect.HasAny(m.text, "B |", "B|") {
		return false
	}
	b.cells = dialect.Cells(b.cells, m.text)
	cells := b.cells
	n := len(cells)
	if n < 6 || !strings.HasSuffix(cells[1], "iB") {
		return false
	}
	t, isTest := parseTest(cells[n-2])
	if _, sd := scan.MeanAndSpread(cells[n-1]); !isTest || sd == "" {
		return false
	}
	if n == len(b.header) && b.header[n-2] == "test" {
		b.headedRow(m, cells, t)
		return true
	}
	if b.header != nil {
		b.end()
		b.header = nil
	}
	row := resultOfCells([]string{"model", "size", "params", "backend", "test", "t/s"}, slices.Concat(cells[:4], cells[n-2:]))
	// The settings have no names, but rows that differ in them must not be taken for repeats.
	row = append(row, fact{"settings", record.Str(strings.Join(cells[4:n-2], " | "))})
	b.markdownRow(row, m.line.Number)
	return true
}

// headedRow reads a row that fits the header. Of one whose settings have come before, it reads only the speed.
func (b *bench) headedRow(m *message, cells []string, t test) {
	settings := m.text
	for range 3 { // the bars after the speed, the test and the settings
		settings = settings[:bytes.LastIndexByte(settings, '|')]
	}
	scope := b.rowScopes[rowKey{string(settings), t.prompt, t.output}]
	if scope == nil {
		scope = b.settings(resultOfCells(b.header, cells), t, m.line.Number)
		if len(b.rowScopes) < maxSetups {
			b.rowScopes[rowKey{string(settings), t.prompt, t.output}] = scope
		}
	}
	b.addSpeed(t, cells[len(cells)-1], scope, m.line.Number)
}

func (b *bench) Header(h format.Header) format.RowReader {
	names := columnNames(h)
	keys := dialect.Keys(names)
	rows := benchRows{bench: b}
	switch {
	case hasAll(keys, "avg_ts", "n_prompt", "n_gen"):
		names, rows.isCSV = keys, true
	case !hasAll(names, "test", "t/s") || !slices.Contains(names, "backend") && !slices.Contains(names, "params") && slices.ContainsFunc(names, isBenchyColumn):
		return nil
	}
	b.begin(h.Line)
	b.header = names
	rows.names = names
	return rows
}

// benchRows reads the rows under one header.
type benchRows struct {
	bench *bench
	names []string
	isCSV bool
}

func (r benchRows) Row(cells []string, l *text.Line) {
	row := resultOfRow(r.names, cells, l)
	if r.isCSV {
		r.bench.csvRow(row, l.Number)
	} else {
		r.bench.markdownRow(row, l.Number)
	}
}

// isBenchyColumn knows the columns of llama-benchy, whose table imitates this one.
func isBenchyColumn(name string) bool {
	return strings.HasSuffix(name, "(ms)") || strings.HasPrefix(name, "peak ")
}

func (b *bench) Object(o *format.JSON) bool {
	if o.Get("avg_ts") == nil || o.Get("n_gen") == nil {
		return false
	}
	b.dataRow(resultOfObject(o), o, o.Line)
	return true
}

func (b *bench) begin(line int) {
	b.end()
	b.table = &benchTable{line: line}
	b.takeDevice(line)
	b.tables = append(b.tables, b.table)
}

// takeDevice gives the table the devices and the command above a line, unless an earlier program has used them.
// Some backends name theirs only below the header.
func (b *bench) takeDevice(line int) {
	r := b.s.latest(line)
	if !r.started {
		b.s.pasted.GiveTo(&r.setup)
		if len(b.table.start.Devices) == 0 {
			b.table.start = r.finalSetup()
		}
	}
	r.started = true
}

func (b *bench) end() {
	if b.table != nil && len(b.table.scopes) == 0 {
		b.s.format = benchFormat
		r := b.s.latest(b.table.line)
		b.s.Add(r.event(record.Warning, "", []byte("The table has a header but no rows: the run ended before its first result."), noTask))
	}
	b.table = nil
	clear(b.rowScopes)
	clear(b.models)
}

func (b *bench) finish() {
	b.end()
	numberTables(b.s.Builder, b.tables)
}

// setup returns the scope for a row's model. A setting stays on the setup only while all its rows agree on it.
func (b *bench) setup(row result, line int) *record.Scope {
	if b.table == nil || len(b.models) == maxSetups {
		b.begin(line)
	}
	now := setupOf(row)
	key := [3]string{now.Model, now.Build, now.Device}
	scope := b.models[key]
	if scope == nil {
		b.takeDevice(line)
		now.Line, now.Shape.Line, now.Step, now.StepLine = line, line, record.Ready, line
		now.Options = slices.Clone(b.table.start.Options)
		if len(b.table.start.Devices) > 0 {
			now.Devices = b.table.start.Devices
		}
		for i := range now.Devices {
			now.Devices[i].Line = cmp.Or(now.Devices[i].Line, line)
		}
		now.Device = cmp.Or(now.Device, b.table.start.Device)
		scope = b.s.NewSetup(record.EngineLlamaCpp, line)
		now.Instance = scope.Setup().Instance
		*scope.Setup() = now
		scope.Set(record.Model, record.Str(now.Model))
		b.models[key], b.table.scopes = scope, append(b.table.scopes, scope)
	}
	s := scope.Setup()
	keepIfSame(&s.Batch, now.Batch)
	keepIfSame(&s.MicroBatch, now.MicroBatch)
	keepIfSame(&s.Threads, now.Threads)
	keepIfSame(&s.KeyType, now.KeyType)
	keepIfSame(&s.ValueType, now.ValueType)
	keepIfSame(&s.FlashAttention, now.FlashAttention)
	return scope
}

func keepIfSame[T comparable](kept *T, v T) {
	if *kept != v {
		var none T
		*kept = none
	}
}

func setupOf(row result) record.Setup {
	s := record.Setup{
		Engine: record.EngineLlamaCpp, Model: dialect.ModelName(row.text("model_filename")), Device: row.text("gpu_info", "cpu_info"),
		Batch: row.count("n_batch"), MicroBatch: row.count("n_ubatch"), Threads: row.count("n_threads", "threads"),
		KeyType: row.text("type_k"), ValueType: row.text("type_v"),
	}
	kind := row.text("model", "model_type")
	if s.Model == "" {
		s.Model = kind
	} else {
		s.Quant = quantInName(s.Model)
	}
	// The kind is the architecture, the size and the quantisation: "llama 8B Q4_K - Medium".
	if s.Quant == "" {
		s.Quant = quantInName(quantName(kind))
	}
	if number := row.text("build_number"); number != "" {
		s.Build = "b" + number
	}
	dialect.SetFlashAttention(&s, row.text("fa", "flash_attn"))
	s.Shape, s.Devices = shapeOf(row), devicesOf(row)
	return s
}

// shapeOf reads the model's size from the columns of the Markdown table, or of the other forms.
func shapeOf(row result) record.ModelShape {
	shape := record.ModelShape{Parameters: parameters(row.text("params"))}
	shape.FileBytes, _ = scan.Size([]byte(row.text("size")))
	if size, count := row.num("model_size"), row.num("model_n_params"); size > 0 && count > 0 {
		shape.FileBytes, shape.Parameters = size, count
	}
	if words := strings.Fields(row.text("model", "model_type")); len(words) > 2 {
		shape.Architecture = words[0]
		shape.SizeLabel = strings.TrimPrefix(words[1], "?B")
	}
	return shape
}

// devicesOf returns the devices that a row names. The Markdown table names only their backends.
func devicesOf(row result) (devices []record.Device) {
	var backend string
	for name := range strings.SplitSeq(row.text("backend", "backends"), ",") {
		if b := dialect.BackendOf(name); b != record.BackendRPC && b != record.BackendCPU {
			backend = cmp.Or(backend, b)
		}
	}
	if names := row.text("gpu_info"); names != "" || backend != "" {
		for i, name := range strings.Split(names, ", ") {
			devices = append(devices, record.Device{ID: cmp.Or(backend, "GPU") + strconv.Itoa(i), Name: name, Backend: backend})
		}
	}
	if name := row.text("cpu_info"); name != "" {
		devices = append(devices, record.Device{ID: record.BackendCPU, Name: name, Backend: record.BackendCPU})
	}
	return devices
}

package sensors

import (
	"bytes"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

// amdQuantities are by the names of rocm-smi and of amd-smi monitor, in lower case. Both write MB and GB for MiB and GiB.
// Of rocm-smi's temperatures, that at the edge is taken.
var amdQuantities = map[string]quantity{
	"temperature (sensor edge) (c)": celsius, "temperature (sensor junction) (c)": celsius,
	"average graphics package power (w)": watts, "current socket graphics package power (w)": watts,
	"gpu use (%)": busy, "vram total used memory (b)": {record.MemoryBytes, scan.Bytes},
	"sclk clock speed:": megahertz, "sclk": megahertz, "temp": celsius, "gpu%": busy,

	"power": watts, "power_usage": watts, "gpu_t": celsius, "gpu_temp": celsius, "hotspot_temperature": celsius,
	"gfx_clk": megahertz, "gfx_clock": megahertz, "gfx%": busy, "gfx_util": busy, "gfx": busy,
	"vram_used": mebibytes, "vram_usage": {record.MemoryBytes, scan.Gibibytes},
}

// amd reads rocm-smi and `amd-smi monitor`: their tables, CSV and JSON, and rocm-smi's line for each value.
type amd struct {
	sink      *format.Sink
	gpus      gpus
	columns   []string // of amd-smi's open table, or of a CSV
	lastWidth int      // of the last row's last cell
	concise   bool     // rocm-smi's table is open
	listed    []listedGPU
}

// A listedGPU is a sample that lines such as "GPU[0] : GPU use (%): 99" are adding to.
type listedGPU struct {
	index string
	draft *record.Draft
	names []string
}

func (a *amd) Close() { a.flush() }

func (a *amd) flush() {
	for _, g := range a.listed {
		a.add(g.draft, g.index, clock.Stamp{})
	}
	a.listed = nil
}

func (a *amd) add(d *record.Draft, index string, at clock.Stamp) {
	if !slices.ContainsFunc([]record.Field{record.PowerW, record.TempC, record.GPUUtil, record.MemoryBytes, record.ClockMHz}, d.Has) {
		a.sink.Drop(d)
		return
	}
	a.gpus.get(strings.TrimPrefix(index, "card"), true).place(d, at)
	a.sink.Add(d)
}

// put stores a cell such as "291.0", "300 W", "(2480Mhz)" or "19.4/24.0 GB".
func (a *amd) put(d *record.Draft, name, cell string) {
	if v, n := scan.Float(strings.TrimPrefix(cell, "(")); n > 0 && !strings.HasPrefix(cell, "0x") {
		d.Put(name, record.Num(v))
		if strings.Contains(name, "edge") {
			d.Unset(record.TempC)
		}
		amdQuantities[strings.ToLower(name)].set(d, v)
	} else if !scan.IsBlank(cell) {
		d.Put(name, record.Str(cell))
		amdQuantities[strings.ToLower(name)].reportText(a.sink, d.Line, cell)
	}
}

func (a *amd) Line(l *text.Line) bool {
	b := scan.SkipSpace(l.Text)
	switch {
	case len(b) == 0:
		return false
	case scan.HasPrefix(b, "====") && (a.concise || len(a.listed) > 0 || dialect.HasAny(b, "ROCm S", "Concise Info")):
		if dialect.Has(b, "ROCm S") { // the title, or the end
			a.flush()
		}
		a.concise = dialect.Has(b, "Concise Info") || a.concise && len(bytes.Trim(b, "=")) == 0
		return true
	case scan.HasPrefix(b, "GPU["):
		return a.listedValue(l, b)
	case a.concise:
		return a.conciseRow(l, strings.Fields(string(b)))
	case scan.IsDigit(b[0]):
		return a.columns != nil && a.monitorRow(l, b)
	case !scan.HasAnyPrefix(b, "GPU ", "TIMESTAMP "):
		return false
	}
	names := strings.Fields(string(b))
	if !slices.Contains(names, "GPU") || !slices.ContainsFunc(names, func(n string) bool { return strings.HasPrefix(n, "GFX") || strings.HasPrefix(n, "GPU_T") }) {
		return false
	}
	a.columns = names
	return true
}

// conciseRow reads rocm-smi's table. Its columns vary, and some hold spaces, so the cells are told by their units.
func (a *amd) conciseRow(l *text.Line, words []string) bool {
	if !scan.IsDigit(words[0][0]) {
		a.concise = slices.Contains(words, "SCLK") || strings.Contains(string(l.Text), "(")
		return a.concise
	}
	d := a.sink.Draft(amdName, record.Sample, l.Number)
	hasUnit := func(units ...string) func(string) bool {
		return func(word string) bool {
			_, n := scan.Float(word)
			return n > 0 && slices.Contains(units, word[n:])
		}
	}
	if i := slices.IndexFunc(words, hasUnit("c", "°C", "\uFFFDC")); i >= 0 {
		a.put(d, "Temp", words[i])
		if i+1 < len(words) && hasUnit("W")(words[i+1]) {
			a.put(d, "Power", words[i+1])
		}
	}
	if i := slices.IndexFunc(words, hasUnit("Mhz")); i >= 0 && i+1 < len(words) && hasUnit("Mhz")(words[i+1]) {
		a.put(d, "SCLK", words[i])
		a.put(d, "MCLK", words[i+1])
	}
	if n := len(words); n > 2 && hasUnit("%")(words[n-1]) && hasUnit("%")(words[n-2]) {
		a.put(d, "VRAM%", words[n-2])
		a.put(d, "GPU%", words[n-1])
	}
	a.add(d, words[0], l.Time)
	return true
}

func (a *amd) listedValue(l *text.Line, b []byte) bool {
	index, rest, _ := strings.Cut(string(b[len("GPU["):]), "]")
	name, value, ok := strings.Cut(strings.TrimLeft(rest, " \t:"), ": ")
	if !ok || l.Unended {
		return ok
	}
	if name == "sclk clock level" { // "1: (2480Mhz)"
		name, value = "sclk", value[max(strings.IndexByte(value, '('), 0):]
	}
	i := slices.IndexFunc(a.listed, func(g listedGPU) bool { return g.index == index })
	if i >= 0 && slices.Contains(a.listed[i].names, name) || len(a.listed) == maxGPUs {
		a.flush()
		i = -1
	}
	if i < 0 {
		i = len(a.listed)
		a.listed = append(a.listed, listedGPU{index: index, draft: a.sink.Draft(amdName, record.Sample, l.Number)})
	}
	a.listed[i].names = append(a.listed[i].names, name)
	a.put(a.listed[i].draft, name, strings.TrimSpace(value))
	return true
}

func (a *amd) monitorRow(l *text.Line, b []byte) bool {
	var cells []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(string(b), "/ ", "/")) {
		last := len(cells) - 1
		if last < 0 || !strings.HasSuffix(cells[last], "/") && (scan.IsDigit(word[0]) || word == "N/A") {
			cells = append(cells, word)
		} else {
			cells[last] += word // a unit, or the total after a slash
		}
	}
	if len(cells) != len(a.columns) {
		return false
	}
	a.Row(cells, l)
	return true
}

// Header takes the CSV of either tool.
func (a *amd) Header(h format.Header) format.RowReader {
	keys := dialect.Keys(h.Cells)
	isROCm := slices.Contains(keys, "device") && slices.ContainsFunc(h.Cells, func(c string) bool {
		return strings.Contains(c, " ") && amdQuantities[strings.ToLower(c)].field != 0
	})
	switch {
	case isROCm:
		a.columns = slices.Clone(h.Cells)
	case slices.Contains(keys, "gpu") && (slices.Contains(keys, "hotspot_temperature") || slices.Contains(keys, "gfx_clk")):
		a.columns = keys
	default:
		return nil
	}
	return a
}

// Row reads one GPU's cells.
func (a *amd) Row(cells []string, l *text.Line) {
	if last := len(cells) - 1; last >= 0 {
		isCut := l.Unended && len(cells[last]) != a.lastWidth && !strings.HasSuffix(cells[last], "B")
		a.lastWidth = len(cells[last])
		if isCut {
			cells = cells[:last]
		}
	}
	d := a.sink.Draft(amdName, record.Sample, l.Number)
	index, at := "0", l.Time
	for i, cell := range cells[:min(len(cells), len(a.columns))] {
		switch strings.ToLower(a.columns[i]) {
		case "gpu", "device":
			index = cell
		case "timestamp":
			at, _ = clock.Unix([]byte(cell))
		default:
			a.put(d, a.columns[i], cell)
		}
	}
	a.add(d, index, at)
}

// Object reads `rocm-smi --json`, which has a member for each card.
func (a *amd) Object(o *format.JSON) bool {
	if len(o.Items) == 0 || !strings.HasPrefix(o.Items[0].Key, "card") || !slices.ContainsFunc(o.Items[0].Items, func(j format.JSON) bool {
		return amdQuantities[strings.ToLower(j.Key)].field != 0 && strings.Contains(j.Key, " ")
	}) {
		return false
	}
	for _, card := range o.Items {
		d := a.sink.Draft(amdName, record.Sample, card.Line)
		for _, member := range card.Items {
			a.put(d, member.Key, member.Text())
		}
		a.add(d, card.Key, clock.Stamp{})
	}
	return true
}

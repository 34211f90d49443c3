package sensors

import (
	"bytes"
	"math"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	// maxSampleLines bounds a block, whose list of tasks has no mark of its own.
	maxSampleLines = 3000
	// maxUnknownLines is how many blank or unknown lines in a row a block may hold.
	maxUnknownLines = 8
	// clockSlack is how far the printed time, in whole seconds, may lie from the sum of the samples' lengths.
	clockSlack = 1.5
)

// unreadOpenings begin the lines of a block that hold nothing for us.
var unreadOpenings = []string{
	"CPU ", "Total IRQ", "|->", "GPU ", "System ", "Battery:", "Backlight", "Keyboard Backlight", "out:", "in:", "read:", "write:",
	"Package ", "Core ", "Cores Active", "Fan:",
}

// machineOpenings begin the lines before the first block.
var machineOpenings = []string{"Machine model:", "OS version:", "Boot arguments:", "Boot time:", "SMC version:", "EFI version:"}

// powermetrics reads the text and the property lists of macOS's powermetrics.
type powermetrics struct {
	sink  *format.Sink
	names dialect.Names

	open    *sample
	inTasks bool
	lastOwn int
	lastAt  float64 // Unix time at which the last sample ended
	gpuOnly bool    // the last sample had the GPU's power and no other
	plist   plist
}

// A sample is one block. Its powers are in watts, and negative where not printed.
type sample struct {
	draft                   *record.Draft
	headed                  bool
	combined, pkg, cpu, gpu float64
	gpuPowers               int
}

func (p *powermetrics) Close() { p.flush() }

func (p *powermetrics) begin(l *text.Line) *sample {
	p.flush()
	p.open = &sample{draft: p.sink.Draft(appleName, record.Sample, l.Number), combined: -1, pkg: -1, cpu: -1, gpu: -1}
	return p.open
}

// flush stores the open sample, unless it was cut before its first reading.
func (p *powermetrics) flush() {
	s := p.open
	p.open, p.inTasks = nil, false
	if s == nil {
		return
	}
	d := s.draft
	switch {
	case s.combined >= 0:
		d.Set(record.PowerW, s.combined)
	case s.pkg >= 0:
		d.Set(record.PowerW, s.pkg)
	case s.gpu >= 0 && s.cpu < 0 && (s.headed || p.gpuOnly):
		d.Set(record.PowerW, s.gpu)
		d.SetText(record.Meter, "GPU")
	}
	if s.cpu < 0 && s.gpu < 0 && !slices.ContainsFunc([]record.Field{record.PowerW, record.ClockMHz, record.TempC, record.Throttle}, d.Has) {
		p.sink.Drop(d)
		return
	}
	p.sink.Add(d)
}

func (p *powermetrics) Line(l *text.Line) bool {
	own := p.read(l)
	if own {
		p.lastOwn = l.Number
	}
	return own
}

func (p *powermetrics) read(l *text.Line) bool {
	b := scan.SkipSpace(l.Text)
	switch {
	case len(b) == 0:
		return false
	case b[0] == '<':
		return p.plistLine(l, b)
	case scan.HasPrefix(b, "***"):
		return p.heading(l, b)
	case p.inTasks && l.Marks == 0 && l.Number-p.open.draft.Line < maxSampleLines:
		p.inTasks = !scan.HasPrefix(b, "ALL_TASKS")
		return true
	}
	label, value, ok := bytes.Cut(b, []byte(":"))
	if ok && p.reading(l, label, scan.SkipSpace(value)) {
		return true
	}
	inBlock := p.open != nil && l.Number-p.lastOwn <= maxUnknownLines
	return isCluster(b) || scan.HasAnyPrefix(b, machineOpenings...) || inBlock && ok && scan.HasAnyPrefix(b, unreadOpenings...)
}

// isCluster reports whether b begins like "E-Cluster" or "P0-Cluster".
func isCluster(b []byte) bool {
	word, _ := dialect.Word(b)
	return bytes.HasSuffix(word, []byte("-Cluster"))
}

// heading reads "*** Sampled system activity (Sat Nov  8 15:54:21 2025 +0900) (5021.96ms elapsed) ***" or a part's title.
func (p *powermetrics) heading(l *text.Line, b []byte) bool {
	rest, ok := scan.After(b, "Sampled system activity (")
	if !ok {
		if dialect.Has(b, "Summary system activity") {
			p.begin(l).draft.Kind = record.Summary
		}
		p.inTasks = p.open != nil && dialect.Has(b, "Running tasks")
		return bytes.HasSuffix(b, []byte("***")) && len(bytes.Trim(b, "*")) > 0 && b[len(b)-len(bytes.TrimLeft(b, "*"))] == ' '
	}
	s := p.begin(l)
	s.headed = true
	date, rest, _ := bytes.Cut(rest, []byte(")"))
	rest, _ = scan.Cut(rest, "(")
	if ms, n := scan.Measure(rest); n > 0 && scan.HasPrefix(rest[n:], "ms") {
		s.draft.Set(record.WindowS, scan.Milliseconds.Convert(ms))
	}
	if at := clock.InLayout("Mon Jan _2 15:04:05 2006 -0700", string(date)); at.Form != clock.None {
		p.stamp(at.Seconds)
	}
	return true
}

// stamp times the open sample. Short samples share a printed second, so their lengths refine it.
func (p *powermetrics) stamp(at float64) {
	d := p.open.draft
	if window, ok := d.Num(record.WindowS); ok && math.Abs(p.lastAt+window-at) < clockSlack {
		at = p.lastAt + window
	}
	p.lastAt = at
	d.Stamp(clock.Stamp{Seconds: at, Form: clock.Dated})
}

// reading reads a "label: value unit" that is worth keeping.
func (p *powermetrics) reading(l *text.Line, label, value []byte) bool {
	if string(label) == "Current pressure level" && p.open != nil {
		p.pressure(label, value)
		return true
	}
	v, n := scan.Measure(value)
	unit, _ := dialect.Word(value[n:])
	switch {
	case n == 0:
		return false
	case string(unit) == "mW" && (bytes.HasSuffix(label, []byte(" Power")) || scan.HasPrefix(label, "Combined Power")):
		p.power(l, label, scan.Milliwatts.Convert(v))
	case string(unit) == "W" && scan.HasPrefix(label, "Intel energy model"):
		p.power(l, []byte("Package Power"), v)
	case p.open == nil:
		return false
	case string(unit) == "MHz" && isGPU(label, "active frequency"):
		p.open.draft.Set(record.ClockMHz, v)
	case string(unit) == "%" && isGPU(label, "active residency"):
		p.open.draft.Set(record.GPUUtil, scan.Percent.Convert(v))
	case string(unit) == "C" && string(label) == "CPU die temperature":
		p.open.draft.Set(record.TempC, v)
	case len(unit) == 0 || !isCluster(label):
		return false
	}
	p.open.draft.PutNum(p.names.Of(p.sink, label), v)
	return true
}

func isGPU(label []byte, what string) bool {
	return scan.HasPrefix(label, "GPU ") && bytes.HasSuffix(label, []byte(what))
}

func (p *powermetrics) pressure(label, level []byte) {
	p.open.draft.PutBytes(p.names.Of(p.sink, label), level)
	if string(level) == "Heavy" || string(level) == "Trapping" || string(level) == "Sleeping" {
		p.open.draft.SetText(record.Throttle, byHeat)
	}
}

// power reads a power line. Where only those lines were kept, a label that comes again begins the
// next sample; but a full block prints the GPU's power twice.
func (p *powermetrics) power(l *text.Line, label []byte, watts float64) {
	if p.open == nil || p.open.repeats(label) {
		p.gpuOnly = p.open != nil && string(label) == "GPU Power" && p.open.cpu < 0
		p.begin(l).draft.Stamp(l.Time)
	}
	if slot := p.open.slot(label); slot != nil && *slot < 0 {
		*slot = watts
	}
	if string(label) == "GPU Power" {
		p.open.gpuPowers++
	}
}

func (s *sample) slot(label []byte) *float64 {
	switch {
	case scan.HasPrefix(label, "Combined Power"):
		return &s.combined
	case string(label) == "Package Power":
		return &s.pkg
	case string(label) == "CPU Power":
		return &s.cpu
	case string(label) == "GPU Power":
		return &s.gpu
	}
	return nil
}

func (s *sample) repeats(label []byte) bool {
	slot := s.slot(label)
	switch {
	case s.headed || slot == nil:
		return false
	case slot == &s.gpu:
		return s.gpuPowers > 1 || s.gpuPowers == 1 && s.cpu < 0 && s.combined < 0 && s.pkg < 0
	case slot == &s.cpu:
		return s.cpu >= 0 || s.combined >= 0 || s.pkg >= 0
	}
	return *slot >= 0
}

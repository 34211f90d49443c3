package sensors

import (
	"bytes"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// plist is the place in a property list, which powermetrics writes with a key and its value on one line,
// and other tools save with the value on the next.
type plist struct {
	inside   bool
	depth    int // of dictionaries
	gpuDepth int // of the GPU's dictionary, or 0 outside it
}

func (p *powermetrics) plistLine(l *text.Line, b []byte) bool {
	pl := &p.plist
	switch {
	case dialect.Has(b, "<plist"):
		*pl = plist{inside: true}
		p.begin(l).headed = true
		return true
	case scan.HasAnyPrefix(b, "<?xml", "<!DOCTYPE plist"):
		return true
	case !pl.inside || p.open == nil:
		return false
	case scan.HasPrefix(b, "</plist>"):
		pl.inside = false
		p.flush()
		return true
	}
	if rest, ok := bytes.CutPrefix(b, []byte("<key>")); ok {
		key, rest, _ := bytes.Cut(rest, []byte("</key>"))
		if next := l.Next(); len(rest) == 0 && next != nil {
			rest = next.Text
		}
		_, rest, _ = bytes.Cut(rest, []byte(">"))
		if value, _, closed := bytes.Cut(rest, []byte("</")); closed {
			p.plistValue(key, value)
		} else if string(key) == "gpu" && pl.depth == 1 {
			pl.gpuDepth = pl.depth + 1
		}
	}
	pl.depth += bytes.Count(b, []byte("<dict>"))
	if closed := bytes.Count(b, []byte("</dict>")); closed > 0 {
		pl.depth -= closed
		if pl.depth < pl.gpuDepth {
			pl.gpuDepth = 0
		}
	}
	return true
}

func (p *powermetrics) plistValue(key, value []byte) {
	s := p.open
	v, isNumber := scan.Number(value)
	inGPU := p.plist.depth == p.plist.gpuDepth
	switch {
	case string(key) == "timestamp":
		if stamp, _ := clock.Parse(value); stamp.Form == clock.Dated && !s.draft.Has(record.Time) {
			p.stamp(stamp.Seconds)
		}
		return
	case string(key) == "thermal_pressure":
		p.pressure(key, value)
		return
	case !isNumber:
		return
	case string(key) == "elapsed_ns" && p.plist.depth == 1:
		s.draft.Set(record.WindowS, scan.Nanoseconds.Convert(v))
	case string(key) == "freq_hz" && inGPU:
		s.draft.Set(record.ClockMHz, v) // the GPU's is in MHz, whatever its name
	case string(key) == "idle_ratio" && inGPU:
		s.draft.Set(record.GPUUtil, 1-v)
	case string(key) == "combined_power":
		s.combined = scan.Milliwatts.Convert(v)
	case string(key) == "package_power":
		s.pkg = scan.Milliwatts.Convert(v)
	case string(key) == "cpu_power":
		s.cpu = scan.Milliwatts.Convert(v)
	case string(key) == "gpu_power":
		s.gpu = scan.Milliwatts.Convert(v)
	case string(key) != "ane_power":
		return
	}
	s.draft.PutNum(p.names.Of(p.sink, key), v)
}

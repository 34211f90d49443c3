package sensors

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
)

var (
	// wholeModule are the rails that feed all the others, on the boards that have one.
	wholeModule = []string{"VDD_IN", "POM_5V_IN", "VIN"}
	// withinAnother is a rail of the AGX Orin that VIN_SYS_5V0 includes.
	withinAnother = "VDDQ_VDD2_1V8AO"
)

// tegrastats reads the meter of NVIDIA's Jetson boards, which prints a line for each sample.
type tegrastats struct {
	sink *format.Sink
	gpu  gpu
}

func (*tegrastats) Close() {}

func (t *tegrastats) Line(l *text.Line) bool {
	date, rest, ok := bytes.Cut(l.Text, []byte("RAM "))
	if !ok || !bytes.Contains(rest, []byte("(lfb ")) {
		return false
	}
	words := strings.Fields("RAM " + string(rest))
	if l.Unended && !strings.HasSuffix(words[len(words)-1], "W") {
		words = words[:len(words)-1]
	}
	d := t.sink.Draft(tegraName, record.Sample, l.Number)
	var rails, whole float64
	for i, word := range words {
		if sensor, degrees, ok := strings.Cut(word, "@"); ok && strings.HasSuffix(word, "C") {
			v, _ := scan.Float(degrees)
			d.Put(sensor+" (C)", record.Num(v))
			if strings.EqualFold(sensor, "gpu") && v > 0 { // -256 is a sensor that is off
				celsius.set(d, v)
			}
		}
		v, n := scan.Float(word)
		if n == 0 && i > 0 && words[i-1] == "GR3D_FREQ" {
			t.graphics(d, math.NaN(), word) // Thor prints only the clock
		}
		if n == 0 || i == 0 {
			continue
		}
		switch name, unit := words[i-1], word[n:]; {
		case name == "RAM":
			d.Put("RAM (MB)", record.Num(v))
			mebibytes.set(d, v)
		case name == "GR3D_FREQ":
			t.graphics(d, v, unit)
		case strings.HasPrefix(unit, "mW") || strings.HasPrefix(unit, "/") && scan.IsDigit(unit[len(unit)-1]): // now, then the average
			d.Put(name+" (mW)", record.Num(v))
			if slices.Contains(wholeModule, name) {
				whole = v
			} else if name != withinAnother {
				rails += v
			}
		}
	}
	if whole == 0 && !l.Unended {
		whole = rails
	}
	if whole > 0 {
		d.Set(record.PowerW, scan.Milliwatts.Convert(whole))
	}
	t.gpu.place(d, cmp.Or(clock.InLayout("01-02-2006 15:04:05", string(scan.Trim(date))), l.Time))
	t.sink.Add(d)
	return true
}

// graphics reads the GPU's load, and the "%@[1012,1012]" or "%@1012" after it.
func (*tegrastats) graphics(d *record.Draft, load float64, rest string) {
	d.Put("GR3D_FREQ (%)", record.Num(load))
	busy.set(d, load)
	if v, n := scan.Float(strings.TrimLeft(rest, "%@[")); n > 0 {
		megahertz.set(d, v)
	}
}

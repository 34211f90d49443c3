package findings_test

import (
	"slices"
	"testing"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func TestPower(t *testing.T) {
	metered := func(section string, samples float64) func(*log) {
		return func(l *log) {
			for range 2 {
				l.add(record.Request, nums{record.PromptTokens: 2000, record.PrefillS: 3.5, record.OutputTokens: 100, record.DecodeS: 2}, texts{record.Section: section})
			}
			meter := nums{record.EnergyJ: 1000, record.WindowS: 13, record.MeterSamples: samples}
			l.add(record.Summary, meter, texts{record.Section: section, record.Meter: "board"})
			l.add(record.Summary, meter, texts{record.Section: section, record.Meter: "card", record.PartOf: "board"})
		}
	}
	check(t, "energy", []ruleCase{
		{"prefill", metered("prefill", 100), []want{{doc.Note, 3, values{"joules_per_token": 0.25}, "7.00 s of the meter's 13.0 s"}}},
		{"decode", metered("decode", 100), []want{{values: values{"joules_per_token": 5}}}},
		{"each run metered", func(l *log) {
			l.add(record.Request, nums{record.OutputTokens: 100, record.EnergyJ: 250}, nil)
		}, []want{{values: values{"joules_per_token": 2.5}}}},
		{"a meter with no runs", func(l *log) { l.add(record.Summary, nums{record.EnergyJ: 1000}, nil) }, nil},
	})
	check(t, "coarse-meter", []ruleCase{
		{"few samples", metered("decode", 14), []want{{doc.Warning, 3, values{"count": 1}, "only 14 samples"}}},
		{"a stuck reading", func(l *log) {
			l.add(record.Summary, nums{record.EnergyJ: 1000, record.MeterSamples: 200, record.MeterChanges: 1}, nil)
		}, []want{{says: "changed only once"}}},
		{"one too few", metered("decode", 29), []want{{}}},
		{"enough", metered("decode", 30), nil},
	})
	gpu := func(idleMHz, busyMHz, tempC float64, reason string) func(*log) {
		return func(l *log) {
			l.add(record.Sample, nums{record.GPUUtil: 0, record.ClockMHz: idleMHz, record.PowerW: 60}, nil)
			for watts := range slices.Values(level(4, 300)) {
				l.add(record.Sample, nums{record.GPUUtil: 1, record.ClockMHz: busyMHz, record.PowerW: watts, record.TempC: tempC}, texts{record.Throttle: reason})
			}
		}
	}
	check(t, "throttling", []ruleCase{
		{"at the power cap", gpu(1410, 1245, 55, ""), []want{{doc.Note, 2, values{"count": 4}, "1,410 to 1,245 MHz"}}},
		{"a tenth under", gpu(1000, 900, 82, ""), []want{{severity: doc.Note}}},
		{"less than a tenth under", gpu(1000, 901, 55, ""), nil},
		{"hot", gpu(1410, 1100, 83, ""), []want{{severity: doc.Warning}}},
		{"the sensor says so", gpu(1410, 1400, 70, "thermal"), []want{{doc.Warning, 2, nil, "thermal limit"}}},
		{"slow only when idle", gpu(210, 1410, 55, ""), nil},
	})
}

package findings_test

import (
	"maps"
	"strconv"
	"testing"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// halvingBeside is a server whose speed halves after ten requests, at which time some of its sensor's readings change.
func halvingBeside(changed nums, reason string) func(*log) {
	return func(l *log) {
		for i := range 20 {
			tps, words := 50.0, texts{}
			reading := nums{record.ClockMHz: 1800, record.PowerW: 250, record.MemoryBytes: 20e9, record.GPUUtil: 0.8, record.TimeS: 20*float64(i) + 19}
			if i >= 10 {
				tps, words = 25, texts{record.Throttle: reason}
				maps.Copy(reading, changed)
			}
			l.add(record.Sample, reading, words)
			l.add(record.Request, nums{record.TimeS: 20 * float64(i+1), record.OutputTokens: 200, record.DecodeS: 200 / tps}, texts{record.RequestID: strconv.Itoa(i)})
		}
	}
}

func TestASensorExplainsASlowdown(t *testing.T) {
	check(t, doc.IDDecodeDrop, []ruleCase{
		{"a reason", halvingBeside(nil, "thermal"), []want{{says: "throttled by a thermal limit"}}},
		{"a falling clock", halvingBeside(nums{record.ClockMHz: 1610}, ""), []want{{says: "its clock fell from 1,800 to 1,610 MHz"}}},
		{"a clock that hardly moves", halvingBeside(nums{record.ClockMHz: 1630}, ""), []want{{says: "no cause in the GPU"}}},
		{"memory that fills", halvingBeside(nums{record.MemoryBytes: 24e9}, ""), []want{{says: "memory filled"}}},
		{"more power", halvingBeside(nums{record.PowerW: 350}, ""), []want{{says: "something else used the GPU"}}},
	})
}

package hardware_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/hardware"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// decoding returns requests to the server of the other tests, as typed inputs describe it.
func decoding(lines ...[]string) hardware.Report {
	return reportOn(sweeptest.Rows(slices.Concat(lines...)...), inputs{hardware.DeviceInput: "RTX 3090", hardware.ModelInput: "Llama-3.1-8B-Q4_K_M"})
}

func requests(n float64, fields string, args ...any) []string {
	return logtest.Lines(n, "format=llama-server request=# "+fields, args...)
}

func TestThresholdsOfTheMeasuredSpeed(t *testing.T) {
	boundary := logtest.Boundaries(t)
	boundary("a reply", 15, 16, func(x float64) bool {
		return decoding(requests(1, "decode_tps=99 output_tokens=%g", x)).Answer() != nil
	})
	boundary("typical", 1, 2, func(x float64) bool {
		return logtest.Says(decoding(requests(x, "decode_tps=99")).Answer(), "A typical request")
	})
	boundary("alone", 1, 2, func(x float64) bool {
		return logtest.Says(decoding(requests(1, "decode_tps=99"), requests(2, "decode_tps=9 concurrency=%g", x)).Answer(), "runs alone decodes at 99")
	})
	boundary("a depth worth naming", 999, 1000, func(x float64) bool {
		return logtest.Says(decoding(requests(1, "decode_tps=99 context_tokens=%g", x)).Answer(), "at a depth of")
	})
	boundary("the busier model", 2, 1, func(x float64) bool {
		return logtest.Says(decoding(requests(2, "model=a decode_tps=99"), requests(x, "model=b decode_tps=111")).Answer(), "99.0 tok/s from line 1 on")
	})
	boundary("decimals", 10, 9.9, func(x float64) bool { return logtest.Says(hardware.Range{Low: x, High: 20}.String(), ".") })
}

func TestThresholdsOfADiagnosis(t *testing.T) {
	boundary := logtest.Boundaries(t)
	assessed := func(edit func(*record.Setup, *record.Draft)) hardware.Assessment {
		return assess(t, server(3, edit), nil)
	}
	slowAt := func(depth float64) hardware.Diagnosis {
		d, _ := assessed(func(s *record.Setup, d *record.Draft) {
			s.FlashAttention = "off"
			d.Set(record.ContextTokens, depth)
		}).Slowness()
		return d
	}
	holding := func(bytes float64) hardware.Assessment {
		return assessed(func(s *record.Setup, _ *record.Draft) {
			s.Memory = []record.Allocation{{Device: "CUDA0", Use: record.UseWeights, Bytes: bytes}}
		})
	}
	overcommits := func(bytes float64) bool {
		a := holding(bytes)
		_, over := a.Overcommit()
		return over || hardware.ExceedsDevice(a.Setup)
	}
	remedy := func(freeMiB float64) string {
		a := assessed(func(s *record.Setup, _ *record.Draft) { s.GPULayers, s.Devices[0].FreeBytes = 10, freeMiB*(1<<20) })
		text, _ := a.Target().Write(a.Offload().Tips...)
		return text
	}
	guessedAt := func(depth float64) *doc.Answer {
		return reportOn(sweeptest.Rows(requests(1, "decode_tps=99 context_tokens=%g", depth)...), inputs{hardware.DeviceInput: "RTX 3090", hardware.ModelInput: "wren-8B-Q8_0"}).Answer()
	}
	boundary("deep", 8191, 8192, func(x float64) bool { return logtest.Says(slowAt(x).Detail, "Flash attention") })
	boundary("overcommitted", 24*gib, 24*gib+1, overcommits)
	boundary("weights left on the host", 3.95e9, 3.85e9, func(x float64) bool { return logtest.Says(holding(x).Offload().Detail, "system memory takes") })
	// The model reads 4,385 MiB. Beside it go 400 of buffers, 256 of headroom, and 1,024 of KV cache for 8,192 tokens.
	boundary("it fits", 6064, 6066, func(x float64) bool { return logtest.Says(remedy(x), "It fits") })
	boundary("a useful context", 5552, 5554, func(x float64) bool { return logtest.Says(remedy(x), "-c 4096") })
	boundary("a guessed KV cache", 14_400, 14_420, func(x float64) bool { return logtest.Says(guessedAt(x), "the KV cache matters") })
}

func TestThresholdsOfInputs(t *testing.T) {
	boundary := logtest.Boundaries(t)
	accepts := func(input view.Input, format string, x float64) bool {
		return len(hardware.Mistakes(view.View{Inputs: inputs{input: fmt.Sprintf(format, x)}})) == 0
	}
	boundary("least bandwidth", 4.9, 5, func(x float64) bool { return accepts(hardware.DeviceInput, "%g GB/s", x) })
	boundary("most bandwidth", 50_001, 50_000, func(x float64) bool { return accepts(hardware.DeviceInput, "%g GB/s", x) })
	boundary("GPUs", 65, 64, func(x float64) bool { return accepts(hardware.DeviceInput, "%gx 900 GB/s", x) })
	boundary("least context", 0.9, 1, func(x float64) bool { return accepts(hardware.ContextInput, "%g", x) })
	boundary("most context", 1e8+1, 1e8, func(x float64) bool { return accepts(hardware.ContextInput, "%.0f", x) })
	boundary("thousands of tokens", 97_657, 97_656, func(x float64) bool { return accepts(hardware.ContextInput, "%gk", x) })
}

// The estimate's constants were fitted to published results that the tests do not have. This shows when one of them moves.
func TestFittedRanges(t *testing.T) {
	for _, c := range []struct{ device, model, want string }{
		{"RTX 3090", "Llama-3.1-8B-Q4_K_M", "67.43 113.79 182.77"},
		{"2x RTX 3090", "Llama-3.1-8B-BF16", "21.07 48.01 60.25"},
		{"H100 SXM", "gpt-oss-20b-MXFP4", "150.96 254.74 429.88"},
		{"RX 7900 XTX", "Qwen3-30B-A3B-Q4_K_M", "64.38 112.98 198.28"},
		{"Apple M3 Ultra", "Qwen3-30B-A3B-Q8_0", "39.01 71.09 129.56"},
		{"Arc B580", "wren-3B-Q8_0", "17.46 49.75 126.19"},
		{"900 GB/s", "wren-20B-A4B-Q4_0", "49.17 106.95 232.61"},
		{"RTX 3090", "Llama-3.1-70B-Q4_K_M", "0.67 1.95 4.68"},
	} {
		a := assess(t, sweeptest.Rows(requests(1, "decode_tps=50 context_tokens=4000")...), inputs{hardware.DeviceInput: c.device, hardware.ModelInput: c.model})
		if got := fmt.Sprintf("%.2f %.2f %.2f", a.Low, a.Expected, a.High); got != c.want {
			t.Errorf("%s on %s: got %q", c.model, c.device, got)
		}
	}
}

func TestAnUnknownGPUIsNamed(t *testing.T) {
	r := reportOn(server(50, func(s *record.Setup, _ *record.Draft) { s.Devices[0].Name = "Heron 9" }), nil)
	if detail := r.Answer().Detail; !strings.Contains(detail, `"Heron 9", which is not in the table`) {
		t.Errorf("got %q", detail)
	}
}

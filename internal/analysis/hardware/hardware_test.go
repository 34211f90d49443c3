package hardware_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/hardware"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

const gib = 1 << 30

type inputs = map[view.Input]string

func reportOn(rows record.Rows, in inputs) hardware.Report {
	ds := dataset.New(rows, view.View{Inputs: in})
	return hardware.Assess(ds, ds.Groups())
}

func assess(t *testing.T, rows record.Rows, in inputs) hardware.Assessment {
	t.Helper()
	r := reportOn(rows, in)
	a, ok := r.Main()
	if _, err := json.Marshal([]any{r.Sections(), r.Answer(), r.Document()}); !ok || err != nil {
		t.Fatalf("no assessment, or one with NaN: %v", err)
	}
	return a
}

// server returns one request of a start of llama.cpp with Llama 3.1 8B on an RTX 3090, as edit changes it.
func server(tps float64, edit func(*record.Setup, *record.Draft)) record.Rows {
	b := record.NewBuilder("server.log")
	b.Declare("server", record.Traits{Class: record.Server})
	d := b.Draft("server", record.Request, 9)
	d.Scope = b.NewSetup(record.EngineLlamaCpp, 1)
	s := d.Scope.Setup()
	s.Model, s.Context, s.GPULayers, s.Layers = "llama", 8192, 33, 33
	s.Shape = record.ModelShape{Architecture: "llama", Parameters: 8.03e9, FileBytes: 4.92e9}
	s.Devices = []record.Device{{ID: "CUDA0", Name: "NVIDIA GeForce RTX 3090", Backend: record.BackendCUDA, TotalBytes: 24 * gib, FreeBytes: 23 * gib}}
	d.SetText(record.RequestID, "1")
	d.Set(record.DecodeTPS, tps)
	if edit != nil {
		edit(s, d)
	}
	b.Add(d)
	return record.All(b.Finish())
}

func TestVerdictsAtTheirBorders(t *testing.T) {
	r := assess(t, server(100, nil), nil).Range
	if math.Abs(r.Ceiling-936/4.6) > 1 || r.Expected < 110 || r.Expected > 130 {
		t.Fatalf("got %+v", []float64{r.Ceiling, r.Expected})
	}
	for tps, want := range map[float64]hardware.Verdict{
		0.69 * r.Low: hardware.Slow, 0.71 * r.Low: hardware.Unknown, 0.99 * r.Low: hardware.Unknown, r.Low: hardware.Normal,
		1.04 * r.Ceiling: hardware.Normal, 1.06 * r.Ceiling: hardware.Unknown,
	} {
		if a := assess(t, server(tps, nil), nil); a.Verdict != want || a.Range != r {
			t.Errorf("%.1f tok/s is %s, in %s", tps, a.Verdict, a.Range)
		}
	}
}

func TestWhatCannotBeJudgedIsNeverSlow(t *testing.T) {
	for name, edit := range map[string]func(*record.Setup, *record.Draft){
		"shared streams":   func(_ *record.Setup, d *record.Draft) { d.Set(record.Concurrency, 8) },
		"speculation":      func(_ *record.Setup, d *record.Draft) { d.Set(record.DraftRate, 0.1) },
		"an unknown GPU":   func(s *record.Setup, _ *record.Draft) { s.Devices[0].Name = "AMD Radeon Graphics" },
		"an unknown model": func(s *record.Setup, _ *record.Draft) { s.Shape = record.ModelShape{} },
		"a remote device": func(s *record.Setup, _ *record.Draft) {
			s.Memory = []record.Allocation{{Device: "RPC[a:1]", Use: record.UseKVCache, Bytes: 1}}
		},
		"no room on the GPU": func(s *record.Setup, _ *record.Draft) {
			s.GPULayers, s.Devices[0].FreeBytes = 10, 2*gib
		},
	} {
		if a := assess(t, server(3, edit), nil); a.Verdict != hardware.Unknown {
			t.Errorf("with %s it is %s", name, a.Verdict)
		}
	}
}

func TestDepthAndTensorParallelismMoveTheRange(t *testing.T) {
	ceiling := func(edit func(*record.Setup, *record.Draft)) float64 { return assess(t, server(50, edit), nil).Ceiling }
	// A token of depth adds 32 layers × 2,048 elements × 2 bytes.
	if got := ceiling(func(_ *record.Setup, d *record.Draft) { d.Set(record.ContextTokens, 32768) }); math.Abs(got-936/(4.6+4.295)) > 1 {
		t.Errorf("at depth the ceiling is %.1f", got)
	}
	if got := ceiling(func(s *record.Setup, _ *record.Draft) { s.TensorParallel = 2 }); math.Abs(got-2*936/4.6) > 1 {
		t.Errorf("on two ranks the ceiling is %.1f", got)
	}
}

func TestAdviceForAModelThatIsNotOnTheGPU(t *testing.T) {
	mixture := record.ModelShape{Architecture: "qwen3moe", Parameters: 30.53e9, FileBytes: 18.6e9}
	for want, edit := range map[string]func(*record.Setup){
		"It fits; use `-ngl 99`.":                  func(*record.Setup) {},
		"It would fit with `-c 8192`; expect ":     func(s *record.Setup) { s.Context, s.Devices[0].FreeBytes = 65536, 6*gib },
		"with `-ctk q8_0`. Add `-ctv q8_0`":        func(s *record.Setup) { s.Context, s.Devices[0].FreeBytes = 32768, 8*gib },
		"with `--n-cpu-moe 20`; expect ":           func(s *record.Setup) { s.Shape, s.Devices[0].FreeBytes = mixture, 12*gib },
		"hold 20,480 MiB of the GPU; without them": func(s *record.Setup) { s.Devices[0].FreeBytes = 4 * gib },
		"or a quantisation of at most 3.07 GB, wh": func(s *record.Setup) { s.Devices[0].FreeBytes = 4 * gib },
	} {
		a := assess(t, server(8, func(s *record.Setup, _ *record.Draft) {
			s.GPULayers = 16
			edit(s)
		}), nil)
		d := a.Offload()
		if got, _ := a.Target().Write(d.Tips...); !strings.Contains(got, want) || !strings.Contains(d.Detail, "system memory takes about 9") {
			t.Errorf("got %q after %q, want %q", got, d.Detail, want)
		}
	}
}

func TestMoreThanTheGPUHoldsIsOvercommitted(t *testing.T) {
	for bytes, want := range map[float64]bool{24 * gib: false, 24*gib + 1: true} {
		a := assess(t, server(3, func(s *record.Setup, _ *record.Draft) {
			s.Memory = []record.Allocation{{Device: "CUDA0", Use: record.UseWeights, Bytes: 4.6e9}, {Device: "CUDA0", Use: record.UseKVCache, Bytes: bytes - 4.6e9}}
		}), nil)
		_, over := a.Overcommit()
		if _, slow := a.Slowness(); over != want || slow == want {
			t.Errorf("%.0f bytes: overcommitted is %v, and slow %v", bytes, over, slow)
		}
	}
}

func TestTheAnswerAsksForWhatIsMissing(t *testing.T) {
	rows := sweeptest.Rows("decode_tps=14.2 output_tokens=480")
	for _, c := range []struct {
		in      inputs
		verdict doc.Verdict
		asks    string
	}{
		{nil, doc.Unjudged, "[device model]"},
		{inputs{"device": "Apple M2"}, doc.Unjudged, "[model]"},
		{inputs{"device": "a toaster", "model": "llama3.1:8b"}, doc.Unjudged, "[device]"},
		{inputs{"device": "Apple M2", "model": "llama3.1:8b"}, doc.Normal, "[]"},
		{inputs{"device": "100 GB/s", "model": "llama3.1:8b"}, doc.Normal, "[]"},
		{inputs{"device": "DDR5-6000, 2 channels", "model": "llama3.1:8b"}, doc.Normal, "[]"},
		{inputs{"device": "RTX 4090", "model": "llama3.1:70b"}, doc.Unjudged, "[memory]"},
	} {
		a := reportOn(rows, c.in).Answer()
		var asks []view.Input
		for _, control := range a.Controls {
			asks = append(asks, control.Input)
		}
		if a.Verdict != c.verdict || fmt.Sprint(asks) != c.asks {
			t.Errorf("%v: %s, asking for %v: %s", c.in, a.Verdict, asks, a.Detail)
		}
	}
	if got := hardware.Mistakes(view.View{Inputs: inputs{"device": "NaN", "model": "big", "memory": "RTX 4090", "context": "-1", "kv-type": "q3"}}); len(got) != 5 {
		t.Errorf("got %q", got)
	}
}

func TestASensorLogNamesTheDevice(t *testing.T) {
	sensor := logtest.Rows(t, "timestamp, name, power.draw [W]\n2026/01/03 15:36:54.512, NVIDIA GeForce RTX 4090, 33.14 W\n2026/01/03 15:36:55.512, NVIDIA GeForce RTX 4090, 34.14 W\n")
	rows := record.All(sweeptest.Table("reply.txt", "model=llama3.1:8b decode_tps=14"), sensor.Tables()[0])
	if d, _ := assess(t, rows, nil).Slowness(); !strings.Contains(d.Title, "where the RTX 4090 should give") {
		t.Errorf("got %+v", d)
	}
}

func TestAnotherContextCanBeTried(t *testing.T) {
	note := func(in inputs) string { return reportOn(server(100, nil), in).Sections()[0].Charts[1].Note }
	if got := note(inputs{"context": "256k"}); !strings.Contains(got, "does not fit") {
		t.Errorf("got %s", got)
	}
	if got := note(inputs{"context": "256k", "kv-type": "q4_0"}); strings.Contains(got, "does not fit") {
		t.Errorf("got %s", got)
	}
}

func TestEverySampleGivesFiniteFigures(t *testing.T) {
	for _, name := range logtest.Samples(t) {
		rows := logtest.Rows(t, logtest.Sample(t, name))
		for _, in := range []inputs{nil, {"device": "2x RTX 3090", "model": "Qwen3-30B-A3B-Q8_0", "context": "1"}} {
			if len(reportOn(rows, in).Assessments) > 0 {
				assess(t, rows, in)
			}
		}
	}
}

func TestAGuessedKVCacheIsNotHeldAgainstTheMemory(t *testing.T) {
	r := reportOn(sweeptest.Rows("decode_tps=40 context_tokens=60000"), inputs{"device": "RTX 5090", "model": "wren-27B-Q4_K_M"})
	if sections := r.Sections(); len(sections[0].Charts) != 1 || strings.Contains(sections[0].Charts[0].Note, "system memory") {
		t.Errorf("got %+v", sections[0].Charts)
	}
	if a := r.Answer(); a.Verdict != doc.Unjudged {
		t.Errorf("got %+v", a)
	}
}

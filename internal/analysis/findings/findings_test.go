package findings_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/findings"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func TestRankedBySeverityThenCost(t *testing.T) {
	mild, grave := newLog(), &log{Builder: record.NewBuilder("grave.log")}
	mild.generate(slices.Concat(level(10, 50), level(40, 37)))
	mild.generate(slices.Concat(level(10, 50), level(5, 10)))
	mild.end(record.Unfinished, nil)
	grave.generate(slices.Concat(level(10, 50), level(20, 10)))
	var got []string
	for _, f := range judge(record.All(mild.Finish(), grave.Finish())) {
		got = append(got, f.At.Source+" "+string(f.Severity))
	}
	if want := []string{"grave.log problem", "test.log problem", "test.log warning", "test.log note"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFindingsOfTheSamplesAreComplete(t *testing.T) {
	for _, name := range logtest.Samples(t) {
		for _, f := range judge(logtest.Rows(t, logtest.Sample(t, name))) {
			checkForm(t, f)
		}
	}
}

func TestRecordedServers(t *testing.T) {
	for name, want := range map[string][]string{
		"server-b9222-collapse.log": {"decode-drop"},
		"server-b9222-errors.log":   {"context-overflow", "truncated"},
		"server-b9222-chat.log":     nil,
		"server-b9222-parallel.log": nil,
	} {
		var got []string
		for _, f := range judge(logtest.Rows(t, logtest.Sample(t, "llamacpp/"+name))) {
			if f.Severity != doc.Note {
				got = append(got, string(f.ID))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

// TestAbsurdRecords gives the rules any mix of fields, with figures that no engine prints.
func TestAbsurdRecords(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	figures := []float64{0, 1, 1, 2, -5, 0.5, 17, 50, 300, 4096, 90_000, 1e-300, 1e300}
	words := []string{"a", record.Decode, record.Prefill, record.TopicCacheMiss, record.TopicLoad, record.TopicCancelled}
	for range 200 {
		l, fields := newLog(), slices.DeleteFunc(record.Fields(), func(f record.Field) bool { return f <= record.StatusField || rng.IntN(2) == 0 })
		kinds := []record.Kind{record.Kind(rng.IntN(7)), record.Kind(rng.IntN(7))}
		for range rng.IntN(40) {
			d := l.draft(kinds[rng.IntN(2)], nil, nil)
			d.Status = record.Status(max(rng.IntN(12)-8, 0))
			for _, f := range fields {
				if f.Unit() == record.Words {
					d.SetText(f, words[rng.IntN(1+int(f/8)%len(words))])
				} else {
					d.Set(f.With(record.Stat(max(rng.IntN(24)-19, 0))), figures[rng.IntN(len(figures))])
				}
			}
			l.Add(d)
		}
		for _, f := range l.findings() {
			checkForm(t, f)
			for name, v := range f.Values {
				if math.IsNaN(v) || math.IsInf(v, 0) {
					t.Fatalf("%s is %v in %+v", name, v, f)
				}
			}
		}
	}
}

func benchmark(b *testing.B, l *log) {
	rows := record.All(l.Finish())
	for b.Loop() {
		judge(rows)
	}
}

func BenchmarkSweep(b *testing.B) {
	l, rng := newLog(), rand.New(rand.NewPCG(1, 1))
	l.format = "key-value"
	for i := range 350_000 {
		size := float64(int(512) << (i / 3 % 4))
		d := l.draft(record.Request, nums{
			record.PromptTokens: size, record.OutputTokens: 128,
			record.PrefillTPS: 4000 + 200*rng.NormFloat64(), record.DecodeTPS: 300 - size/50 + 10*rng.NormFloat64(),
		}, texts{record.Model: "model-" + strconv.Itoa(i/12%5)})
		d.Put("engine", record.Str([]string{"x", "y", "z"}[i%3]))
		l.Add(d)
	}
	benchmark(b, l)
}

func BenchmarkProgress(b *testing.B) {
	l, rng := newLog(), rand.New(rand.NewPCG(1, 1))
	l.start(record.Setup{})
	for range 20_000 {
		l.generate(scenario{points: 50, noise: 0.1}.series(rng, 0, 1))
	}
	benchmark(b, l)
}

func judge(rows record.Rows) []doc.Finding { return findings.Judge(dataset.Of(rows)) }

func TestADropOnACPUIsNotBlamedOnAGPU(t *testing.T) {
	onCPU := logtest.Sample(t, "llamacpp/server-b9222-collapse.log")
	onGPU := strings.Replace(onCPU, "BLAS    : MKL (0 MiB, 0 MiB free)", "CUDA0   : NVIDIA L4 (22000 MiB, 21000 MiB free)", 1)
	for log, want := range map[string]string{onCPU: "Watch the CPU's", onGPU: "Watch the GPU's"} {
		if drops := withID(judge(logtest.Rows(t, log)), doc.IDDecodeDrop); len(drops) != 1 || !strings.HasPrefix(drops[0].Advice, want) {
			t.Errorf("got %+v, want one drop with the advice %q", drops, want)
		}
	}
}

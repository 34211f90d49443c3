package dataset_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/usage"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
	"tokscope/parse"
)

// A file is a name and its lines.
type file struct {
	name  string
	lines []string
}

func load(t *testing.T, v view.View, files ...file) *dataset.Dataset {
	t.Helper()
	var tables []*record.Table
	for _, f := range files {
		tables = append(tables, logtest.ReadAs(t, f.name, strings.Join(f.lines, "\n")+"\n", parse.Options{}))
	}
	return dataset.New(record.All(tables...), v)
}

var morning = time.Date(2026, 3, 9, 10, 0, 0, 0, time.UTC)

func windowLine(at time.Time, tps float64, running int) string {
	return fmt.Sprintf("INFO %s [loggers.py:259] Engine 000: Avg prompt throughput: %.1f tokens/s, Avg generation throughput: %.1f tokens/s, "+
		"Running: %d reqs, Waiting: 0 reqs, GPU KV cache usage: 25.0%%, Prefix cache hit rate: 0.0%%", at.Format("01-02 15:04:05"), 2*tps, tps, running)
}

// windowLog has a line every ten seconds, at about a throughput.
func windowLog(rng *rand.Rand, start time.Time, n int, tps float64) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = windowLine(start.Add(time.Duration(i)*10*time.Second), tps*(0.9+rng.Float64()/5), 4+rng.IntN(3))
	}
	return lines
}

// requestLog is llama-server's, with no clock, and five lines for each request.
func requestLog(rng *rand.Rand, firstID, n int) []string {
	var lines []string
	for i := range n {
		id, ms := firstID+210*i, 4000+400*rng.Float64()
		lines = append(lines,
			fmt.Sprintf("slot launch_slot_: id  0 | task %d | processing task", id),
			fmt.Sprintf("slot print_timing: id  0 | task %d | ", id),
			"prompt eval time =     500.00 ms /   400 tokens (    1.25 ms per token,   800.00 tokens per second)",
			fmt.Sprintf("       eval time =    %.2f ms /   200 tokens (   %.2f ms per token,    %.2f tokens per second)", ms, ms/200, 200e3/ms),
			fmt.Sprintf("      total time =    %.2f ms /   600 tokens", ms+500))
	}
	return lines
}

func figuresOf(t usage.Totals) string {
	return fmt.Sprint(t.Requests, t.PromptTokens, t.OutputTokens, t.Running, math.Round(number(t.BusyS)))
}

func number(v record.Value) float64 {
	x, _ := v.Num()
	return x
}

func totals(d *dataset.Dataset) usage.Totals { return usage.Of(d, d.Deployments()...) }

// rotate cuts a log into parts at multiples of step lines, some of which repeat the end of the part before. The newest is first.
func rotate(rng *rand.Rand, lines []string, step int) []file {
	cuts := []int{0, len(lines)}
	for _, k := range rng.Perm(len(lines)/step/6 - 1)[:1+rng.IntN(3)] {
		cuts = append(cuts, (k+1)*6*step)
	}
	slices.Sort(cuts)
	var files []file
	for i := len(cuts) - 1; i > 0; i-- {
		name := "server.log"
		if len(files) > 0 {
			name += fmt.Sprint(".", len(files))
		}
		files = append(files, file{name, lines[max(cuts[i-1]-rng.IntN(2)*rng.IntN(5)*step, 0):cuts[i]]})
	}
	return files
}

func TestRotatedPartsGiveTheFiguresOfTheWhole(t *testing.T) {
	rng := rand.New(rand.NewPCG(14, 1))
	for round := range 40 {
		lines, step := windowLog(rng, morning, 60, 500), 1
		if round%2 == 1 {
			lines, step = requestLog(rng, 0, 36), 5
		}
		want := figuresOf(totals(load(t, view.View{}, file{"whole.log", lines})))
		files := rotate(rng, lines, step)
		rng.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
		if round%4 > 1 { // then only their contents tell
			for i := range files {
				files[i].name = fmt.Sprintf("paste %c", 'a'+i)
			}
		}
		d := load(t, view.View{}, files...)
		if got := figuresOf(totals(d)); got != want || d.Relation() != dataset.Parts {
			t.Fatalf("round %d: %s give %s, want %s", round, d.Relation(), got, want)
		}
		if s := d.Systems()[0]; !slices.IsSortedFunc(slices.Collect(s.Rows.All()), func(a, b record.Row) int { return s.Position(a) - s.Position(b) }) ||
			s.Rows.At(0).Line() > step || len(s.Requests().Design().Settings) > 0 {
			t.Fatalf("round %d: the parts are out of order, or are taken for a setting", round)
		}
	}
}

func TestOneFileIsPutInTimeOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(14, 2))
	lines := windowLog(rng, morning, 60, 500)
	want := figuresOf(totals(load(t, view.View{}, file{"a.log", lines})))
	backward := slices.Clone(lines)
	slices.Reverse(backward)
	for name, joined := range map[string][]string{
		"newest part first": slices.Concat(lines[40:], lines[15:40], lines[:15]),
		"with an overlap":   slices.Concat(lines[30:], lines[:45]),
		"newest line first": backward,
	} {
		d := load(t, view.View{}, file{"a.log", joined})
		if got := figuresOf(totals(d)); got != want || !slices.IsSorted(d.Times(d.Systems()[0].Rows)) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestInterleavedInstancesGiveTheFiguresOfEach(t *testing.T) {
	rng := rand.New(rand.NewPCG(14, 3))
	for round := range 20 {
		prefix := []string{"[pod/chat-%d/vllm] ", "chat-%d  | "}[round/2%2]
		var logs [][]string
		var want []string
		var throughput float64
		for range 2 + rng.IntN(3) {
			lines := windowLog(rng, morning.Add(time.Duration(rng.IntN(10))*time.Second), 20, 100+900*rng.Float64())
			if round%2 == 1 {
				lines = requestLog(rng, 0, 8)
			}
			alone := totals(load(t, view.View{}, file{"a.log", lines}))
			logs, want = append(logs, lines), append(want, figuresOf(alone))
			throughput += number(alone.OutputThroughput())
		}
		var mixed []string
		for slices.ContainsFunc(logs, func(lines []string) bool { return len(lines) > 0 }) {
			if k := rng.IntN(len(logs)); len(logs[k]) > 0 {
				mixed = append(mixed, fmt.Sprintf(prefix, k)+logs[k][0])
				logs[k] = logs[k][1:]
			}
		}
		d := load(t, view.View{}, file{"all.log", mixed})
		var got []string
		for _, instance := range usage.By(d, "instance") {
			got = append(got, figuresOf(instance))
		}
		if !slices.Equal(got, want) || d.Relation() != dataset.Replicas {
			t.Fatalf("round %d: %s give %q, want %q", round, d.Relation(), got, want)
		}
		if fleet := number(totals(d).OutputThroughput()); round%2 == 0 && math.Abs(fleet/throughput-1) > 1e-3 {
			t.Fatalf("round %d: the fleet makes %v tok/s, and its instances %v", round, fleet, throughput)
		}
	}
}

func TestHowLogsRelate(t *testing.T) {
	rng := rand.New(rand.NewPCG(14, 4))
	from := func(name string, seconds int) file {
		return file{name, windowLog(rng, morning.Add(time.Duration(seconds)*time.Second), 21, 500)}
	}
	started := func(f file, args string) file {
		f.lines = slices.Insert(f.lines, 0, "INFO 03-09 09:58:00 [api_server.py:1351] vLLM API server version 0.13.0",
			"INFO 03-09 09:58:00 [utils.py:253] non-default args: {'model': 'acme/tern-8b', "+args+"}")
		return f
	}
	bench := func(name string) file { return file{name, []string{"run=1 decode_tps=40", "run=2 decode_tps=41"}} }
	for name, c := range map[string]struct {
		a, b   file
		chosen dataset.Relation
		want   dataset.Relation
	}{
		"half of the time together":       {from("a.log", 0), from("b.log", 100), "", dataset.Replicas},
		"on two ports":                    {started(from("a.log", 0), "'port': 1"), started(from("b.log", 0), "'port': 2"), "", dataset.Replicas},
		"with other options":              {started(from("a.log", 0), "'port': 1"), started(from("b.log", 0), "'enforce_eager': True"), "", dataset.Alternatives},
		"less than half":                  {from("a.log", 0), from("b.log", 101), "", dataset.Alternatives},
		"three steps later":               {from("a.log", 0), from("b.log", 231), "", dataset.Parts},
		"later still":                     {from("a.log", 0), from("b.log", 232), "", dataset.Alternatives},
		"rotated, a day apart":            {from("s.log.1.gz", 0), from("s.log", 86400), "", dataset.Parts},
		"a part with only start-up lines": {started(file{name: "s.log.1"}, ""), from("s.log", 0), "", dataset.Parts},
		"rotated by date":                 {from("s.log-20260309", 0), from("s.log-20260310", 86400), "", dataset.Parts},
		"rotated as Ollama does":          {from("server-1.log", 0), from("server.log", 86400), "", dataset.Parts},
		"numbered runs":                   {from("run-1.log", 0), from("run-2.log", 86400), "", dataset.Alternatives},
		"rotated names, one time":         {from("s.log.1", 0), from("s.log", 0), "", dataset.Replicas},
		"dated benchmarks":                {bench("b-2026-03-09.log"), bench("b-2026-03-10.log"), "", dataset.Alternatives},
		"ids that go on":                  {file{"a", requestLog(rng, 0, 5)}, file{"b", requestLog(rng, 1050, 5)}, "", dataset.Parts},
		"ids that start again":            {file{"a", requestLog(rng, 0, 5)}, file{"b", requestLog(rng, 0, 5)}, "", dataset.Alternatives},
		"the user's parts":                {from("a.log", 0), from("b.log", 9000), dataset.Parts, dataset.Parts},
		"the user's replicas":             {from("a.log", 0), from("b.log", 9000), dataset.Replicas, dataset.Replicas},
		"the user's alternatives":         {from("s.log.1", 0), from("s.log", 210), dataset.Alternatives, dataset.Alternatives},
	} {
		var v view.View
		v.Set(dataset.RelationInput, string(c.chosen))
		if got := load(t, v, c.a, c.b).Relation(); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestARequestThatRotationCutCountsOnce(t *testing.T) {
	lines := requestLog(rand.New(rand.NewPCG(14, 5)), 0, 6)
	for cut := 15; cut <= 18; cut++ {
		s := load(t, view.View{}, file{"s.log", lines[cut:]}, file{"s.log.1", lines[:cut]}).Systems()[0]
		if s.Completed.Len() != 6 || s.Unfinished.Len() != 0 {
			t.Errorf("cut after line %d: %d completed and %d unfinished", cut, s.Completed.Len(), s.Unfinished.Len())
		}
	}
}

func TestAClockMayStepBackByAMinute(t *testing.T) {
	for back, wantFirst := range map[int]int{60: 1, 61: 2} {
		lines := []string{windowLine(morning, 100, 1), windowLine(morning.Add(-time.Duration(back)*time.Second), 200, 1)}
		if got := load(t, view.View{}, file{"a.log", lines}).Systems()[0].Rows.At(0).Line(); got != wantFirst {
			t.Errorf("%d s back: line %d comes first", back, got)
		}
	}
}

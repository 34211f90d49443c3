package overview_test

import (
	"math"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/overview"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// serverWindows is idle for 100 s, makes 100 and then 200 tok/s for 30 s each, and is idle again.
func serverWindows(wallClock float64) *record.Table {
	s := newSource("server.log", "vllm")
	for t := 10.0; t <= 200; t += 10 {
		n := numbers{record.TimeS: t, record.WindowS: 10, record.OutputThroughput: 0, record.Running: 0, record.Waiting: 0, record.KVUsage: 0}
		if t > 100 && t <= 160 {
			load := math.Ceil((t - 100) / 30)
			n[record.OutputThroughput], n[record.Running], n[record.Waiting], n[record.KVUsage] = 100*load, 4*load, load-1, 0.4*load
		}
		if wallClock > 0 {
			n[record.Time] = wallClock + t
		}
		s.add(record.Interval, n, nil)
	}
	return s.table()
}

// sensorLog reads 300 W from 130 s to 190 s on its own clock, and 20 W otherwise.
func sensorLog(wallClock float64) *record.Table {
	s := newSource("gpu.csv", "nvidia-smi")
	for t := 0.0; t <= 240; t++ {
		n := numbers{record.TimeS: t, record.PowerW: 20, record.GPUUtil: 0, record.ClockMHz: 200, record.TempC: 40}
		if t >= 130 && t <= 190 {
			n[record.PowerW], n[record.GPUUtil], n[record.ClockMHz], n[record.TempC] = 300, 1, 1900, 75
		}
		if wallClock > 0 {
			n[record.Time] = wallClock + t
		}
		s.add(record.Sample, n, nil)
	}
	return s.table()
}

func TestBusyServerLeavesIdleWindowsOut(t *testing.T) {
	d := build(serverWindows(0))
	wantFigures(t, d, "Output throughput: 150.0 tok/s (mean while busy)", "Per-request speed: 25.0 tok/s",
		"Running requests: 8 (at the peak; up to 1 waiting)", "KV cache: 80 %")
	wantTable(t, d, "Busy periods", "Start|Length|Mean output tok/s|Peak output tok/s|Peak running|Peak waiting|Peak KV cache", "1:40|1 min|150.0|200.0|8|1|80%")
	chartNamed(t, d, "Timeline")
}

func TestTheWindowThatEndsAPauseIsIdle(t *testing.T) {
	s := newSource("server.log", "sglang")
	for _, w := range [][3]float64{{2, 2, 20}, {4, 2, 20}, {404, 400, 0.1}, {406, 2, 20}, {408, 2, 20}} {
		s.add(record.Interval, numbers{record.TimeS: w[0], record.WindowS: w[1], record.OutputThroughput: w[2]}, nil)
	}
	wantFigures(t, build(s.table()), "Output throughput: 20.0 tok/s")
}

func loadTests(name string, users ...float64) *record.Table {
	s := newSource(name, "bench-serve")
	for _, n := range users {
		s.add(record.Summary, numbers{
			record.Concurrency: n, record.Runs: 100, record.WindowS: 60, record.RequestRate: n / 4, record.OutputThroughput: 40 * n,
			record.TPOTS: 0.02 + n/1000, record.TTFTS: 0.3 * n, record.TTFTS.With(record.Median): 0.2 * n, record.TTFTS.With(record.P99): n,
		}, nil)
	}
	return s.table()
}

func TestOneLoadTestPrintedTwice(t *testing.T) {
	d := build(loadTests("a.txt", 5), loadTests("a.json", 5))
	wantFigures(t, d, "Output throughput: 200.0 tok/s", "Per-user speed: 40.0 tok/s (mean TPOT 25.0 ms)", "TTFT: 1.00 s (median; p99 5.00 s)", "Requests: 100 (in 1 min)")
	wantTable(t, d, "Latency percentiles", "Latency|median|mean|p99", "Time to first token|1.00 s|1.50 s|5.00 s")
}

func TestLoadTestsAcrossConcurrency(t *testing.T) {
	d := build(loadTests("a.json", 20, 5, 30))
	wantFigures(t, d, "Output throughput: 1,200 tok/s (highest of 3 tests: concurrency 30)", "Per-user speed: 20.0 tok/s", "TTFT: 6.00 s", "Tests: 3 (300 requests)")
	if last := d.Sections[len(d.Sections)-1]; d.Answer == nil || !last.Folded || len(last.Charts) > 0 {
		t.Errorf("the capacity does not lead: %+v", d.Answer)
	}
}

func TestSensors(t *testing.T) {
	// 60 s at 300 W, 178 s at 20 W, and a second on each slope.
	d := build(sensorLog(0))
	wantFigures(t, d, "Power: 91.2 W (mean; peak 300.0 W)", "Energy: 21.9 kJ (6.08 Wh in 4 min)", "Temperature: 75.0 °C", "Clock speed: 1,900 MHz")
}

func TestSensorOffset(t *testing.T) {
	const noon = 1_780_056_000
	for name, clocks := range map[string][2]float64{"no clocks": {0, 0}, "one zone": {noon, noon - 30}, "two zones": {noon, noon - 30 - 4*3600}} {
		server, sensor := serverWindows(clocks[0]), sensorLog(clocks[1])
		if offset := dataset.Of(record.All(server, sensor)).Meters()[0].Shift; math.Abs(offset+30) > 0.15 {
			t.Errorf("%s: offset %v, want -30", name, offset)
		}
		wantFigures(t, build(server, sensor), "Energy per token: 2.00 J") // 18,000 J for 9,000 tokens
	}
	wantRelation(t, dataset.Of(record.All(serverWindows(noon), sensorLog(noon+5*86400))), "gpu.csv gives no energy per token: it was recorded 5 days away from the work.")
}

func TestTheUsersOffsetCountsOnlyWhatTheSensorsCover(t *testing.T) {
	// The readings begin halfway through the work: 30 s at 20 W, for 6,000 tokens.
	offset := 130.0
	data := dataset.New(record.All(serverWindows(0), sensorLog(0)), view.View{SensorOffset: &offset})
	wantFigures(t, overviewOf(data, nil), "Energy per token: 0.100 J")
	wantRelation(t, data, "gpu.csv measures server.log, with its times moved by 2 min 10 s as you set it.")
}

func TestWindowsOfPrefillDoNotSetEachRequestsSpeed(t *testing.T) {
	s := newSource("server.log", "vllm")
	for i, tps := range []float64{20, 20, 20, 1, 1, 1, 1, 1, 1} {
		s.add(record.Interval, numbers{record.TimeS: 10 * float64(i+1), record.OutputThroughput: tps, record.Running: 1}, nil)
	}
	wantFigures(t, build(s.table()), "Per-request speed: 20.0 tok/s")
}

func TestAUsersSpeedSaysWhereItComesFrom(t *testing.T) {
	s := newSource("a.json", "bench-serve")
	s.add(record.Summary, numbers{record.OutputThroughput: 900, record.TPOTS: 0.04, record.DecodeTPS: 25}, nil)
	wantFigures(t, build(s.table()), "Per-user speed: 25.0 tok/s (mean TPOT 40.0 ms)")
}

func wantRelation(t *testing.T, data *dataset.Dataset, want string) {
	t.Helper()
	if got := overview.Relation(data).Text; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

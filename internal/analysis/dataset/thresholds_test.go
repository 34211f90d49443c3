package dataset_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

var repeat = logtest.Lines

func rowsOf(lists ...[]string) record.Rows { return sweeptest.Rows(slices.Concat(lists...)...) }

func isSetting(name string, lists ...[]string) bool {
	_, ok := dataset.Of(rowsOf(lists...)).Measured("decode_tps").Design().Setting(name)
	return ok
}

// runsAt returns n runs of one speed at each value of a field.
func runsAt(name string, n float64, values ...any) []string {
	var all []string
	for _, v := range values {
		all = append(all, repeat(n, "%s=%v decode_tps=50", name, v)...)
	}
	return all
}

func TestThresholdsOfANumericSetting(t *testing.T) {
	check := logtest.Boundaries(t)
	check("values with many digits", 9, 8, func(x float64) bool { return isSetting("cap", repeat(x, "cap=#.2345 decode_tps=50")) })
	check("digits that a person types", 1.234, 1.23, func(x float64) bool {
		return isSetting("cap", repeat(8, "cap=#.5 decode_tps=50"), runsAt("cap", 1, x))
	})
	check("odd values under a setting's name", 17, 16, func(x float64) bool { return isSetting("threads", repeat(x, "threads=#3 decode_tps=50")) })
	check("round values that are each run once", 2, 3, func(x float64) bool { return isSetting("k", repeat(x, "k=#0 decode_tps=50")) })
	isThird := func(x float64) bool { return isSetting("k", runsAt("k", 1, 64, 100, x)) }
	check("a multiple of 8", 28, 24, isThird)
	check("a multiple of 10", 35, 30, isThird)
	check("a small round number", 6, 5, isThird)
	isLimit := func(x float64) bool { return isSetting("output_tokens", runsAt("output_tokens", 1, 128, 256, x)) }
	check("a short limit on replies", 10, 8, isLimit)
	check("a limit in sixteens", 40, 48, isLimit)
	check("a limit in fifties", 140, 150, isLimit)
	check("repeats of odd values", 1, 2, func(x float64) bool { return isSetting("k", runsAt("k", 2, 3), runsAt("k", x, 13)) })
	check("runs beside nine of another value", 3, 4, func(x float64) bool { return isSetting("k", runsAt("k", 9, 3), runsAt("k", x, 13)) })
	check("combinations run, of twenty", 14, 15, func(x float64) bool {
		return isSetting("k", repeat(10, "model=m# k=3 decode_tps=50"), repeat(x-10, "model=m# k=13 decode_tps=50"))
	})
	check("further apart than a counter's", 16, 17, func(x float64) bool { return isSetting("k", runsAt("k", 2, 11, 12, 13, x)) })
	check("repeated decimals", 9, 8, func(x float64) bool { return isSetting("gain", slices.Repeat(repeat(x, "gain=#.5 decode_tps=50"), 3)) })
	check("noise around a doubled speed", 0.151, 0.148, func(x float64) bool {
		return isSetting("k", grid(2, 2, func(i, j int) string {
			return fmt.Sprintf("k=%d decode_tps=%g", 2+i, float64(50+50*i)*math.Exp(x*float64(2*j-1)))
		}))
	})
}

func TestThresholdsOfATextSetting(t *testing.T) {
	check := logtest.Boundaries(t)
	check("rows with a name each", 65, 64, func(x float64) bool { return isSetting("what", repeat(x, "what=w# decode_tps=50")) })
	check("cases with a name each", 65, 64, func(x float64) bool {
		return isSetting("case", repeat(x, "case=w# decode_tps=50"), runsAt("case", 1, "w1"))
	})
	check("runs of 70 cases", 139, 140, func(x float64) bool {
		return isSetting("case", repeat(70, "case=w# decode_tps=50"), runsAt("case", x-70, "w1"))
	})
	check("the length of a row's name", 41, 40, func(x float64) bool {
		return isSetting("what", runsAt("what", 1, "short", strings.Repeat("w", int(x))))
	})
	check("uneven values that move the speed", 13, 12, func(x float64) bool {
		return isSetting("what", repeat(20, "what=usual decode_tps=100"), slices.Repeat(repeat(x-1, "what=w# decode_tps=50"), 2))
	})
	check("too short for a hash", 8, 7, func(x float64) bool { return isSetting("what", runsAt("what", 2, "deadbeef", "cafebabe"[:int(x)])) })
	check("too short for a clock", 8, 7, func(x float64) bool { return isSetting("what", runsAt("what", 2, "10:20:00", "10:21:00"[:int(x)])) })
	check("values that compete before models do", 13, 12, func(x float64) bool {
		runs := rowsOf(repeat(x, "model=a what=w# decode_tps=50"), repeat(x, "model=b what=w# decode_tps=50"))
		return designOf(runs).Series == "what"
	})
}

func TestThresholdsOfRunsThatCount(t *testing.T) {
	check := logtest.Boundaries(t)
	check("memory that no repeat has", 2000, 2001, func(x float64) bool {
		return isSetting("line", repeat(1, "kind=summary decode_tps=50 memory_bytes=1000"), repeat(1, "kind=summary decode_tps=50 memory_bytes=%v", x))
	})
	check("deviations between two summaries", 49.9, 50.1, func(x float64) bool {
		return isSetting("line", repeat(1, "kind=summary decode_tps=20 decode_tps_sd=3"), repeat(1, "kind=summary decode_tps=%v decode_tps_sd=4", x))
	})
	check("summaries that are checked", 201, 200, func(x float64) bool { return isSetting("line", repeat(x, "kind=summary decode_tps=50 memory_bytes=#")) })
	check("a server's requests, beside five runs", 5, 6, func(x float64) bool {
		return designOf(rowsOf(repeat(5, "decode_tps=50"), repeat(x, "format=llama-server decode_tps=50"))).Traffic
	})
	onlyLongCount := func(short, tokens float64) bool {
		return dataset.DecodeRuns(rowsOf(repeat(5, "output_tokens=200 decode_tps=50"), repeat(short, "output_tokens=%v decode_tps=90", tokens))).Len() == 5
	}
	check("short replies beside five long ones", 4, 5, func(x float64) bool { return onlyLongCount(x, 2) })
	check("a short reply", 16, 15, func(x float64) bool { return onlyLongCount(5, x) })
	check("the shortest of half the replies", 16, 15, func(x float64) bool {
		runs := rowsOf(repeat(2, "output_tokens=200 decode_tps=50"), repeat(1, "output_tokens=2 decode_tps=90"), repeat(1, "output_tokens=%v decode_tps=90", x))
		return dataset.DecodeRuns(runs).Len() < 4
	})
	check("runs behind a printed spread", 1, 2, func(x float64) bool {
		return dataset.EstimateOf(rowsOf(repeat(1, "kind=summary runs=%v decode_tps=50 decode_tps_sd=0", x)), "decode_tps").Printed.SD == 0.05
	})
}

// windowsAt returns a log with a window at each of some seconds after start.
func windowsAt(name string, start time.Time, seconds ...float64) file {
	f := file{name: name}
	for i, s := range seconds {
		f.lines = append(f.lines, windowLine(from(start)(int(s)), float64(100+i), 1))
	}
	return f
}

func TestThresholdsOfClocks(t *testing.T) {
	check := logtest.Boundaries(t)
	repeatsAnHour := func(month time.Month, day, hour, backS float64) bool {
		at := time.Date(2026, month, int(day), int(hour), 0, 0, 0, time.UTC)
		d := load(t, view.View{}, windowsAt("a.log", at, backS-10, backS, 0, 10))
		times := d.Times(d.All)
		return times[2]-times[1] == 3600-backS
	}
	check("a step back that is no jitter", 60, 61, func(x float64) bool { return repeatsAnHour(time.October, 25, 2, x) })
	check("a step back of under an hour", 3600, 3599, func(x float64) bool { return repeatsAnHour(time.October, 25, 2, x) })
	check("the last week of October", 24, 25, func(x float64) bool { return repeatsAnHour(time.October, x, 2, 3590) })
	check("the first week of November", 8, 7, func(x float64) bool { return repeatsAnHour(time.November, x, 2, 3590) })
	check("the first week of April", 8, 7, func(x float64) bool { return repeatsAnHour(time.April, x, 2, 3590) })
	check("from one at night", 0, 1, func(x float64) bool { return repeatsAnHour(time.October, 25, x, 3590) })
	check("until four", 4, 3, func(x float64) bool { return repeatsAnHour(time.October, 25, x, 3590) })

	isReversed := func(falling, rising float64) bool {
		var seconds []float64
		for i := 0.0; i <= falling+rising; i++ {
			seconds = append(seconds, math.Abs(i-falling))
		}
		return load(t, view.View{}, windowsAt("a.log", morning, seconds...)).Systems()[0].Rows.At(0).Line() == len(seconds)
	}
	check("steps back, of fifty", 39, 40, func(x float64) bool { return isReversed(x, 50-x) })
	check("steps back, with no others", 1, 2, func(x float64) bool { return isReversed(x, 0) })
}

func TestThresholdsOfRelations(t *testing.T) {
	check := logtest.Boundaries(t)
	check("seconds that rotated parts share", 61, 60, func(x float64) bool {
		return load(t, view.View{}, windowsAt("s.log.1", morning, 0, 100), windowsAt("s.log", morning, 100-x, 200)).Relation() == dataset.Parts
	})
	check("files that are each held against each", 101, 100, func(x float64) bool {
		var files []file
		for i, name := range repeat(x, "s#x.log") {
			files = append(files, engineFile(name, from(morning), 30, steady(float64(1+i))))
		}
		return load(t, view.View{}, files...).Relation() == dataset.Replicas
	})
	oneService := func(a, b string) bool {
		systems := load(t, view.View{}, engineFile(a, from(morning), 30, steady(1)), engineFile(b, from(morning), 30, steady(2))).Systems()
		return dataset.ServeOneModel(systems[0], systems[1])
	}
	check("letters that only tell replicas apart", 3, 2, func(x float64) bool { return oneService("chat-a", "chat-"+"eus"[:int(x)]) })
	check("a pod's random letters", 4, 5, func(x float64) bool { return oneService("chat-a", "chat-"+"xkcdq"[:int(x)]) })
}

func TestThresholdsOfWork(t *testing.T) {
	check := logtest.Boundaries(t)
	window := func(at, tps, running float64) []string {
		return repeat(1, "format=vllm kind=interval time_s=%v output_throughput=%v running=%v", at, tps, running)
	}
	system := func(windows ...[]string) *dataset.System { return dataset.Of(rowsOf(windows...)).Systems()[0] }
	busyAfter := func(pause, tps float64) float64 {
		return system(window(0, 100, 1), window(10, 100, 1), window(10+pause, tps, 1), window(20+pause, 100, 1)).Work()[2].Length()
	}
	check("a gap in which the engine was idle", 31, 32, func(x float64) bool { return busyAfter(x, 100) == 10 })
	check("a rate that is a mean over the pause", 25, 24, func(x float64) bool { return busyAfter(100, x) == x })
	check("a first rate that is a mean over a pause", 2, 1.9, func(x float64) bool { return len(system(window(0, x, 1), window(10, 100, 1)).Work()) == 1 })
	check("an overlap that a coarse clock explains", 2, 1.9, func(x float64) bool {
		second := repeat(1, "format=vllm kind=interval time_s=20 output_throughput=100 window_s=%v", 10+x)
		return system(window(10, 100, 1), second).Work()[0].To < 10
	})
	isSteady := func(before, after float64) bool {
		return system(window(0, 100, before), window(10, 100, after)).SteadyWindows().Len() == 1
	}
	check("a rise in a steady load", 126, 125, func(x float64) bool { return isSteady(100, x) })
	check("a fall in a steady load", 126, 125, func(x float64) bool { return isSteady(x, 100) })
	check("a lull within a busy period", 5.1, 5, func(x float64) bool {
		return len(dataset.BusyPeriods([]dataset.Work{{Period: dataset.Period{To: 10}}, {Period: dataset.Period{From: 10 + x, To: 20}}}, 5)) == 1
	})
	if got := system(window(50, 100, 1)).Work()[0]; got.Length() != 10 || got.Output != 1000 {
		t.Errorf("a log's only window is %+v", got)
	}
}

func TestThresholdsOfSensors(t *testing.T) {
	check := logtest.Boundaries(t)
	check("a period of at most a day", 86401, 86400, func(x float64) bool { return dataset.ParsePeriod(fmt.Sprint(x, "s")) == x })
	check("a gap between readings that is no hole", 10.1, 10, func(x float64) bool {
		d := dataset.Of(rowsOf(repeat(5, "kind=sample time_s=# power_w=100"), repeat(1, "kind=sample time_s=%v power_w=100", 5+x)))
		joules, _ := d.PowerOf(d.All).Energy(dataset.Always)
		return joules > 400
	})
	check("seconds in 100 that two models share", 5.1, 4.9, func(x float64) bool {
		runs := file{"runs.log", []string{
			"ts=2026-03-09T10:00:50 model=small output_tokens=900 total_s=50",
			fmt.Sprint("ts=2026-03-09T10:01:40 model=big output_tokens=100 total_s=", 50+x),
		}}
		return len(pairs(load(t, view.View{}, runs, sensorFile("x.csv", from(morning), 100, steady(100), 1)))) == 2
	})
}

func TestThresholdsOfATimeZone(t *testing.T) {
	check := logtest.Boundaries(t)
	isPaired := func(hoursApart, sensorS float64) bool {
		sensor := sensorFile("x.csv", from(morning.Add(time.Duration(hoursApart*float64(time.Hour)))), int(sensorS), steady(100), 1)
		return len(load(t, view.View{}, engineFile("a.log", from(morning), 1000, steady(100)), sensor).Meters()) == 1
	}
	check("hours between zones", 14.5, 14, func(x float64) bool { return isPaired(x, 1000) })
	check("seconds of 1,000 that coincide", 795, 800, func(x float64) bool { return isPaired(4, x) })

	// The engine works from 3,600 to 5,400 s, and the sensor has a burst of 100 W an hour later.
	burst := func(s, start, length int) float64 { return map[bool]float64{true: 100}[s > start && s <= start+length] }
	ripple := func(s int, watts float64) float64 { return watts * float64(s/150%2*2-1) }
	isMoved := func(sensorS float64, otherWatts rate) bool {
		engine := engineFile("a.log", from(morning), 5400, func(s int) float64 { return burst(s, 3600, 1800) })
		sensor := sensorFile("x.csv", from(morning), int(sensorS), func(s int) float64 { return 200 + burst(s, 7200, 1800) + otherWatts(s) }, 1)
		return load(t, view.View{}, engine, sensor).Meters()[0].Zone == -3600
	}
	check("a ripple that leaves a correlation of 0.5", 87, 81, func(x float64) bool {
		return isMoved(10800, func(s int) float64 { return ripple(s, x) })
	})
	check("a ripple that makes the fit in one zone 0.2 worse", 34, 38, func(x float64) bool {
		return isMoved(10800, func(s int) float64 { return burst(s, 3600, 1800) + burst(s, 3000, 3000)/100*ripple(s, x) })
	})
	check("readings that cover 95% of the work", 8905, 8915, func(x float64) bool { return isMoved(x, steady(0)) })
}

func TestThresholdsOfLabelsAndPanels(t *testing.T) {
	check := logtest.Boundaries(t)
	check("letters that stand without their field", 1, 2, func(x float64) bool { return dataset.Label("eng", record.Str("vz"[:int(x)])) == "vz"[:int(x)] })
	check("letters that a label holds", 49, 48, func(x float64) bool { return !strings.Contains(dataset.Clip(strings.Repeat("w", int(x))), "…") })
	for n, want := range map[int]doc.Size{1: doc.Full, 2: doc.Half, 3: doc.Third, 4: doc.Half, 5: doc.Third} {
		charts := slices.Repeat([]doc.Chart{{Size: doc.Full}}, n)
		if dataset.ArrangePanels(charts); charts[0].Size != want {
			t.Errorf("each of %d panels has the size %v", n, charts[0].Size)
		}
	}
}

package dataset_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/view"
)

// A rate gives the tok/s at some seconds after the start.
type rate func(seconds int) float64

func steady(tps float64) rate { return func(int) float64 { return tps } }

// printedAt returns the clock at some seconds after the start.
type printedAt func(seconds int) time.Time

func from(start time.Time) printedAt {
	return func(seconds int) time.Time { return start.Add(time.Duration(seconds) * time.Second) }
}

func engineFile(name string, clock printedAt, seconds int, tps rate) file {
	f := file{name: name}
	for s := 10; s <= seconds; s += 10 {
		f.lines = append(f.lines, windowLine(clock(s), tps(s), int(min(tps(s), 1))))
	}
	return f
}

// sensorFile reads some joules for each token, or 30 W when there are none.
func sensorFile(name string, clock printedAt, seconds int, tps rate, joules float64) file {
	f := file{name, []string{"timestamp, index, power.draw [W]"}}
	for s := 0; s <= seconds; s += 5 {
		f.lines = append(f.lines, fmt.Sprintf("%s, 0, %.2f W", clock(s).Format("2006/01/02 15:04:05.000"), max(joules*tps(s), 30)))
	}
	return f
}

func pairs(d *dataset.Dataset) []string {
	var all []string
	for _, m := range d.Meters() {
		for _, u := range m.Uses() {
			all = append(all, fmt.Sprint(m.Sensor.Name, " ", m.Of[0].Name, u.Model, " ", math.Round(10*u.Joules/u.Output)/10))
		}
	}
	return all
}

func TestSensorsArePairedByClock(t *testing.T) {
	early, late := from(morning), from(morning.Add(10*time.Minute))
	burst := func(s int) float64 { return map[bool]float64{true: 200}[s > 3600 && s <= 5400] }
	night := time.Date(2026, 11, 1, 1, 30, 0, 0, time.UTC)
	clocksBack := func(s int) time.Time { return from(night)(s - 3600*min(s/1800, 1)) }
	runs := file{name: "runs.log"}
	for i := range 6 {
		runs.lines = append(runs.lines, fmt.Sprintf("ts=%s model=%s output_tokens=%d total_s=10", early(20*i+20).Format("2006-01-02T15:04:05"), []string{"small", "big"}[i%2], 1000-i%2*900))
	}
	for name, c := range map[string]struct {
		files []file
		want  []string
	}{
		"each its own": {[]file{
			engineFile("a.log", early, 100, steady(50)), engineFile("b.log", late, 100, steady(100)),
			sensorFile("x.csv", late, 100, steady(100), 2), sensorFile("y.csv", early, 100, steady(50), 6),
		}, []string{"x.csv b.log 2", "y.csv a.log 6"}},
		"one sensor for two runs": {[]file{
			engineFile("a.log", early, 100, steady(50)), engineFile("b.log", late, 100, steady(100)), sensorFile("x.csv", early, 800, steady(100), 3),
		}, []string{"x.csv a.log 6", "x.csv b.log 3"}},
		"another day": {[]file{
			engineFile("a.log", early, 100, steady(50)), sensorFile("x.csv", from(morning.AddDate(0, 0, 3)), 100, steady(50), 6),
		}, nil},
		"a quarter covered": {[]file{
			engineFile("a.log", early, 100, steady(50)), sensorFile("x.csv", from(early(75)), 100, steady(50), 6),
		}, []string{"x.csv a.log 6"}},
		"less covered": {[]file{
			engineFile("a.log", early, 100, steady(50)), sensorFile("x.csv", from(early(76)), 100, steady(50), 6),
		}, nil},
		"an hour apart, yet overlapping": {[]file{
			engineFile("a.log", early, 10800, burst), sensorFile("x.csv", from(morning.Add(time.Hour)), 10800, burst, 1.5),
		}, []string{"x.csv a.log 1.5"}},
		"four hours apart, and busy throughout": {[]file{
			engineFile("a.log", early, 3600, steady(200)),
			sensorFile("x.csv", from(morning.Add(-4*time.Hour)), 3600, func(s int) float64 { return float64(200 + s/1800*200) }, 1),
		}, []string{"x.csv a.log 1.5"}},
		"an hour that repeats": {[]file{
			engineFile("a.log", clocksBack, 3600, steady(200)),
			sensorFile("x.csv", clocksBack, 3600, func(s int) float64 { return float64(200 + s/1800*200) }, 1),
		}, []string{"x.csv a.log 1.5"}},
		"replicas with one sensor": {[]file{
			engineFile("a.log", early, 100, steady(50)), engineFile("b.log", early, 100, steady(150)), sensorFile("x.csv", early, 100, steady(200), 2),
		}, []string{"x.csv a.log 2"}},
		"replicas with a sensor each": {[]file{
			engineFile("a.log", early, 100, steady(50)), engineFile("b.log", early, 100, steady(150)),
			sensorFile("b-gpu.csv", early, 100, steady(150), 2), sensorFile("a-gpu.csv", early, 100, steady(50), 7),
		}, []string{"b-gpu.csv b.log 2", "a-gpu.csv a.log 7"}},
		"replicas whose sensors are not named": {[]file{
			engineFile("a.log", early, 100, steady(50)), engineFile("b.log", early, 100, steady(150)),
			sensorFile("x.csv", early, 100, steady(150), 2), sensorFile("y.csv", early, 100, steady(50), 7),
		}, nil},
		"two models in turn": {[]file{runs, sensorFile("x.csv", early, 200, steady(100), 1)}, []string{"x.csv runs.logsmall 1", "x.csv runs.logbig 10"}},
	} {
		d := load(t, view.View{}, c.files...)
		if got := pairs(d); !slices.Equal(got, c.want) || (got == nil) != (len(d.UnpairedSensors()) > 0) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestASensorWithNoClockNeedsItsPeriod(t *testing.T) {
	dmon := file{"dmon.log", []string{"# gpu   pwr gtemp mtemp    sm   mem", "# Idx     W     C     C     %     %"}}
	dmon.lines = append(dmon.lines, slices.Repeat([]string{"    0   300    60     -    99    50"}, 21)...)
	files := []file{engineFile("a.log", from(morning), 100, steady(50)), dmon}
	if d := load(t, view.View{}, files...); len(d.Meters()) > 0 || d.UnpairedSensors()[0].Why != dataset.NoPeriod {
		t.Errorf("with no period: %q", pairs(d))
	}
	var v view.View
	v.Set(dataset.PeriodInput, "5")
	if got := pairs(load(t, v, files...)); !slices.Equal(got, []string{"dmon.log a.log 6"}) {
		t.Errorf("with a period: %q", got)
	}
}

package findings

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// minSensorChange is the share by which a reading must move to explain a slowdown.
	minSensorChange  = 0.1
	minSensorSamples = 2
	// Throttling explains a slowdown if its share of the samples grew over throttleRise times.
	throttleRise = 2
)

// explainBySensors adds what a sensor read during a slowdown, against the time before it. It replaces the advice, which can
// only list the usual causes. The three records are the first fast one, the first slow one and the last slow one.
func (s *source) explainBySensors(f *report, firstFast, firstSlow, lastSlow record.Row) {
	start, timed := s.dataset.Start(firstFast)
	onset, _ := s.dataset.Start(firstSlow)
	fast, slow := dataset.Period{From: start, To: onset}, dataset.Period{From: onset, To: s.time(lastSlow)}
	for _, m := range s.Meters() {
		before, during := m.Samples(fast), m.Samples(slow)
		if !timed || before.Len() < minSensorSamples || during.Len() < minSensorSamples {
			continue
		}
		seen, advice := readingsOfSlowdown(before, during)
		if len(seen) == 0 {
			f.say("Meanwhile %s shows no throttling, and no change of clock, memory or power.", m.Sensor.Name)
			f.advise(tips("The sensor shows no cause in the GPU. Look at the CPU, the disk and other programs at that time.")...)
			return
		}
		f.say("Meanwhile, by %s, %s.", m.Sensor.Name, human.List(seen))
		f.advise(tips(advice)...)
		return
	}
}

// readingsOfSlowdown words what changed on any device, the most telling first, with the advice for that one.
func readingsOfSlowdown(before, during record.Rows) (seen []string, advice string) {
	add := func(observation, tip string) {
		seen = append(seen, observation)
		if advice == "" {
			advice = tip
		}
	}
	const cooling = "Improve the cooling, or check the power limit: `nvidia-smi -q -d PERFORMANCE` names what holds the clock down."
	throttled := during.Having(record.Throttle)
	if throttled.Len() > 0 && throttled.Len()*before.Len() > throttleRise*before.Having(record.Throttle).Len()*during.Len() {
		add(fmt.Sprintf("the GPU was throttled by a %s limit", throttled.At(0).Text(record.Throttle)), cooling)
	}
	changed := func(field record.Field, rises bool) (words string, ok bool) {
		from, to, ok := largestChange(before, during, field, rises)
		return "from " + human.Bare(field.Unit(), from) + " to " + human.In(field.Unit(), to), ok
	}
	if words, ok := changed(record.MemoryBytes, true); ok {
		add("its memory in use rose "+words, "The GPU's memory filled. Close other programs that use it, or use a smaller context or model.")
	}
	if words, ok := changed(record.ClockMHz, false); ok {
		add("its clock fell "+words, cooling)
	}
	if words, ok := changed(record.TempC, true); ok && len(seen) > 0 {
		add("its temperature rose "+words, cooling)
	}
	if words, ok := changed(record.PowerW, true); ok {
		add("its power rose "+words, "More power for less speed means that something else used the GPU. Look for another process on it.")
	} else if words, ok := changed(record.PowerW, false); ok {
		add("its power fell "+words, "The GPU was waiting. Look at the CPU and at system memory, into which a full GPU spills.")
	}
	return seen, advice
}

// largestChange returns the medians of the device whose reading moved furthest in one direction, if by minSensorChange.
func largestChange(before, during record.Rows, field record.Field, rises bool) (from, to float64, ok bool) {
	// Between requests an idle GPU lowers its clock and its power.
	underLoad := func(samples record.Rows) []record.Group {
		const someLoad = 0.1
		return samples.Having(field).Where(func(r record.Row) bool { return r.Or(record.GPUUtil, 1) >= someLoad }).GroupBy(record.Series.Name())
	}
	largest, later := minSensorChange, underLoad(during)
	for _, device := range underLoad(before) {
		i := slices.IndexFunc(later, func(g record.Group) bool { return g.Key[0] == device.Key[0] })
		if i < 0 {
			continue
		}
		a, b := stats.Median(device.Rows.Nums(field)), stats.Median(later[i].Rows.Nums(field))
		change := b/a - 1
		if !rises {
			change = -change
		}
		if a > 0 && change >= largest {
			from, to, largest, ok = a, b, change, true
		}
	}
	return from, to, ok
}

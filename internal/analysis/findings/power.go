package findings

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	minMeterSamples = 30
	minMeterChanges = 3

	fullLoad          = 0.9  // GPU utilisation
	loweredClockShare = 0.9  // of the highest clock
	nearPeakPower     = 0.95 // of the highest power
	hotCelsius        = 83
	minThrottled      = 3   // samples
	minThrottledShare = 0.1 // of those at full load
)

func init() {
	register(rule{
		id: doc.IDEnergy, section: measurementRules, check: energy,
		advice: tips("Compare only figures from the same kind of meter. Longer runs, back to back, lower the share of idle time."),
		manual: manual{
			sentence: "Joules per token while the engine was busy, prefill and other programs included.",
			example:  "server.log used 2.00 J per output token (gpu.csv).",
			values:   []doc.ValueName{doc.ValueJoulesPerToken, doc.ValuePhaseShare},
		},
	}, rule{
		id: doc.IDCoarseMeter, section: measurementRules, check: coarseMeter,
		advice: tips("Treat the figures as rough. Measure for a minute or more, or sample faster."),
		manual: manual{
			sentence: fmt.Sprintf("A meter has under %v samples, or changed under %v times.", minMeterSamples, minMeterChanges),
			example:  "The energy figures rest on few readings.",
		},
	}, rule{
		id: doc.IDThrottling, section: setupRules, check: throttling, label: "Throttled", mark: "throttling",
		advice: tips("At a power cap this is by design, and `nvidia-smi -q -d PERFORMANCE` names the reason. If the chip is hot, improve its cooling."),
		manual: manual{
			sentence: "The GPU's clock was held down. A power cap is a note, and heat a warning.",
			example:  "The GPU clock fell 12% under full load.",
			thresholds: []string{
				fmt.Sprintf("The sensor says so. Or, at %v load, the clock is down to %v, at %v of peak power or %v °C, in %v samples and %v of the busy ones.",
					human.WholePercent(fullLoad), human.WholePercent(loweredClockShare), human.WholePercent(nearPeakPower), hotCelsius, minThrottled, human.WholePercent(minThrottledShare)),
			},
			blindSpots: "A clock that was always low goes unseen.",
		},
	})
}

// meterTotals returns the totals of each instrument, without their breakdowns.
func (s *source) meterTotals() record.Rows {
	return s.Summaries.Having(record.EnergyJ).Where(func(r record.Row) bool { return !r.Has(record.PartOf) })
}

func energy(s *source) []doc.Finding { return append(s.energyBySensors(), s.energyByTotals()...) }

// energyBySensors reports each pair of a sensor and this system. Replicas that share a sensor have one figure, at the first of them.
func (s *source) energyBySensors() []doc.Finding {
	var all []doc.Finding
	for _, m := range s.Meters() {
		if m.Of[0] != s.System {
			continue
		}
		for _, u := range m.Uses() {
			f := s.report(doc.IDEnergy, doc.Note, u.Work[0].At)
			if u.Model == "" {
				f.endAt(u.Work[len(u.Work)-1].At)
			}
			f.Values[doc.ValueJoulesPerToken] = u.Joules / u.Output
			f.title("%s used %s J per output token (%s)", cmp.Or(u.Model, meteredName(m)), human.Number(u.Joules/u.Output), m.Sensor.Name)
			f.say("That is %s J for %s, at %s W over %s of work. It includes prefill, and leaves out idle time.",
				human.Number(u.Joules), human.Plural(math.Round(u.Output), "token"), human.Number(u.Joules/u.Seconds), human.Seconds(u.Seconds))
			if m.Basis == dataset.ByFit {
				f.say("The logs share no clock, so how they line up is a guess.")
			}
			all = append(all, f.Finding)
		}
	}
	return all
}

func meteredName(m *dataset.Meter) string {
	if len(m.Of) > 1 {
		return human.Plural(len(m.Of), "instance") + " together"
	}
	return m.Of[0].Name
}

// energyByTotals serves reports that give a meter's own totals.
func (s *source) energyByTotals() []doc.Finding {
	meterTotals := s.meterTotals()
	if meterTotals.Len() == 0 {
		return s.energyOfRuns()
	}
	runs := map[string]record.Rows{}
	for _, g := range s.Completed.GroupBy(record.Section.Name()) {
		runs[g.Key[0].String()] = g.Rows
	}
	// Two totals from one meter in one section cannot both cover all its runs.
	const most = 24
	var all []doc.Finding
	for _, g := range meterTotals.GroupBy(record.Section.Name(), record.Meter.Name()) {
		if g.Rows.Len() == 1 && len(all) < most {
			meter := g.Rows.At(0)
			all = append(all, s.reportEnergy(meter, meter.Or(record.EnergyJ, 0), meter.Or(record.WindowS, 0), runs[g.Key[0].String()])...)
		}
	}
	return all
}

// energyOfRuns serves harnesses that meter each run. Over several settings one figure would mean nothing.
func (s *source) energyOfRuns() []doc.Finding {
	runs := s.Completed.Having(record.EnergyJ)
	if runs.Len() == 0 || len(s.series) != 1 {
		return nil
	}
	return s.reportEnergy(runs.At(0), runs.Sum(record.EnergyJ), 0, runs)
}

func (s *source) reportEnergy(meter record.Row, joules, windowS float64, runs record.Rows) []doc.Finding {
	phase, noun, tokens, seconds := "Decode", "output token", runs.Sum(record.OutputTokens), runs.Sum(record.DecodeS)
	if metersPrefill(meter, runs) {
		phase, noun, tokens, seconds = "Prefill", "prompt token", runs.Sum(record.PromptTokens), runs.Sum(record.PrefillS)
	}
	if tokens <= 0 || joules <= 0 {
		return nil
	}
	f := s.report(doc.IDEnergy, doc.Note, meter)
	f.Values[doc.ValueJoulesPerToken] = joules / tokens
	f.title("%s used %s J per %s", phase, human.Number(joules/tokens), noun)
	if name := meter.Text(record.Meter); name != "" {
		f.Title += " (" + name + ")"
	}
	f.say("That is %s J for %s in %s.", human.Number(joules), human.Plural(tokens, noun), human.Plural(runs.Len(), "run"))
	switch {
	case windowS == 0 || seconds == 0:
		f.say("It includes whatever else ran while the meter did.")
	case seconds < windowS:
		f.Values[doc.ValuePhaseShare] = seconds / windowS
		f.say("%s was %s of the meter's %s; the figure includes the rest.", phase, human.Seconds(seconds), human.Seconds(windowS))
	default:
		f.say("The meter covers %s, and %s took %s.", human.Seconds(windowS), strings.ToLower(phase), human.Seconds(seconds))
	}
	return f.done()
}

// metersPrefill goes by the phase that the meter names, else by the one that took longer.
func metersPrefill(meter record.Row, runs record.Rows) bool {
	named := strings.ToLower(cmp.Or(meter.Text(record.Phase), meter.Text(record.Section)))
	if prefill := strings.Contains(named, record.Prefill); prefill != strings.Contains(named, record.Decode) {
		return prefill
	}
	return runs.Sum(record.PrefillS) > runs.Sum(record.DecodeS) && runs.Any(record.DecodeS) ||
		runs.Sum(record.OutputTokens) <= float64(runs.Len())
}

func coarseMeter(s *source) []doc.Finding {
	stuck := func(r record.Row) bool { return r.Or(record.MeterChanges, minMeterChanges) < minMeterChanges }
	sparse := func(r record.Row) bool { return r.Or(record.MeterSamples, minMeterSamples) < minMeterSamples }
	coarse := s.meterTotals().Where(func(r record.Row) bool { return sparse(r) || stuck(r) })
	if coarse.Len() == 0 {
		return nil
	}
	f := s.reportAll(doc.IDCoarseMeter, doc.Warning, coarse)
	f.title("The energy figures rest on few readings")
	if samples := coarse.Where(sparse).Nums(record.MeterSamples); len(samples) > 0 {
		least, most := slices.Min(samples), slices.Max(samples)
		f.say("%s added up from only %s samples.", human.Were(len(samples), "total"), between(least, most, human.Count))
	}
	if still := coarse.Where(stuck); still.Len() > 0 {
		r := still.At(0)
		moved := "never changed"
		if n := int(r.Or(record.MeterChanges, 0)); n > 0 {
			moved = "changed only " + times(n)
		}
		f.At.Line = r.Line()
		f.say("The %s reading %s during its window.", cmp.Or(r.Text(record.Meter), "meter's"), moved)
	}
	return f.done()
}

// between writes a range, or one figure where its ends look the same.
func between(low, high float64, write func(float64) string) string {
	if a, b := write(low), write(high); a != b {
		return a + " to " + b
	}
	return write(low)
}

func throttling(s *source) []doc.Finding {
	if flagged := s.Samples.Having(record.Throttle); flagged.Len() > 0 {
		return s.flaggedThrottling(flagged)
	}
	if !s.Rows.MayHave(record.GPUUtil) {
		return nil
	}
	var all []doc.Finding
	for _, g := range s.Samples.Having(record.ClockMHz).GroupBy(record.Series.Name()) {
		all = append(all, s.loweredClock(g.Rows)...)
	}
	return all
}

func (s *source) flaggedThrottling(flagged record.Rows) []doc.Finding {
	// A GPU at its power cap works as designed; heat and hardware brakes are faults.
	f := s.reportAll(doc.IDThrottling, doc.Note, flagged)
	var reasons []string
	for _, g := range flagged.GroupBy(record.Throttle.Name()) {
		reasons = append(reasons, g.Key[0].String())
		if g.Key[0].String() != "power" {
			f.Severity = doc.Warning
		}
	}
	f.title("The clock was held down by a %s limit", human.List(reasons))
	f.say("The sensor says so in %s of %s.", human.Count(flagged.Len()), human.Plural(s.Samples.Len(), "sample"))
	f.sayHeat(flagged)
	return f.done()
}

// loweredClock finds a clock that is lower at full load than it has been, while the power
// stays at its highest or the chip is hot.
func (s *source) loweredClock(samples record.Rows) []doc.Finding {
	_, top := largest(samples, record.ClockMHz)
	_, peakW := largest(samples, record.PowerW)
	loaded := samples.Where(func(r record.Row) bool { return r.Or(record.GPUUtil, 0) >= fullLoad })
	slow := loaded.Where(func(r record.Row) bool {
		capped := peakW > 0 && r.Or(record.PowerW, 0) >= nearPeakPower*peakW
		return r.Or(record.ClockMHz, 0) <= loweredClockShare*top && (capped || r.Or(record.TempC, 0) >= hotCelsius)
	})
	if slow.Len() < max(minThrottled, int(minThrottledShare*float64(loaded.Len()))) {
		return nil
	}
	f := s.reportAll(doc.IDThrottling, doc.Note, slow)
	if _, hottest := largest(slow, record.TempC); hottest >= hotCelsius {
		f.Severity = doc.Warning
	}
	clock := stats.Median(slow.Nums(record.ClockMHz))
	f.title("The GPU clock fell %s under full load", human.WholePercent(1-clock/top))
	f.say("From %s to %s MHz, in %s of %s.", human.Count(top), human.Count(clock), human.Count(slow.Len()), human.Plural(loaded.Len(), "busy sample"))
	f.sayHeat(slow)
	return f.done()
}

func (f *report) sayHeat(samples record.Rows) {
	if watts := samples.Nums(record.PowerW); len(watts) > 0 {
		f.say("Power was about %s W.", human.Count(stats.Median(watts)))
	}
	if _, hottest := largest(samples, record.TempC); hottest > 0 {
		f.say("The temperature reached %s °C.", human.Count(hottest))
	}
}

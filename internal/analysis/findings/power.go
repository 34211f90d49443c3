package findings

import (
	"cmp"
	"slices"
	"strings"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// meters returns the totals of each instrument, without their breakdowns.
func (s *source) meters() record.Rows {
	return s.summaries.Having(record.EnergyJ).Where(func(r record.Row) bool { return !r.Has(record.PartOf) })
}

func energy(s *source) []doc.Finding {
	meters := s.meters()
	if meters.Len() == 0 {
		return s.energyOfRuns()
	}
	runs := map[string]record.Rows{}
	for _, g := range s.completed.GroupBy(record.Section.Name()) {
		runs[g.Key[0].String()] = g.Rows
	}
	// Two totals from one meter in one section cannot both cover all its runs.
	const most = 24
	var all []doc.Finding
	for _, g := range meters.GroupBy(record.Section.Name(), record.Meter.Name()) {
		if g.Rows.Len() == 1 && len(all) < most {
			meter := g.Rows.At(0)
			all = append(all, s.reportEnergy(meter, meter.Or(record.EnergyJ, 0), meter.Or(record.WindowS, 0), runs[g.Key[0].String()])...)
		}
	}
	return all
}

// energyOfRuns serves harnesses that meter each run. Over several settings one figure would mean nothing.
func (s *source) energyOfRuns() []doc.Finding {
	runs := s.completed.Having(record.EnergyJ)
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
	f := s.report("energy", doc.Note, meter)
	f.Values["joules_per_token"] = joules / tokens
	f.title("%s used %s J per %s", phase, human.Number(joules/tokens), noun)
	if name := meter.Text(record.Meter); name != "" {
		f.Title += " (" + name + ")"
	}
	f.say("That is %s J for %s in %s.", human.Number(joules), human.Plural(tokens, noun), human.Plural(runs.Len(), "run"))
	switch {
	case windowS == 0 || seconds == 0:
		f.say("It includes whatever else ran while the meter did.")
	case seconds < windowS:
		f.Values["phase_share"] = seconds / windowS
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
	const enoughSamples, enoughChanges = 30, 3
	stuck := func(r record.Row) bool { return r.Or(record.MeterChanges, enoughChanges) < enoughChanges }
	sparse := func(r record.Row) bool { return r.Or(record.MeterSamples, enoughSamples) < enoughSamples }
	coarse := s.meters().Where(func(r record.Row) bool { return sparse(r) || stuck(r) })
	if coarse.Len() == 0 {
		return nil
	}
	f := s.counted("coarse-meter", doc.Warning, coarse)
	f.title("The energy figures rest on few readings")
	if samples := coarse.Where(sparse).Nums(record.MeterSamples); len(samples) > 0 {
		least, most := slices.Min(samples), slices.Max(samples)
		f.say("%s added up from only %s samples.", were(len(samples), "total"), between(least, most, human.Count))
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
	if flagged := s.samples.Having(record.Throttle); flagged.Len() > 0 {
		return s.flaggedThrottling(flagged)
	}
	if !s.rows.MayHave(record.GPUUtil) {
		return nil
	}
	var all []doc.Finding
	for _, g := range s.samples.Having(record.ClockMHz).GroupBy(record.Series.Name()) {
		all = append(all, s.loweredClock(g.Rows)...)
	}
	return all
}

func (s *source) flaggedThrottling(flagged record.Rows) []doc.Finding {
	// A GPU at its power cap works as designed; heat and hardware brakes are faults.
	f := s.counted("throttling", doc.Note, flagged)
	var reasons []string
	for _, g := range flagged.GroupBy(record.Throttle.Name()) {
		reasons = append(reasons, g.Key[0].String())
		if g.Key[0].String() != "power" {
			f.Severity = doc.Warning
		}
	}
	f.EndLine = last(flagged).Line()
	f.title("The clock was held down by a %s limit", human.List(reasons))
	f.say("The sensor says so in %s of %s.", human.Count(flagged.Len()), human.Plural(s.samples.Len(), "sample"))
	f.sayHeat(flagged)
	return f.done()
}

// loweredClock finds a clock that is lower at full load than it has been, while the power
// stays at its highest or the chip is hot.
func (s *source) loweredClock(samples record.Rows) []doc.Finding {
	const busy, lowered, nearCap, hotC, fewest = 0.9, 0.9, 0.95, 83, 3
	_, top := largest(samples, record.ClockMHz)
	_, peakW := largest(samples, record.PowerW)
	loaded := samples.Where(func(r record.Row) bool { return r.Or(record.GPUUtil, 0) >= busy })
	slow := loaded.Where(func(r record.Row) bool {
		capped := peakW > 0 && r.Or(record.PowerW, 0) >= nearCap*peakW
		return r.Or(record.ClockMHz, 0) <= lowered*top && (capped || r.Or(record.TempC, 0) >= hotC)
	})
	if slow.Len() < max(fewest, loaded.Len()/10) {
		return nil
	}
	f := s.counted("throttling", doc.Note, slow)
	if _, hottest := largest(slow, record.TempC); hottest >= hotC {
		f.Severity = doc.Warning
	}
	clock := stats.Median(slow.Nums(record.ClockMHz))
	f.EndLine = last(slow).Line()
	f.title("The GPU clock fell %s under full load", wholePercent(1-clock/top))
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

package findings

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/findings/shift"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/record"
)

// It takes FewestSpeeds speeds, or FewestWindows of a server's windows, to show a slowdown.
const (
	FewestSpeeds  = shift.MinPoints + lastPoints
	FewestWindows = 2 * sharedDropRequests
)

// CanShowSlowdown reports whether a system has enough speeds for the rules to find one.
func CanShowSlowdown(s *dataset.System) bool {
	isLong := func(t trace.Trace) bool { return t.Decode.Len() >= FewestSpeeds }
	return s.Completed.Having(record.DecodeTPS).Len() >= FewestSpeeds || s.Intervals.Len() >= FewestWindows || slices.ContainsFunc(s.Traces(), isLong)
}

// slowdowns are the ways in which a system's speed went down over time. Each change is in one list only.
type slowdowns struct {
	drops  []*drop
	drifts []drift
	cycles []cycle
}

func (s *source) findSlowdowns() slowdowns {
	var found slowdowns
	var ff fallFinder
	fellIn := map[record.Row]*drop{}
	traces := s.Traces()
	for i := range traces {
		drops := slices.DeleteFunc(ff.within(&traces[i]), s.isDueToDrafts)
		if c, ok := s.cycleWithin(traces[i], drops); ok {
			found.cycles = append(found.cycles, c)
			continue
		}
		for _, d := range drops {
			fellIn[d.trace.Request] = d
		}
		found.drops = append(found.drops, drops...)
	}
	for _, sr := range s.seriesOverTime() {
		// In traffic, the swings of depth can hide a fall until they are taken out.
		if !s.isTraffic() && len(fellIn) == 0 && ff.isLevel(sr.decode.tps) && ff.isLevel(thinned(sr.prefill.tps)) {
			continue
		}
		for _, h := range s.histories(sr) {
			s.judge(h, &ff, fellIn, &found)
		}
	}
	return found
}

// thinned keeps enough of a long series to show a lasting change.
func thinned(speeds []float64) []float64 {
	const most = 500
	var kept []float64
	for i := 0; i < len(speeds); i += 1 + len(speeds)/most {
		kept = append(kept, speeds[i])
	}
	return kept
}

// seriesOverTime is s.series, but one for a chat in a terminal, whose prompts' sizes and numbered headings are no settings.
func (s *source) seriesOverTime() []series {
	isNoSize := func(setting dataset.Setting) bool {
		numbersTheTurns := setting.Is(record.Heading.Name()) && dataset.IsCounter(s.Completed.At(0).Text(record.Heading))
		return !setting.IsSize() && !numbersTheTurns
	}
	if len(s.series) < 2 || s.Completed.At(0).Traits().Class != record.ClientApp || slices.ContainsFunc(s.Requests().Design().Settings, isNoSize) {
		return s.series
	}
	return []series{{runs: s.Completed, decode: speedsOf(s.Completed, decodePhase)}}
}

// judge adds what a history shows: a cycle, else a drift, else its drops.
func (s *source) judge(h *history, ff *fallFinder, fellIn map[record.Row]*drop, found *slowdowns) {
	if c, ok := s.cycleOf(h); ok {
		found.cycles = append(found.cycles, c)
		found.drops = slices.DeleteFunc(found.drops, func(d *drop) bool {
			return d.trace != nil && h.phase == decodePhase && s.SetupOf(d.first) == s.SetupOf(c.first)
		})
		return
	}
	if d, ok := h.drift(); ok {
		found.drifts = append(found.drifts, d)
		return
	}
	found.drops = append(found.drops, s.dropsAcross(h, ff, fellIn)...)
}

// histories splits a series by setup and phase.
func (s *source) histories(sr series) []*history {
	var all []*history
	for _, runs := range s.bySameSetup(sr.runs) {
		for _, phase := range []phase{decodePhase, prefillPhase} {
			timed := s.timed(runs, phase)
			if timed.Len() >= FewestSpeeds && oneEngine(timed) && (phase == decodePhase || s.isTraffic() || sr.repeats) {
				all = append(all, newHistory(timed, phase, sr.label, s.isTraffic()))
			}
		}
	}
	return all
}

// timed returns the requests whose speed in a phase means something. Those that shared the server count
// only where there are enough to learn what sharing costs.
func (s *source) timed(runs record.Rows, phase phase) record.Rows {
	fewest := float64(dataset.FewestTokens)
	if phase == prefillPhase {
		fewest = dataset.ShortestPrompt
	}
	runs = runs.Having(phase.speed).Where(func(r record.Row) bool {
		return r.Or(phase.speed, 0) > 0 && r.Or(phase.tokens, fewest) >= fewest
	})
	if s.isTraffic() && runs.Len() >= fewestModelled {
		return runs
	}
	return runs.Where(dataset.Alone)
}

// oneEngine reports whether the runs are known to come from one model. Blocks pasted one after
// another, with no name, id or clock, may each be from a different one; the rows of a table are not.
func oneEngine(runs record.Rows) bool {
	const rowLines = 3
	r := runs.At(0)
	isNamed := r.Setup() != nil || slices.ContainsFunc([]record.Field{record.Model, record.RequestID, record.TimeS, record.Section}, r.Has)
	return isNamed || last(runs).Line()-r.Line() < rowLines*runs.Len()
}

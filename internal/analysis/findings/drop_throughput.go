package findings

import (
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// leastWindowFall is the least fall in a server's throughput that counts. Its windows do not tell the requests' depth, so it is large.
const leastWindowFall = 1.6

// throughputPhase is the decoding of all of a server's streams together.
var throughputPhase = phase{title: "Throughput", speed: record.OutputThroughput, drop: doc.IDDecodeDrop}

// windowDrops finds a lasting fall of throughput in a server that prints windows, and no request's speed.
func (s *source) windowDrops() []doc.Finding {
	if s.Completed.Any(record.DecodeTPS) {
		return nil
	}
	var all []doc.Finding
	for _, windows := range s.bySameSetup(s.Intervals.Having(record.Running).Having(record.OutputThroughput)) {
		for _, g := range windows.GroupBy(record.Series.Name()) {
			h := windowHistory(g.Rows)
			for _, f := range h.longFall(h.steps, h.level) {
				if f.ratio() >= leastWindowFall {
					all = append(all, s.reportWindowDrop(f, h.steps).Finding)
				}
			}
		}
	}
	return all
}

// windowHistory keeps the windows that worked throughout: the count of requests is only a snapshot at a window's end.
func windowHistory(windows record.Rows) *history {
	const steadyRatio = 1.5
	var steady []int32
	for i := 1; i < windows.Len(); i++ {
		before, running := windows.At(i-1).Or(record.Running, 0), windows.At(i).Or(record.Running, 0)
		if windows.At(i).Or(record.OutputThroughput, 0) > 0 && running > 0 && max(before/running, running/before) <= steadyRatio {
			steady = append(steady, int32(i))
		}
	}
	h := &history{phase: throughputPhase, runs: windows.Pick(steady), modelled: len(steady) >= fewestModelled}
	for r := range h.runs.All() {
		h.steps = append(h.steps, trace.Step{At: r, Tokens: r.Or(record.OutputThroughput, 0), Seconds: 1})
	}
	h.levelOut()
	return h
}

// isLikeWindow returns a test for windows with the load of the given ones, and no fuller cache or more prompts to read than most of them.
func isLikeWindow(steps []trace.Step) func(record.Row) bool {
	const most, margin, cacheSlack = 0.75, 1.1, 0.01
	quantile := func(f record.Field, p float64) float64 {
		return quantileOf(steps, func(r record.Row) float64 { return r.Or(f, 0) }, p)
	}
	fewest, busiest := quantile(record.Running, 1-most), quantile(record.Running, 1)
	fullest, reading := margin*quantile(record.KVUsage, most)+cacheSlack, margin*quantile(record.InputThroughput, most)
	return func(r record.Row) bool {
		running := r.Or(record.Running, 0)
		return running >= fewest && running <= busiest && r.Or(record.KVUsage, 0) <= fullest && r.Or(record.InputThroughput, 0) <= reading
	}
}

func (s *source) reportWindowDrop(levelled fall, steps []trace.Step) *report {
	fell, _ := asPrinted(levelled, steps)
	f := s.reportDrop(&drop{fall: fell, phase: throughputPhase})
	f.cost(max(s.time(fell.end)-s.time(fell.first), 0) * (1 - 1/fell.ratio()))
	f.title("Throughput fell %s%s, at equal load", fallSize(fell.ratio()), s.at(fell.first))
	f.say("It went from %s to %s tok/s, and stayed there for %s. The KV cache was no fuller, and the server read no more prompts.",
		human.Number(fell.before), human.Number(fell.after), human.Plural(fell.points, "window"))
	f.advise(dropAdvice[0])
	s.explainBySensors(f, fell.firstFast, fell.first, fell.end)
	return f
}

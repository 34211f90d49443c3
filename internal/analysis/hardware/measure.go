package hardware

import (
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// partsOf splits a group into the runs that share a system, a setup and their settings.
func partsOf(g *dataset.Group, bySystem func(record.Rows) []dataset.Share) []dataset.Share {
	var alike []record.Group
	switch g.Kind {
	case dataset.Windows:
		alike = []record.Group{{Rows: g.Runs}}
	case dataset.Traffic:
		runs := g.Runs
		if !runs.Any(record.DecodeTPS) {
			runs = g.Rows.OfKind(record.Progress)
		}
		alike = runs.GroupBy(record.Model.Name())
	case dataset.Benchmark, dataset.Report, dataset.LoadTest:
		alike = g.Repeats()
	case dataset.Readings:
	}
	var parts []dataset.Share
	for _, group := range alike[:min(len(alike), maxAssessments)] {
		for _, share := range bySystem(group.Rows) {
			runs := share.Rows.Having(record.DecodeTPS)
			if g.Kind == dataset.Windows {
				runs = loneStreamWindows(share.Rows)
			}
			for _, rows := range bySetup(share.System, runs) {
				parts = append(parts, dataset.Share{System: share.System, Rows: rows})
			}
		}
	}
	return parts
}

// bySetup joins the starts that have the same setup.
func bySetup(system *dataset.System, runs record.Rows) []record.Rows {
	if len(system.Setups) == 0 && runs.Len() > 0 {
		return []record.Rows{runs}
	}
	codes := make([]int32, runs.Len())
	byStart, byKey := map[*record.Setup]int32{}, map[string]int32{}
	for i := range codes {
		setup := system.SetupOf(runs.At(i))
		code, seen := byStart[setup]
		if !seen {
			key := dataset.SetupKey(setup)
			if _, known := byKey[key]; !known {
				byKey[key] = int32(len(byKey))
			}
			code = byKey[key]
			byStart[setup] = code
		}
		codes[i] = code
	}
	return runs.Split(codes, len(byKey))
}

// loneStreamWindows returns the windows that one stream filled with decoding, whose throughput is therefore its speed.
func loneStreamWindows(windows record.Rows) record.Rows {
	wasAlone := false
	return windows.Where(func(r record.Row) bool {
		alone := r.Or(record.Running, 0) == 1
		filled := alone && wasAlone && r.Or(record.InputThroughput, 0) == 0 && r.Or(record.OutputThroughput, 0) > 0
		wasAlone = alone
		return filled
	})
}

func (in inputs) assessRuns(system *dataset.System, runs record.Rows, planned bool) Assessment {
	first := runs.At(0)
	setup := system.SetupOf(first)
	a := Assessment{run: in.newRun(setup, system.Setups, &first), planned: planned, SetupSource: first.Source()}
	if setup != nil {
		a.SetupSource = system.SetupRef(setup).Source
	}
	speed := record.DecodeTPS
	if first.Kind() == record.Interval {
		speed, a.onlyLone = record.OutputThroughput, true
	}
	if _, streams, _ := dataset.Peak(runs, record.Concurrency); streams > 1 {
		lone := runs.Where(dataset.Alone)
		a.shared, a.onlyLone = lone.Len() == 0, lone.Len() > 0
		if a.onlyLone {
			runs = lone
		}
	}
	if !planned && first.Kind() == record.Request {
		runs = dataset.DecodeRuns(runs)
		if _, longest, counted := dataset.Peak(runs, record.OutputTokens); counted && longest < dataset.FewestTokens {
			return a.unmeasured()
		}
	}
	a.runs = runs
	a.drafted = runs.Any(record.DraftRate) || a.setup.DraftModel != ""
	a.Measured = dataset.EstimateOf(runs, speed.Name()).Median
	sample := dataset.Sample(runs, depthSample)
	depths, distances := make([]float64, sample.Len()), make([]float64, sample.Len())
	countsReply := first.Kind() == record.Request && first.Traits().Class != record.Benchmark
	for i := range depths {
		r := sample.At(i)
		depths[i], distances[i] = depthOf(r, countsReply), math.Abs(r.Or(speed, 0)-a.Measured)
	}
	a.Depth, a.At = stats.Median(depths), doc.RefTo(sample.At(slices.Index(distances, slices.Min(distances))))
	a.judge()
	return a
}

func (a Assessment) unmeasured() Assessment {
	a.At = doc.RefTo(*a.row)
	a.judge()
	return a
}

// depthOf returns the tokens in a record's context while it decodes.
func depthOf(r record.Row, countsReply bool) float64 {
	if usage, ok := r.Num(record.KVUsage); ok && r.Setup() != nil && !r.Has(record.ContextTokens) {
		return usage * float64(r.Setup().KVTokens)
	}
	depth := dataset.PromptDepth(r)
	if countsReply {
		depth += r.Or(record.OutputTokens, 0) / 2
	}
	return max(depth, 0)
}

package findings

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// A series is the completed requests that agree on the model and on every setting, in line order.
type series struct {
	label string // empty where the log has only one
	runs  record.Rows
	// repeats says that the runs are one experiment done again, so that their speeds should agree.
	repeats         bool
	prefill, decode speeds // prefill only for repeats
}

// A phase is one of the two parts of a request's work.
type phase struct {
	title         string
	speed, tokens record.Field
	drop          doc.FindingID
}

var (
	prefillPhase = phase{"Prefill", record.PrefillTPS, record.PromptTokens, doc.IDPrefillDrop}
	decodePhase  = phase{"Decode", record.DecodeTPS, record.OutputTokens, doc.IDDecodeDrop}
)

// speeds are those of one phase in the runs that measured it, and had the engine to themselves.
type speeds struct {
	phase phase
	runs  record.Rows
	tps   []float64
}

func speedsOf(runs record.Rows, phase phase) speeds {
	all := dataset.VectorOf(runs, phase.speed)
	if all == nil {
		return speeds{phase: phase}
	}
	sizes, streams := dataset.VectorOf(runs, phase.tokens), dataset.VectorOf(runs, record.Concurrency)
	kept := make([]int32, 0, len(all))
	for i, tps := range all {
		isShort, isShared := sizes != nil && sizes[i] < dataset.FewestTokens, streams != nil && streams[i] > 1
		if tps > 0 && !isShort && !isShared {
			all[len(kept)] = tps
			kept = append(kept, int32(i))
		}
	}
	if len(kept) < runs.Len() {
		runs = runs.Pick(kept)
	}
	return speeds{phase, runs, all[:len(kept)]}
}

func (s *source) findSeries() []series {
	var all []series
	names := s.Requests().Design().Names()
	for _, g := range s.Requests().Repeats() {
		sr := series{
			label:   dataset.KeyLabel(names, g.Key),
			runs:    g.Rows,
			repeats: !s.isTraffic() && alike(g.Rows, record.PromptTokens),
			decode:  speedsOf(g.Rows, decodePhase),
		}
		if sr.repeats {
			sr.prefill = speedsOf(g.Rows, prefillPhase)
		}
		all = append(all, sr)
	}
	return all
}

// alikeRatio is the most by which the sizes of repeats differ.
const alikeRatio = 1.1

// alike reports whether the runs have about the same size, as far as the log tells.
func alike(runs record.Rows, size record.Field) bool {
	const looked = 200
	sizes := dataset.Sample(runs, looked).Nums(size)
	return len(sizes) == 0 || slices.Max(sizes) <= alikeRatio*slices.Min(sizes)
}

// bySetup splits records by the start of the engine that they belong to.
func (s *source) bySetup(rows record.Rows) []record.Rows {
	return s.splitAtStarts(rows, func(_, _ *record.Setup) bool { return false })
}

// bySameSetup is bySetup, but keeps together successive starts that name their model and have the same setup.
func (s *source) bySameSetup(rows record.Rows) []record.Rows {
	return s.splitAtStarts(rows, func(a, b *record.Setup) bool { return a != nil && a.Model != "" && dataset.SameSetup(a, b) })
}

func (s *source) splitAtStarts(rows record.Rows, continues func(before, next *record.Setup) bool) []record.Rows {
	if rows.Len() == 0 {
		return nil
	}
	if len(s.Setups) == 0 {
		return []record.Rows{rows}
	}
	before := s.SetupOf(rows.At(0))
	codes, parts, n := make([]int32, rows.Len()), map[*record.Setup]int32{before: 0}, int32(1)
	for i := 1; i < len(codes); i++ {
		u := s.SetupOf(rows.At(i))
		if u == before {
			codes[i] = codes[i-1]
			continue
		}
		if _, seen := parts[u]; !seen && continues(before, u) {
			parts[u] = codes[i-1]
		} else if !seen {
			parts[u] = n
			n++
		}
		codes[i], before = parts[u], u
	}
	return rows.Split(codes, int(n))
}

package findings

import (
	"slices"

	"tokscope/internal/analysis/dataset"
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

// speeds are the values of one field in the runs that measured it, and had the engine to themselves.
type speeds struct {
	phase string
	runs  record.Rows
	tps   []float64
}

// fewestTokens is the shortest reply or prompt whose speed is more than the cost of starting.
const fewestTokens = 16

func speedsOf(runs record.Rows, phase string, speed, tokens record.Field) speeds {
	all := dataset.VectorOf(runs, speed)
	if all == nil {
		return speeds{phase: phase}
	}
	sizes, streams := dataset.VectorOf(runs, tokens), dataset.VectorOf(runs, record.Concurrency)
	measured := func(i int) bool {
		return all[i] > 0 && sizes.Or(i, fewestTokens) >= fewestTokens && streams.Or(i, 1) <= 1
	}
	first := 0
	for first < len(all) && measured(first) {
		first++
	}
	if first == len(all) {
		return speeds{phase, runs, all}
	}
	kept := make([]int32, 0, len(all))
	for i, tps := range all {
		if measured(i) {
			all[len(kept)], kept = tps, append(kept, int32(i))
		}
	}
	return speeds{phase, runs.Pick(kept), all[:len(kept)]}
}

func (s *source) splitSeries() {
	names := s.design.Names()
	for _, g := range s.completed.GroupBy(names...) {
		sr := series{
			label:   dataset.KeyLabel(names, g.Key),
			runs:    g.Rows,
			repeats: !s.design.Traffic && alike(g.Rows, record.PromptTokens),
			decode:  speedsOf(g.Rows, "Decode", record.DecodeTPS, record.OutputTokens),
		}
		if sr.repeats {
			sr.prefill = speedsOf(g.Rows, "Prefill", record.PrefillTPS, record.PromptTokens)
		}
		s.series = append(s.series, sr)
	}
}

// alike reports whether the runs have about the same size, as far as the log tells.
func alike(runs record.Rows, size record.Field) bool {
	const tolerance, looked = 1.1, 200
	sizes := dataset.Sample(runs, looked).Nums(size)
	return len(sizes) == 0 || slices.Max(sizes) <= tolerance*slices.Min(sizes)
}

// in writes " for qwen3-8b, threads 8", or nothing where the log has one series.
func in(label string) string {
	if label == "" {
		return ""
	}
	return " for " + label
}

// bySetup splits records by the start of the engine that they belong to.
func bySetup(rows record.Rows) []record.Rows {
	if rows.Len() == 0 {
		return nil
	}
	if len(rows.At(0).Table().Setups) == 0 {
		return []record.Rows{rows}
	}
	codes, known := make([]int32, rows.Len()), map[*record.Setup]int32{}
	var before *record.Setup
	for i := range codes {
		u := rows.At(i).Setup()
		if i > 0 && u == before {
			codes[i] = codes[i-1]
			continue
		}
		if _, ok := known[u]; !ok {
			known[u] = int32(len(known))
		}
		codes[i], before = known[u], u
	}
	return rows.Split(codes, len(known))
}

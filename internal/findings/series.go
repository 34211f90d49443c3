package findings

import (
	"slices"

	"tokscope/internal/analysis"
	"tokscope/internal/record"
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
	sp := speeds{phase: phase}
	if runs.MayHave(speed) {
		sp.tps = make([]float64, 0, runs.Len())
		counted := runs.MayHave(record.Concurrency)
		sp.runs = runs.Where(func(r record.Row) bool {
			tps := r.Or(speed, 0)
			measured := tps > 0 && r.Or(tokens, fewestTokens) >= fewestTokens && (!counted || alone(r))
			if measured {
				sp.tps = append(sp.tps, tps)
			}
			return measured
		})
	}
	return sp
}

func (s *source) splitSeries() {
	names := s.design.Names()
	for _, g := range s.completed.GroupBy(names...) {
		sr := series{
			label:   analysis.KeyLabel(names, g.Key),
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
	sizes := analysis.Sample(runs, looked).Nums(size)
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
	for i := range codes {
		u := rows.At(i).Setup()
		if _, ok := known[u]; !ok {
			known[u] = int32(len(known))
		}
		codes[i] = known[u]
	}
	return rows.Split(codes, len(known))
}

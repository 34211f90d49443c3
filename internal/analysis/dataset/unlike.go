package dataset

import (
	"math"
	"slices"
	"strings"

	"tokscope/internal/model/record"
)

const (
	// maxCheckedRuns bounds the search for a setting that the log does not name. It serves pasted tables.
	maxCheckedRuns = 200
	// maxMemoryRatio is how far the memory of two repeats can differ. Memory is not noisy.
	maxMemoryRatio = 2
	// Two summaries are no repeats where their means differ by more than both of these.
	maxRepeatRatio      = 1.5
	maxRepeatDeviations = 6
)

// separateUnlikeRuns adds a setting where supposed repeats cannot be repeats, as where two pasted tables
// share their row names: a text field that tells them apart, or else their line.
func (d *Design) separateUnlikeRuns(runs record.Rows) {
	poolsUnlike := func(names []string) bool { return slices.ContainsFunc(runs.GroupBy(names...), areUnlike) }
	if d.Traffic || runs.Len() > maxCheckedRuns || runs.At(0).Kind() == record.Request && len(d.Settings) == 0 || !poolsUnlike(d.Names()) {
		return
	}
	candidates := slices.DeleteFunc(candidateNames(runs, false), func(name string) bool {
		v := record.Col(name).Of(runs.At(0))
		return v.Type() != record.Text || strings.Contains(v.String(), "±")
	})
	if runs.At(0).Kind() != record.Request {
		candidates = append(candidates, record.LineField.Name())
	}
	for _, name := range candidates {
		if !poolsUnlike(append(d.Names(), name)) {
			d.Settings = slices.Insert(d.Settings, 0, Setting{Name: name, Title: Title(name), Levels: len(runs.GroupBy(name))})
			return
		}
	}
}

func areUnlike(g record.Group) bool {
	memory := g.Rows.Nums(record.MemoryBytes)
	if len(memory) > 1 && slices.Max(memory) > maxMemoryRatio*slices.Min(memory) {
		return true
	}
	return slices.ContainsFunc(speeds, func(f record.Field) bool {
		summaries := g.Rows.Having(f).Having(f.With(record.SD))
		if summaries.Len() < 2 {
			return false
		}
		means, deviations := summaries.Nums(f), summaries.Nums(f.With(record.SD))
		low, high := slices.Index(means, slices.Min(means)), slices.Index(means, slices.Max(means))
		spread := math.Hypot(deviations[low], deviations[high])
		return means[high] > maxRepeatRatio*means[low] && means[high]-means[low] > maxRepeatDeviations*spread
	})
}

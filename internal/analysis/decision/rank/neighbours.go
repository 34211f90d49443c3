package rank

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A grid finds a model's settings by the values of their options.
type grid struct {
	levels   [][]record.Value // of each option, in order
	settings map[string]setting
}

func (m model) grid() grid {
	g := grid{levels: make([][]record.Value, len(m.settings[0].key)), settings: map[string]setting{}}
	for _, s := range m.settings {
		g.settings[dataset.KeyText(s.key)] = s
		for option, v := range s.key {
			g.levels[option] = append(g.levels[option], v)
		}
	}
	for option, values := range g.levels {
		slices.SortFunc(values, record.Value.Compare)
		g.levels[option] = slices.Compact(values)
	}
	return g
}

// with returns the setting that differs from s only in one option's value.
func (g grid) with(s setting, option int, v record.Value) (setting, bool) {
	key := slices.Clone(s.key)
	key[option] = v
	other, ok := g.settings[dataset.KeyText(key)]
	return other, ok
}

// moved returns the setting that lies some levels from s in one option.
func (g grid) moved(s setting, option, by int) (setting, bool) {
	i, _ := slices.BinarySearchFunc(g.levels[option], s.key[option], record.Value.Compare)
	if i+by < 0 || i+by >= len(g.levels[option]) {
		return setting{}, false
	}
	return g.with(s, option, g.levels[option][i+by])
}

// effect returns the median ratio of a figure at one value of an option to that at its first, with the others held equal.
func (m model) effect(g grid, option int, v record.Value, figure func(setting) float64) (float64, bool) {
	var ratios []float64
	for _, s := range m.settings {
		if s.key[option] != v {
			continue
		}
		if base, ok := g.with(s, option, g.levels[option][0]); ok {
			if ratio := figure(s) / figure(base); ratio > 0 && record.Num(ratio).Present() {
				ratios = append(ratios, ratio)
			}
		}
	}
	return stats.Median(ratios), len(ratios) > 0
}

const (
	// CliffRatio is the share of its neighbours' speed under which a setting is a cliff.
	CliffRatio = 0.6
	// holdingRatio is the least ratio between two steps of an option at which speed is not yet falling.
	holdingRatio = 0.9
)

// shortfall returns a setting's speed over what its neighbours promise, where that makes it a cliff. Either it is far slower
// than its neighbours in two options and than those two together explain, or one option falls off after holding up.
func (g grid) shortfall(s setting, phase int) (ratio float64, isCliff bool) {
	speed := s.speeds[phase]
	type neighbour struct {
		setting
		option int
	}
	var faster []neighbour
	for option := range s.key {
		for _, by := range []int{-1, 1} {
			if n, ok := g.moved(s, option, by); ok && speed > 0 && speed < CliffRatio*n.speeds[phase] {
				faster = append(faster, neighbour{n, option})
			}
		}
	}
	for i, a := range faster {
		before, ok := g.moved(s, a.option, -2)
		rose := s.key[a.option].Type() == record.Number && a.key[a.option].Compare(s.key[a.option]) < 0
		if ok && rose && before.speeds[phase] > 0 && a.speeds[phase] >= holdingRatio*before.speeds[phase] {
			return speed / a.speeds[phase], true
		}
		for _, b := range faster[:i] {
			corner, ok := g.with(a.setting, b.option, b.key[b.option])
			if ok && a.option != b.option && corner.speeds[phase] > 0 && speed < CliffRatio*a.speeds[phase]*b.speeds[phase]/corner.speeds[phase] {
				return speed / min(a.speeds[phase], b.speeds[phase]), true
			}
		}
	}
	return 1, false
}

// A Cliff is the settings of one model that are far slower than their neighbours.
type Cliff struct {
	Title, Detail string
	Ratio         float64 // of the worst
	At            doc.Ref
}

// Cliffs returns at most one for each model.
func (r Ranking) Cliffs() []Cliff {
	var cliffs []Cliff
	for _, m := range r.models {
		g := m.grid()
		var slow []setting
		worst, worstPhase, least := setting{}, 0, 1.0
		for _, s := range m.settings {
			found := false
			for phase := range phases {
				ratio, isCliff := g.shortfall(s, phase)
				found = found || isCliff
				if ratio < least {
					worst, worstPhase, least = s, phase, ratio
				}
			}
			if found {
				slow = append(slow, s)
			}
		}
		if len(slow) == 0 {
			continue
		}
		common := slices.Clone(worst.key)
		for option, v := range common {
			if slices.ContainsFunc(slow, func(s setting) bool { return s.key[option] != v }) {
				common[option] = record.Value{}
			}
		}
		title := "Some settings are far slower than their neighbours"
		if label := dataset.KeyLabel(r.options, common); label != "" {
			title = "Speed falls off a cliff at " + label
		}
		cliffs = append(cliffs, Cliff{Title: title, Ratio: least, At: worst.at[worstPhase], Detail: fmt.Sprintf(
			"With %s%s, %s runs at %s, or %s the speed of its neighbours. It affects %s of %s.",
			r.spelling(worst), m.forLabel(), phaseNames[worstPhase], human.In(record.TokensPerSecond, worst.speeds[worstPhase]),
			human.Ratio(least), human.Count(len(slow)), human.Plural(len(m.settings), "setting"))})
	}
	return cliffs
}

// spelling names a setting by its options as the log writes them.
func (r Ranking) spelling(s setting) string {
	var parts []string
	for i, name := range r.options {
		if s.key[i].Present() {
			parts = append(parts, dataset.Term(name)+" "+dataset.Clip(s.key[i].String()))
		}
	}
	return human.List(parts)
}

func (m model) forLabel() string {
	if m.label == "" {
		return ""
	}
	return " for " + m.label
}

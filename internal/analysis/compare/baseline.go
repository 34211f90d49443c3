package compare

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
)

func (s *comparison) baseline() side { return s.sides[s.base] }

// shared counts the pairs that a side would form as the baseline.
func (s *comparison) shared(base int) int {
	n := 0
	for _, c := range s.settings {
		n += c.pairs(base)
	}
	return n
}

// pairs counts the sides that meet the baseline at this setting.
func (c setting) pairs(base int) int {
	n := 0
	for i := 0; c.has(base) && i < len(c.runs); i++ {
		if i != base && c.has(i) {
			n++
		}
	}
	return n
}

var (
	// baselineWords mark a baseline wherever they stand in a side's name.
	baselineWords = strings.Fields("base baseline before old control reference ref main master default stock vanilla original")
	// disabledWords mark one too, except in a file's name, where they may be about anything.
	disabledWords = strings.Fields("off none false")
)

// proposeBase picks, among the sides that match most others, one whose name says that it is the
// baseline. Else it picks the first, or of several the runner-up, which the winner has to beat.
func (s *comparison) proposeBase() int {
	var fit []int
	most := 0
	for i := range s.sides {
		switch n := s.shared(i); {
		case n > most:
			fit, most = []int{i}, n
		case n == most:
			fit = append(fit, i)
		}
	}
	for _, i := range fit {
		if s.isNamedAsBaseline(s.sides[i]) {
			return i
		}
	}
	inOrder := dataset.IsContainer(s.by) || dataset.IsVersion(s.by) || s.sides[fit[0]].value.Type() != record.Text
	const fewestRivals = 3
	if len(fit) < fewestRivals || inOrder {
		return fit[0]
	}
	standing := s.standings()
	order := stats.Order(mapped(fit, func(i int) float64 { return -float64(s.better) * standing[i] }))
	return fit[order[1]]
}

func (s *comparison) isNamedAsBaseline(d side) bool {
	words := strings.FieldsFunc(strings.ToLower(d.label), func(r rune) bool { return !unicode.IsLetter(r) })
	return s.by != record.Model.Name() && slices.ContainsFunc(words, func(word string) bool {
		marks := slices.Contains(baselineWords, word) || s.by != source && slices.Contains(disabledWords, word)
		return marks && slices.ContainsFunc(s.sides, func(other side) bool { return !strings.Contains(strings.ToLower(other.label), word) })
	})
}

// standings returns how far each side's logarithm lies above the others', summed over the settings.
func (s *comparison) standings() []float64 {
	standing := make([]float64, len(s.sides))
	for _, c := range s.settings {
		var present []int
		var logs []float64
		for i, runs := range c.runs {
			if centre := dataset.EstimateOf(dataset.Sample(runs, sampleRepeats), s.value).Median; centre > 0 {
				present, logs = append(present, i), append(logs, math.Log(centre))
			}
		}
		mean := stats.Mean(logs)
		for k, i := range present {
			standing[i] += logs[k] - mean
		}
	}
	return standing
}

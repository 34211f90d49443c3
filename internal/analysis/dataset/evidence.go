package dataset

import (
	"math"
	"slices"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
)

// A split is what a candidate does to the cells, the groups of runs that agree on the settings found so far.
type split struct {
	*candidate
	cells, finer partition
}

// designed reports whether the split looks planned. A sweep gives each value of a setting about as
// many runs as the next, and either repeats them or tries the same values in every cell.
// A reading, such as a load average, scatters the runs unevenly.
func (s split) designed(runs record.Rows) bool {
	if s.trusted {
		return true
	}
	repeated := len(s.codes) >= 2*s.finer.parts
	crossed := s.cells.parts > 1 && 4*s.finer.parts >= 3*s.cells.parts*s.parts
	even := s.evenness() >= 0.8
	switch s.tier {
	case roundSize:
		// A few requests of 20 and 40 tokens may be chance; 512 and 1,024 are not.
		return repeated || even && (crossed || s.parts > 2 || runs.At(0).Kind() == record.Summary || slices.Min(s.numbers) >= 128)
	case words, remark:
		labelsRows := s.cells.parts == 1 && s.parts == len(s.codes) && s.parts <= 64 &&
			every(s.values, func(v record.Value) bool { return len(v.String()) <= 40 })
		return even && (repeated || crossed) || labelsRows || repeated && s.parts <= 12 && s.moves(runs)
	case oddSize:
		return even && (repeated || crossed)
	default:
		if len(s.numbers) < 2 {
			return false // only some records carry it
		}
		if s.counts() {
			return even && (repeated || crossed) && s.moves(runs)
		}
		return even && (repeated && every(s.numbers, isWhole) || crossed || s.tier == roundNumber && s.parts >= 3)
	}
}

// evenness returns, among the pieces of the cells that were split, the share that are not stragglers.
func (s split) evenness() float64 {
	size, cell := make([]int, s.finer.parts), make([]int32, s.finer.parts)
	for i, piece := range s.finer.codes {
		size[piece]++
		cell[piece] = s.cells.codes[i]
	}
	largest, pieces := make([]int, s.cells.parts), make([]int, s.cells.parts)
	for piece, n := range size {
		largest[cell[piece]] = max(largest[cell[piece]], n)
		pieces[cell[piece]]++
	}
	var full, all float64
	for piece, n := range size {
		if pieces[cell[piece]] > 1 {
			all++
			if 3*n > largest[cell[piece]] {
				full++
			}
		}
	}
	return full / all
}

// counts reports whether the values lie as close together as a counter's or a coarse reading's.
// Just 0 and 1 are a switch.
func (c *candidate) counts() bool {
	least, most := slices.Min(c.numbers), slices.Max(c.numbers)
	if least == 0 && most == 1 || !every(c.numbers, isWhole) {
		return false
	}
	if len(c.numbers) > 2 && every(c.numbers, isRound) {
		return false
	}
	return most-least < 1.5*float64(len(c.numbers))
}

// moves reports whether the chief result differs by a tenth between the candidate's values, within the cells.
func (s split) moves(runs record.Rows) bool {
	results := Results(runs)
	if len(results) == 0 {
		return false
	}
	col := record.Col(results[0])
	logs := make([]float64, runs.Len())
	byCell := make([][]float64, s.cells.parts)
	for i := range logs {
		logs[i] = math.NaN()
		if x, _ := col.Num(runs.At(i)); x > 0 {
			logs[i] = math.Log(x)
			byCell[s.cells.codes[i]] = append(byCell[s.cells.codes[i]], logs[i])
		}
	}
	centres := make([]float64, len(byCell))
	for cell, xs := range byCell {
		centres[cell] = stats.Mean(xs)
	}
	byValue := make([][]float64, s.parts)
	for i, x := range logs {
		if !math.IsNaN(x) {
			byValue[s.codes[i]] = append(byValue[s.codes[i]], x-centres[s.cells.codes[i]])
		}
	}
	if s.numbers != nil && s.parts > 2 {
		byValue = byValue[1:] // the first of several rounds is often slow, and is a round all the same
	}
	return apart(byValue, math.Log(1.1))
}

// apart reports whether the means of two of the lists differ by more than gap, and by more than their noise.
func apart(lists [][]float64, gap float64) bool {
	highest, lowest := math.Inf(-1), math.Inf(1)
	for _, xs := range lists {
		if len(xs) > 1 {
			mean, noise := stats.Mean(xs), 2*stats.SD(xs)/math.Sqrt(float64(len(xs)))
			highest, lowest = max(highest, mean-noise), min(lowest, mean+noise)
		}
	}
	return highest-lowest > gap
}

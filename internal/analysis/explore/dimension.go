package explore

import (
	"fmt"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A dimension sorts records into the levels of one field: its values, or ranges of them.
type dimension struct {
	name   string  // "" for no field, which has one level
	codes  []int32 // each record's level, or leftOut; nil with no field
	levels []level
	// numeric says that the levels have places on a number line, and binned that they are ranges.
	numeric, binned bool
	notes           []string // what was left out
}

// A level is a value or a range of a field.
type level struct {
	label    string // for a table, under the field's name
	name     string // for a legend, where it stands alone
	filter   string
	from, to float64 // equal for a single number
}

const leftOut = -1

// limits bound a dimension's levels.
type limits struct {
	values  int // texts, of which the commonest are kept
	numbers int // distinct numbers; more are binned
	bins    int
	log     bool
	// required leaves out the records that lack the field, which otherwise have a level of their own.
	required bool
}

func newDimension(rows record.Rows, name string, l limits) dimension {
	if name == "" {
		return dimension{levels: []level{{}}}
	}
	s := shapeOf(rows, name)
	if s.numeric && s.distinct > l.numbers {
		return binned(rows, name, l)
	}
	codes, values := rows.Codes(name)
	if s.numeric && len(values) > l.numbers+1 {
		return binned(rows, name, l)
	}
	if s.numeric {
		l.values = len(values)
	}
	return listed(name, codes, values, l)
}

// listed gives each value a level: numbers by size, and words as they appear unless there are too many.
func listed(name string, codes []int32, values []record.Value, l limits) dimension {
	d := dimension{name: name, codes: codes, numeric: true}
	counts := make([]float64, len(values)) // negated, so that the commonest come first
	for _, c := range codes {
		counts[c]--
	}
	kept, limit := stats.Order(counts), l.values
	if absent := slices.Index(values, record.Value{}); absent >= 0 && l.required {
		kept = slices.DeleteFunc(kept, func(c int32) bool { return int(c) == absent })
		d.notes = append(d.notes, fmt.Sprintf("%s left out for having no %s.", human.Were(int(-counts[absent]), "record"), dataset.Term(name)))
	}
	if len(kept) > limit {
		var dropped float64
		for _, c := range kept[limit:] {
			dropped -= counts[c]
		}
		d.notes = append(d.notes, fmt.Sprintf("Only the %d commonest of the %s values of %s are shown, which leaves out %s.",
			limit, human.Count(len(kept)), dataset.Term(name), human.Plural(dropped, "record")))
		kept = kept[:limit]
	} else {
		slices.Sort(kept)
	}
	slices.SortStableFunc(kept, func(a, b int32) int {
		if values[a].Type() == record.Text && values[b].Type() == record.Text {
			return 0
		}
		return values[a].Compare(values[b])
	})
	place := slices.Repeat([]int32{leftOut}, len(values))
	for i, c := range kept {
		x, isNumber := values[c].Num()
		place[c], d.numeric = int32(i), d.numeric && isNumber
		d.levels = append(d.levels, level{
			dataset.Clip(human.Value(name, values[c])), dataset.Clip(dataset.Label(name, values[c])), term(name, values[c]), x, x,
		})
	}
	for i, c := range codes {
		codes[i] = place[c]
	}
	return d
}

func (d dimension) of(i int) int {
	if d.codes == nil {
		return 0
	}
	return int(d.codes[i])
}

func (d dimension) labels() []string {
	labels := make([]string, len(d.levels))
	for i, l := range d.levels {
		labels[i] = l.label
	}
	return labels
}

// A shape is what a sample tells of a field.
type shape struct {
	held, distinct int
	numeric        bool // nearly all its values are numbers
	rising         bool // they seldom fall from one record to the next, as a step count's do
}

const (
	shapeSample = 2000
	// A field is numeric from numericShare of its values, and rising if at most fallingShare of them fall.
	numericShare, fallingShare = 0.8, 0.05
)

func shapeOf(rows record.Rows, name string) shape {
	col := record.Col(name)
	var s shape
	seen := map[record.Value]bool{}
	numbers, falls, last := 0, 0, math.Inf(-1)
	for r := range dataset.Sample(rows, shapeSample).All() {
		v := col.Of(r)
		if !v.Present() {
			continue
		}
		s.held++
		seen[v] = true
		if x, ok := v.Num(); ok {
			numbers++
			if x < last {
				falls++
			}
			last = x
		}
	}
	s.distinct, s.numeric = len(seen), float64(numbers)/float64(s.held) >= numericShare
	s.rising = s.numeric && s.distinct > 2 && float64(falls)/float64(numbers) <= fallingShare
	return s
}

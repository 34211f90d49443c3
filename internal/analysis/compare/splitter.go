package compare

import (
	"slices"
	"sort"
	"strconv"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/record"
)

// The names by which sides can be told apart though no record holds them.
const (
	setupField = "setup" // the start of the engine
	tableField = "table" // the first or the second of two pasted tables
)

// A splitter numbers a record's side from 1, or gives 0 for none.
type splitter func(record.Row) int

func (p *runSet) findSplitters() map[string]splitter {
	splitters := map[string]splitter{}
	for name, find := range map[string]func() splitter{setupField: p.setupSplitter, tableField: p.tableSplitter} {
		if dataset.CheckNames(p.ds.Matched, name) != nil { // a real field of that name wins
			splitters[name] = find()
		}
	}
	return splitters
}

// split is Rows.Codes for a field or a splitter.
func (p *runSet) split(by string, rows record.Rows) (codes []int32, values []record.Value) {
	number := p.splitters[by]
	if number == nil {
		return rows.Codes(by)
	}
	codes = make([]int32, rows.Len())
	seen := map[int]int32{}
	for i := range codes {
		n := number(rows.At(i))
		code, ok := seen[n]
		if !ok {
			code, seen[n] = int32(len(values)), int32(len(values))
			values = append(values, record.Value{})
			if n > 0 {
				values[code] = record.Num(float64(n))
			}
		}
		codes[i] = code
	}
	return codes, values
}

// setupSplitter numbers the distinct setups. Starts with equal settings count as one, unless there are only two.
func (p *runSet) setupSplitter() splitter {
	setups := dataset.SetupsOf(p.runs)
	numbers, distinct := map[*record.Setup]int{}, map[string]int{}
	for _, s := range setups {
		key := dataset.SetupKey(s)
		if len(setups) == 2 {
			key += strconv.Itoa(len(numbers))
		}
		if distinct[key] == 0 {
			distinct[key] = len(distinct) + 1
		}
		numbers[s] = distinct[key]
	}
	if len(distinct) < 2 {
		return nil
	}
	return func(r record.Row) int { return numbers[r.Setup()] }
}

// Tables were pasted to be compared if they are at most maxPastedTables, and their lengths lie within maxTableRatio.
const maxPastedTables, maxTableRatio = 12, 4

// tableSplitter numbers the tables of one source that nothing but their place tells apart.
// A table starts where a summary repeats the settings of an earlier one, with other lines between.
func (p *runSet) tableSplitter() splitter {
	if countSources(p.sample) != 1 || p.design.Traffic {
		return nil
	}
	t := p.runs.At(0).Table()
	if t.Len() > sampleRuns {
		return nil
	}
	// Other lines between a harness's own runs do not part them, as they do the rows of a table.
	summaries := p.ds.Matched.Where(func(r record.Row) bool {
		return r.Table() == t && (r.Kind() == record.Summary || r.Traits().Tabular)
	})
	starts, sizes := tableStarts(summaries, mapped(p.design.Names(), record.Col), p.value)
	if len(starts) == 0 || len(starts) >= maxPastedTables || maxTableRatio*slices.Min(sizes) < slices.Max(sizes) {
		return nil
	}
	return func(r record.Row) int { return 1 + sort.SearchInts(starts, r.Line()+1) }
}

// tableStarts returns the first line of each table after the first, and how many rows of each hold the value.
func tableStarts(rows record.Rows, settings []*record.Column, value string) (starts, sizes []int) {
	held := record.Col(value)
	seen := map[string]bool{}
	sizes = []int{0}
	for i, opening := 0, 0; i < rows.Len(); i++ {
		r := rows.At(i)
		if i > 0 && r.Line() > rows.At(i-1).Line()+1 && opening == 0 {
			opening = r.Line()
		}
		if _, ok := held.Num(r); !ok {
			continue
		}
		key := dataset.KeyText(mapped(settings, func(c *record.Column) record.Value { return c.Of(r) }))
		if seen[key] && opening > 0 {
			starts, sizes = append(starts, opening), append(sizes, 0)
			clear(seen)
		}
		seen[key], opening = true, 0
		sizes[len(starts)]++
	}
	return starts, sizes
}

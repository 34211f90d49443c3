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

// A divider numbers a record's side from 1, or gives 0 for none.
type divider func(record.Row) int

func (p *pool) findDividers() map[string]divider {
	dividers := map[string]divider{}
	for name, find := range map[string]func() divider{setupField: p.setupDivider, tableField: p.tableDivider} {
		if dataset.CheckNames(p.all, name) != nil { // a real field of that name wins
			dividers[name] = find()
		}
	}
	return dividers
}

// divide is Rows.Codes for a field or a divider.
func (p *pool) divide(by string, rows record.Rows) (codes []int32, values []record.Value) {
	number := p.dividers[by]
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

// setupDivider numbers the distinct setups. Starts with equal settings count as one, unless there are only two.
func (p *pool) setupDivider() divider {
	setups := setupsOf(p.runs)
	numbers, distinct := map[*record.Setup]int{}, map[string]int{}
	for _, s := range setups {
		key := fingerprint(s)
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

const maxPastedTables = 12

// tableDivider numbers the tables of one source that nothing but their place tells apart.
// A table starts where a summary repeats the settings of an earlier one, with other lines between.
func (p *pool) tableDivider() divider {
	if countSources(p.sample) != 1 || p.design.Traffic {
		return nil
	}
	t := p.runs.At(0).Table()
	if t.Len() > sampleRuns {
		return nil
	}
	// Other lines between a harness's own runs do not part them, as they do the rows of a table.
	summaries := p.all.Where(func(r record.Row) bool {
		return r.Table() == t && (r.Kind() == record.Summary || r.Format() == "table")
	})
	starts, sizes := tableStarts(summaries, p.value)
	if len(starts) == 0 || len(starts) >= maxPastedTables || 4*slices.Min(sizes) < slices.Max(sizes) {
		return nil
	}
	return func(r record.Row) int { return 1 + sort.SearchInts(starts, r.Line()+1) }
}

// tableStarts returns the first line of each table after the first, and how many rows of each hold the value.
func tableStarts(rows record.Rows, value string) (starts, sizes []int) {
	settings, held := columns(dataset.Infer(rows).Names()), record.Col(value)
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
		key := keyText(keyOf(settings, r))
		if seen[key] && opening > 0 {
			starts, sizes = append(starts, opening), append(sizes, 0)
			clear(seen)
		}
		seen[key], opening = true, 0
		sizes[len(starts)]++
	}
	return starts, sizes
}

func columns(names []string) []*record.Column {
	cols := make([]*record.Column, len(names))
	for i, name := range names {
		cols[i] = record.Col(name)
	}
	return cols
}

func keyOf(cols []*record.Column, r record.Row) []record.Value {
	key := make([]record.Value, len(cols))
	for i, c := range cols {
		key[i] = c.Of(r)
	}
	return key
}

// keyText makes a key fit for a map.
func keyText(key []record.Value) string {
	var b []byte
	for _, v := range key {
		b = append(v.AppendJSON(b), ',')
	}
	return string(b)
}

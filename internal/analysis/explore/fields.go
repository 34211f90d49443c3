package explore

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/filter"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// profileBudget is how many values Fields reads, over all fields. Past it a profile says that it rests on a sample.
	profileBudget = 1_000_000
	// messageBudget is lower, since each message is read back from the source.
	messageBudget = 2000
	profileBins   = 20
	topValues     = 6
	fewValues     = 12 // a number with no more is listed like text
)

// Fields describes every field that some record holds, ours first.
func Fields(rows record.Rows) []doc.FieldProfile {
	names := rows.Names()
	sample := dataset.Sample(rows, max(profileBudget/max(len(names), 1), 100))
	var profiles []doc.FieldProfile
	for _, name := range names {
		seen := sample
		if name == record.Message.Name() {
			seen = dataset.Sample(rows, messageBudget)
		}
		p := profile(seen, name, float64(rows.Len())/float64(max(seen.Len(), 1)))
		if seen.Len() < rows.Len() {
			note := "estimated from " + human.Plural(seen.Len(), "record")
			if p.Range != "" {
				note = ", " + note
			}
			p.Range += note
		}
		// A field that the sample missed is rare, not absent; but every table lists role and status.
		if p.Present > 0 || seen.Len() < rows.Len() && name != record.RoleField.Name() && name != record.StatusField.Name() {
			profiles = append(profiles, p)
		}
	}
	return profiles
}

// profile describes one field. Each of rows stands for weight records.
func profile(rows record.Rows, name string, weight float64) doc.FieldProfile {
	p := doc.FieldProfile{Name: name, Title: dataset.Title(name), Type: "text"}
	col := record.Col(name)
	var numbers []float64
	counts := map[record.Value]int{}
	texts := 0
	for r := range rows.All() {
		v := col.Of(r)
		if x, ok := v.Num(); ok {
			numbers = append(numbers, x)
		} else if v.Present() {
			counts[v]++
			texts++
		}
	}
	if len(numbers)+texts == 0 {
		return p
	}
	p.Present = float64(len(numbers)+texts) / float64(rows.Len())
	numbers, repeats := distinct(numbers)
	p.Distinct = len(counts) + len(numbers)
	if stats.Total(repeats) > texts {
		p.Type, p.Range = "number", human.In(dataset.UnitOf(name), numbers[0])
		if len(numbers) > 1 {
			p.Range = human.Bare(dataset.UnitOf(name), numbers[0]) + " to " + human.In(dataset.UnitOf(name), numbers[len(numbers)-1])
		}
		if isTime(name) {
			p.Type = "time"
		}
		if len(numbers) > fewValues {
			p.Histogram = histogram(numbers, repeats)
			return p
		}
	}
	for i, x := range numbers {
		counts[record.Num(x)] = repeats[i]
	}
	p.Top = commonest(name, counts, weight)
	return p
}

func isTime(name string) bool { return name == record.Time.Name() || name == record.TimeS.Name() }

// distinct returns the different numbers in rising order, and how often each occurs.
func distinct(xs []float64) (values []float64, repeats []int) {
	for _, i := range stats.Order(xs) {
		if n := len(values); n == 0 || values[n-1] != xs[i] {
			values, repeats = append(values, xs[i]), append(repeats, 0)
		}
		repeats[len(repeats)-1]++
	}
	return values, repeats
}

func histogram(values []float64, repeats []int) []float64 {
	bins := make([]float64, profileBins)
	for i, x := range values {
		bins[slot(x, values[0], values[len(values)-1], profileBins)] += float64(repeats[i])
	}
	return bins
}

// slot returns which of n equal parts of the range holds x.
func slot(x, least, most float64, n int) int {
	if share := (x/2 - least/2) / (most/2 - least/2); share > 0 { // halves cannot overflow
		return min(int(share*float64(n)), n-1)
	}
	return 0
}

func commonest(name string, counts map[record.Value]int, weight float64) []doc.TopValue {
	var values []record.Value
	order := func(a, b record.Value) int { return cmp.Or(counts[b]-counts[a], a.Compare(b)) }
	for v := range counts {
		if i, _ := slices.BinarySearchFunc(values, v, order); i < topValues {
			values = slices.Insert(values[:min(len(values), topValues-1)], i, v)
		}
	}
	top := make([]doc.TopValue, len(values))
	for i, v := range values {
		top[i] = doc.TopValue{Text: dataset.Clip(human.Value(name, v)), Count: int(float64(counts[v])*weight + 0.5), Filter: term(name, v)}
	}
	return top
}

// term returns the filter that selects a value, or its absence.
func term(name string, v record.Value) string {
	if !v.Present() {
		if bare := filter.Term(name, "=", "x"); bare == name+"=x" {
			return "!" + name
		}
		return "!" + filter.Term(name, "~", "") // a quoted name alone would be a search for text
	}
	return filter.Term(name, "=", v.String())
}

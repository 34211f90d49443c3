package engine

import (
	"context"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/explore"
	"tokscope/internal/analysis/filter"
	"tokscope/internal/analysis/patterns"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

const (
	// unaskedText is the most text that is read again for numbers that the user has not asked for.
	unaskedText = 16 << 20
	// offeredPatterns is how many Explore offers, and triedPatterns how many are searched for a job's progress.
	offeredPatterns, triedPatterns = 12, 3
	progressCharts                 = 3
)

// numberedPatterns returns the commonest templates that have values in them. It finds none in a large log unasked.
func (e *Engine) numberedPatterns(ctx context.Context) ([]string, error) {
	var all []patterns.Pattern
	for _, s := range e.sources {
		if hasProse := s.table.Has(record.Message) || s.table.Unknown > 0; !hasProse || s.patterns == nil && e.size() > unaskedText {
			continue
		}
		set, err := e.patternsOf(ctx, s)
		if err != nil {
			return nil, err
		}
		all = append(all, set.Patterns...)
	}
	slices.SortStableFunc(all, func(a, b patterns.Pattern) int { return b.Count - a.Count })
	var templates []string
	for _, p := range all {
		if len(templates) < offeredPatterns && p.Count > 2 && strings.Contains(p.Template, patterns.Wildcard) && !slices.Contains(templates, p.Template) {
			templates = append(templates, p.Template)
		}
	}
	return templates, nil
}

func (e *Engine) size() (total int64) {
	for _, s := range e.sources {
		total += s.info.Size
	}
	return total
}

// progressSection charts the numbers of a common pattern that counts its steps, as "step 120 loss 0.43" does.
// It is empty where there is none, or where the records have fields of their own to chart.
func (e *Engine) progressSection(ctx context.Context, v view.View, rows record.Rows) (doc.Section, error) {
	if e.size() > unaskedText || v.Filter != "" || len(dataset.Results(rows)) > 0 {
		return doc.Section{}, nil
	}
	templates, err := e.numberedPatterns(ctx)
	if err != nil {
		return doc.Section{}, err
	}
	for _, template := range templates[:min(len(templates), triedPatterns)] {
		v.Question.Pattern = template
		numbers, err := e.patternRows(ctx, v)
		if err != nil {
			return doc.Section{}, err
		}
		if charts := explore.AgainstSteps(numbers, progressCharts); len(charts) > 0 {
			return doc.Section{Title: "Progress", Text: "From the lines of the pattern “" + template + "”.", Charts: charts}, nil
		}
	}
	return doc.Section{}, nil
}

// patternRows returns a record for each line of the question's pattern, with its numbers as fields.
func (e *Engine) patternRows(ctx context.Context, v view.View) (record.Rows, error) {
	template := v.Question.Pattern
	var tables []*record.Table
	for _, s := range e.sources {
		set, err := e.patternsOf(ctx, s)
		if err != nil {
			return record.Rows{}, err
		}
		if set.Index(template) < 0 {
			continue
		}
		if s.numbers == nil || s.numbersOf != template {
			numbers, err := set.Numbers(ctx, s.text, s.table, template)
			if err != nil {
				return record.Rows{}, err
			}
			s.numbers, s.numbersOf = numbers, template
		}
		tables = append(tables, s.numbers)
	}
	// The filter may name the pattern's own fields, which the dataset lacks.
	data, err := e.Dataset(view.View{SensorOffset: v.SensorOffset, Inputs: v.Inputs})
	if err != nil {
		return record.Rows{}, err
	}
	rows := data.Within(record.All(tables...), v.Time)
	f, err := filter.Parse(v.Filter)
	if err != nil {
		return rows, err
	}
	return f.Apply(rows)
}

package engine

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"tokscope/internal/analysis/digest"
	"tokscope/internal/analysis/patterns"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// PatternSets returns the patterns of each source, by its name.
func (e *Engine) PatternSets(ctx context.Context) (map[string]*patterns.Set, error) {
	sets := map[string]*patterns.Set{}
	for _, s := range e.sources {
		set, err := e.patternsOf(ctx, s)
		if err != nil {
			return nil, err
		}
		sets[s.info.Name] = set
	}
	return sets, nil
}

func (e *Engine) patternsOf(ctx context.Context, s *source) (*patterns.Set, error) {
	if s.patterns == nil {
		set, err := patterns.Find(ctx, s.text, e.progress(s))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.info.Name, err)
		}
		s.patterns = set
	}
	return s.patterns, nil
}

// Patterns returns the table of patterns.
func (e *Engine) Patterns(ctx context.Context, v view.View) (doc.Table, error) {
	rows, err := e.Rows(v)
	if err != nil {
		return doc.Table{}, err
	}
	sets, err := e.PatternSets(ctx)
	if err != nil {
		return doc.Table{}, err
	}
	return digest.Patterns(rows, sets), nil
}

// A PatternLines is a template and every line of one source that follows it.
type PatternLines struct {
	Source, Template string
	Lines            []int32
}

// PatternLines lists each source's patterns, the commonest first. Where the view has a filter,
// only the lines of the records in view count.
func (e *Engine) PatternLines(ctx context.Context, v view.View) ([]PatternLines, error) {
	rows, err := e.Rows(v)
	if err != nil {
		return nil, err
	}
	var all []PatternLines
	for _, s := range e.sources {
		set, err := e.patternsOf(ctx, s)
		if err != nil {
			return nil, err
		}
		found := make([]PatternLines, len(set.Patterns))
		for line := range linesInView(s, rows, scope(v) != "") {
			i := set.Of(line)
			found[i] = PatternLines{s.info.Name, set.Patterns[i].Template, append(found[i].Lines, int32(line))}
		}
		found = slices.DeleteFunc(found, func(p PatternLines) bool { return p.Lines == nil })
		slices.SortStableFunc(found, func(a, b PatternLines) int { return len(b.Lines) - len(a.Lines) })
		all = append(all, found...)
	}
	return all, nil
}

func linesInView(s *source, rows record.Rows, filtered bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		if !filtered {
			for line := 1; line <= s.info.Lines; line++ {
				if !yield(line) {
					return
				}
			}
			return
		}
		last := 0
		for r := range rows.All() {
			if r.Table() == s.table && r.Line() != last {
				last = r.Line()
				if !yield(last) {
					return
				}
			}
		}
	}
}

package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/analysis/diff"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// Words in a file's name that say which run it is.
var (
	goodRunWords = []string{"good", "pass", "passed", "passing", "ok", "success", "green", "working", "before", "old"}
	badRunWords  = []string{"bad", "fail", "failed", "failing", "failure", "broken", "red", "after", "new"}
)

// Diff returns how one log differs from another. The view's baseline is the good run. Without one, it is told
// from the names, else it is the log with fewer errors of its own. Of more than two, the last other log is the bad run.
func (e *Engine) Diff(ctx context.Context, v view.View) (diff.Result, error) {
	if len(e.sources) < 2 {
		return diff.Result{}, errors.New("it takes two logs: a good run and a bad one")
	}
	data, err := e.Dataset(v)
	if err != nil {
		return diff.Result{}, err
	}
	base := e.index(v.Compare.Base)
	first, second := max(base, 0), len(e.sources)-1
	if second == first {
		second--
	}
	passed, narrowed := passedLines(data, view.Place{}, "")
	var runs []*diff.Run
	for _, s := range []*source{e.sources[first], e.sources[second]} {
		kept := func(line int) bool { return !narrowed || passed[s.info.Name].Has(line) }
		run, err := diff.Read(ctx, s.table, s.text, kept, e.progress(s))
		if err != nil {
			return diff.Result{}, fmt.Errorf("%s: %w", s.info.Name, err)
		}
		runs = append(runs, run)
	}
	byName := goodness(e.sources[first].info.Name) - goodness(e.sources[second].info.Name)
	if base < 0 && (byName < 0 || byName == 0 && runs[0].OwnErrors(runs[1]) > runs[1].OwnErrors(runs[0])) {
		slices.Reverse(runs)
	}
	return diff.Compare(runs[0], runs[1]), nil
}

// goodness is above 0 for the name of a good run, and below for that of a bad one.
func goodness(name string) (score int) {
	for _, word := range strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if slices.Contains(goodRunWords, word) {
			score++
		}
		if slices.Contains(badRunWords, word) {
			score--
		}
	}
	return score
}

// DiffDocument returns a result's document, with the text of its lines.
func (e *Engine) DiffDocument(r diff.Result) (doc.Document, error) {
	d := r.Document()
	if len(e.sources) > 2 {
		d.Notes = append(d.Notes, fmt.Sprintf("Only %s and %s are compared line by line.", r.Good.Source, r.Bad.Source))
	}
	err := e.FillLines(&d)
	return d, err
}

// EntryText returns the first entry of a change, with its stack trace.
func (e *Engine) EntryText(r diff.Result, c diff.Change) (string, error) {
	s := e.sources[e.index(r.RefOf(c).Source)]
	var lines []string
	for n := c.Line; n <= min(c.LastLine, c.Line+maxTrace); n++ {
		line, err := s.line(n, maxLogLine)
		if err != nil {
			return "", err
		}
		lines = append(lines, line.Text)
	}
	return strings.Join(lines, "\n"), nil
}

// addDiff completes the Compare tab. Logs with nothing to measure are compared line by line.
// Two logs whose speeds are compared get the differences in their options and lines beneath.
func (e *Engine) addDiff(ctx context.Context, v view.View, c *doc.Comparison) error {
	bySource := record.SourceField.Name()
	hasSpeeds := c.Empty == ""
	if len(e.sources) < 2 || hasSpeeds && (len(e.sources) > 2 || !hasSetups(e.sources)) {
		return nil
	}
	if hasSpeeds {
		v.Compare.Base = e.sources[max(e.index(c.Chosen.Base), 0)].info.Name
	}
	if hasSpeeds && e.size() > unaskedText {
		good := e.index(v.Compare.Base)
		c.Document.Sections = append(c.Document.Sections, diff.Options(e.sources[good].table, e.sources[1-good].table).Sections()...)
		return nil
	}
	result, err := e.Diff(ctx, v)
	if err != nil {
		return err
	}
	d, err := e.DiffDocument(result)
	if err != nil {
		return err
	}
	if hasSpeeds {
		for _, s := range d.Sections {
			s.Folded = true
			c.Document.Sections = append(c.Document.Sections, s)
		}
		return nil
	}
	*c = doc.Comparison{
		Chosen: view.Comparison{By: bySource, Base: result.Good.Source}, Bys: []doc.Choice{{Name: bySource, Title: "Log"}}, Document: d,
	}
	for _, s := range e.sources {
		c.Bases = append(c.Bases, s.info.Name)
	}
	return nil
}

func hasSetups(sources []*source) bool {
	return !slices.ContainsFunc(sources, func(s *source) bool { return len(s.table.Setups) == 0 })
}

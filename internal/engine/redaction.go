package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tokscope/internal/analysis/filter"
	"tokscope/internal/api"
	"tokscope/internal/input/text"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
	"tokscope/internal/share/redact"
)

// A Redacted is the work in hand as others are to see it.
type Redacted struct {
	Engine *Engine
	View   view.View
	// Warnings say where the view could not be carried over.
	Warnings []string
	// FilterDropped says that View selects more than the user's view does.
	FilterDropped bool

	redactor *redact.Redactor // nil where redaction is off
	byLines  bool             // a filter on hidden text became a list of lines
}

// redacted is a copy of the sources, kept since one dialog makes several forms.
type redacted struct {
	redaction api.Redaction
	marked    doc.Ref // a line that is kept because the user is looking at it
	engine    *Engine // its sources are in the order of the originals
	redactor  *redact.Redactor
	kept      []*record.LineSet // for each source; nil for all its lines
}

// Redacted reads the sources again with their private values hidden, so that nothing worked out
// from them can hold one. It fails rather than let a measurement change.
func (e *Engine) Redacted(ctx context.Context, v view.View, redaction api.Redaction) (Redacted, error) {
	if redaction.Off {
		return e.unredacted(ctx, v), nil
	}
	var marked doc.Ref
	if v.Tab == view.Log && len(e.sources) > 0 {
		marked = doc.Ref{Source: e.sources[max(0, e.index(v.Log.Source))].info.Name, Line: v.Log.Line}
	}
	if r := e.redacted; r == nil || r.marked != marked || r.redaction.Whole != redaction.Whole || !slices.Equal(r.redaction.Words, redaction.Words) {
		e.redacted = nil
		redaction.Words = slices.Clone(redaction.Words)
		r = &redacted{redaction: redaction, marked: marked}
		if err := e.redact(ctx, r); err != nil {
			return Redacted{}, err
		}
		e.redacted = r
	}
	return e.carryView(ctx, e.redacted, v)
}

// unredacted is the work as it is, less a filter that has a mistake in it.
func (e *Engine) unredacted(ctx context.Context, v view.View) Redacted {
	shown := Redacted{Engine: e, View: v}
	if v.Filter == "" {
		return shown
	}
	var mistake *filter.Error
	if _, _, err := e.explored(ctx, v); errors.As(err, &mistake) && mistake.Filter == v.Filter {
		shown.View.Filter, shown.FilterDropped = "", true
		shown.Warnings = []string{mistakeWarning("filter")}
	}
	return shown
}

// redact fills r with the fewest lines that give the same findings.
func (e *Engine) redact(ctx context.Context, r *redacted) error {
	r.redactor = redact.New(r.redaction.Words)
	logs := make([]*redact.Log, len(e.sources))
	for i, s := range e.sources {
		logs[i] = redact.NewLog(s.text, s.table)
		logs[i].Progress = e.progress(s)
		r.redactor.String(s.info.Name)
		if err := r.redactor.Learn(ctx, logs[i]); err != nil {
			return fmt.Errorf("%s: %w", s.info.Name, err)
		}
	}
	extents := make([][]*record.LineSet, len(logs))
	var found []doc.Finding
	if !r.redaction.Whole {
		var err error
		if found, err = e.allFindings(); err != nil {
			return err
		}
		for i, s := range e.sources {
			extents[i] = logs[i].Extents(citedLines(s.info.Name, found, r.marked))
		}
	}
	for {
		if err := e.copySources(ctx, r, logs, extents); err != nil {
			return err
		}
		if !slices.ContainsFunc(r.kept, func(lines *record.LineSet) bool { return lines != nil }) {
			return nil
		}
		again, err := r.engine.allFindings()
		if err != nil || slices.EqualFunc(found, again, sameFinding) {
			return err
		}
		for i := range extents {
			extents[i] = extents[i][min(1, len(extents[i])):]
		}
	}
}

// allFindings judges the sources with no choice of the user's, and leaves what e has worked out as it is.
func (e *Engine) allFindings() ([]doc.Finding, error) {
	return (&Engine{sources: e.sources}).Findings(view.View{})
}

func sameFinding(a, b doc.Finding) bool {
	return a.ID == b.ID && a.Severity == b.Severity && a.Failure == b.Failure && a.At.Line == b.At.Line &&
		maps.Equal(a.Values, b.Values) && slices.EqualFunc(a.Options, b.Options, func(x, y doc.Option) bool { return x.Name == y.Name })
}

func citedLines(source string, found []doc.Finding, marked doc.Ref) []int {
	var lines []int
	if marked.Source == source {
		lines = append(lines, marked.Line)
	}
	for _, f := range found {
		if f.At.Source == source {
			lines = append(append(lines, f.At.Line, f.EndLine), f.Cited...)
		}
	}
	return lines
}

func (e *Engine) copySources(ctx context.Context, r *redacted, logs []*redact.Log, extents [][]*record.LineSet) error {
	r.engine = &Engine{Progress: e.Progress, Spool: e.Spool, KeepRepeats: true}
	r.kept = make([]*record.LineSet, len(logs))
	for i, s := range e.sources {
		hidden := r.redactor.String(s.info.Name)
		name := hidden
		for n := 2; r.engine.index(name) >= 0; n++ {
			name = fmt.Sprintf("%s (%d)", hidden, n)
		}
		var attempts []redact.Options
		for _, lines := range append(slices.Clip(extents[i]), nil) {
			attempts = append(attempts, redact.Options{Keep: lines})
		}
		var err error
		if r.kept[i], err = e.copySource(ctx, r, s, logs[i], name, append(attempts, redact.Options{InPlace: true})); err != nil {
			return err
		}
	}
	return nil
}

// copySource adds to r.engine the first attempt that has the results of s, and returns the lines that it kept.
func (e *Engine) copySource(ctx context.Context, r *redacted, s *source, log *redact.Log, name string, attempts []redact.Options) (*record.LineSet, error) {
	reading := s.reading
	reading.Meanings = nil
	for field, meaning := range s.reading.Meanings {
		if reading.Meanings == nil {
			reading.Meanings = map[string]string{}
		}
		reading.Meanings[r.redactor.String(field)] = meaning
	}
	var line int
	for _, opts := range attempts {
		spool, err := text.NewSpool(e.Spool)
		if err != nil {
			return nil, err
		}
		if err := r.redactor.Copy(ctx, spool, log, opts); err != nil {
			return nil, fmt.Errorf("%s: %w", s.info.Name, err)
		}
		blob, err := spool.Blob()
		if err != nil {
			return nil, err
		}
		alone := New()
		if _, err := alone.Add(ctx, name, blob, reading, e.progress(s)); err != nil {
			return nil, err
		}
		copied := alone.sources[0]
		var same bool
		line, same = redact.SameResults(s.table, copied.table)
		if same {
			r.engine.sources = append(r.engine.sources, copied)
			return opts.Keep, nil
		}
	}
	if len(r.redaction.Words) > 0 {
		return nil, fmt.Errorf("hiding those words would change the figures of %s at line %d. Leave out the words that the log's format needs", s.info.Name, line)
	}
	return nil, fmt.Errorf("redaction would change the figures of %s at line %d. Turn it off, and edit the log instead", s.info.Name, line)
}

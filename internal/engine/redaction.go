package engine

import (
	"context"
	"fmt"
	"io"
	"slices"

	"tokscope/internal/api"
	"tokscope/internal/input/text"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
	"tokscope/internal/share/redact"
)

// A Redacted is the work in hand as others are to see it.
type Redacted struct {
	Engine   *Engine
	View     view.View
	Replaced []doc.Replaced
}

// redacted is a copy of the sources with the same words hidden, kept since one dialog makes several forms.
type redacted struct {
	words    []string
	engine   *Engine
	redactor *redact.Redactor
	names    map[string]string // of the sources, before and after
}

// transcriptFormats print a chat between their timings.
var transcriptFormats = []string{"ollama", "llama-cli", "mlx", "koboldcpp"}

// Redacted reads the sources again with their private values hidden, so that nothing worked out
// from them can hold one. It fails rather than let a measurement change.
func (e *Engine) Redacted(ctx context.Context, v view.View, redaction api.Redaction) (Redacted, error) {
	if redaction.Off {
		return Redacted{Engine: e, View: v}, nil
	}
	if e.redacted == nil || !slices.Equal(e.redacted.words, redaction.Words) {
		e.redacted = nil
		r, err := e.redact(ctx, redaction.Words)
		if err != nil {
			return Redacted{}, err
		}
		e.redacted = r
	}
	r := e.redacted
	return Redacted{r.engine, r.view(v), r.redactor.Replaced()}, nil
}

func (e *Engine) redact(ctx context.Context, words []string) (*redacted, error) {
	r := &redacted{
		words: slices.Clone(words), engine: &Engine{Progress: e.Progress, Spool: e.Spool},
		redactor: redact.New(words), names: map[string]string{},
	}
	// A name that one line gives away is hidden in all, so every source is gone through once beforehand.
	for _, s := range e.sources {
		r.redactor.String(s.info.Name)
		if err := r.redactor.Copy(ctx, io.Discard, e.watched(s), redact.Options{InPlace: true}); err != nil {
			return nil, fmt.Errorf("%s: %w", s.info.Name, err)
		}
	}
	for _, s := range e.sources {
		name := r.redactor.String(s.info.Name)
		for n := 2; r.engine.index(name) >= 0; n++ {
			name = fmt.Sprintf("%s (%d)", r.redactor.String(s.info.Name), n)
		}
		r.names[s.info.Name] = name
		if err := e.redactSource(ctx, r, s, name); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (e *Engine) redactSource(ctx context.Context, r *redacted, s *source, name string) error {
	transcript := slices.ContainsFunc(s.info.Formats, func(f string) bool { return slices.Contains(transcriptFormats, f) })
	reading := view.Reading{Format: s.reading.Format}
	for field, meaning := range s.reading.Meanings {
		if reading.Meanings == nil {
			reading.Meanings = map[string]string{}
		}
		reading.Meanings[r.redactor.String(field)] = meaning
	}
	var line int
	for _, inPlace := range []bool{false, true} {
		spool, err := text.NewSpool(e.Spool)
		if err != nil {
			return err
		}
		if err := r.redactor.Copy(ctx, spool, e.watched(s), redact.Options{Transcript: transcript, InPlace: inPlace}); err != nil {
			return fmt.Errorf("%s: %w", s.info.Name, err)
		}
		blob, err := spool.Blob()
		if err != nil {
			return err
		}
		if _, err := r.engine.Add(ctx, name, blob, reading, e.progress(s)); err != nil {
			return err
		}
		var same bool
		if line, same = sameMeasurements(s.table, r.engine.sources[r.engine.index(name)].table); same {
			return nil
		}
	}
	if len(r.words) > 0 {
		return fmt.Errorf("hiding those words would change the figures of %s at line %d. Leave out the words that the log's format needs", s.info.Name, line)
	}
	return fmt.Errorf("redaction would change the figures of %s at line %d. Turn it off, and edit the log instead", s.info.Name, line)
}

// sameMeasurements reports whether two tables have the same figures on the same lines, or else where they first differ.
func sameMeasurements(a, b *record.Table) (line int, same bool) {
	isMeasurement := func(r record.Row) bool { return r.Kind() != record.Other && r.Kind() != record.Event }
	as, bs := record.All(a).Where(isMeasurement), record.All(b).Where(isMeasurement)
	fields := slices.DeleteFunc(a.OwnFields(), func(f record.Field) bool { return f.Unit() == record.Words })
	for i := range min(as.Len(), bs.Len()) {
		x, y := as.At(i), bs.At(i)
		if x.Kind() != y.Kind() || x.Status() != y.Status() || slices.ContainsFunc(fields, func(f record.Field) bool { return x.Value(f) != y.Value(f) }) {
			return min(x.Line(), y.Line()), false
		}
	}
	switch {
	case as.Len() > bs.Len():
		return as.At(bs.Len()).Line(), false
	case as.Len() < bs.Len():
		return bs.At(as.Len()).Line(), false
	}
	return a.Lines, a.Lines == b.Lines
}

// view hides in a view what was hidden in the sources, so that it selects the same records.
func (r *redacted) view(v view.View) view.View {
	hide := func(texts ...*string) {
		for _, s := range texts {
			if name, isSource := r.names[*s]; isSource {
				*s = name
			} else {
				*s = r.redactor.String(*s)
			}
		}
	}
	hide(&v.Filter, &v.Warmup, &v.Discard, &v.Records.Sort, &v.Compare.Base, &v.Compare.By, &v.Compare.Value,
		&v.Log.Source, &v.Log.Search, &v.Log.Pattern,
		&v.Question.X, &v.Question.Y, &v.Question.Colour, &v.Question.Panels, &v.Question.Pattern)
	v.Records.Columns, v.Compare.Match = slices.Clone(v.Records.Columns), slices.Clone(v.Compare.Match)
	for _, names := range [][]string{v.Records.Columns, v.Compare.Match} {
		for i := range names {
			hide(&names[i])
		}
	}
	return v
}

// watched returns the text of s, reporting progress as it is read.
func (e *Engine) watched(s *source) io.Reader {
	return io.NewSectionReader(text.Counted(s.text.Blob(), e.progress(s)), 0, s.info.Size)
}

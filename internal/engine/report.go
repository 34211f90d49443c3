package engine

import (
	"context"
	"fmt"
	"io"
	"slices"

	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
	"tokscope/internal/output/render"
	"tokscope/internal/output/report"
	"tokscope/internal/share/bundle"
)

const (
	maxExcerpts    = 30
	excerptContext = 2   // lines on either side
	maxExcerptLine = 400 // characters
)

// Report returns the Overview, and the comparison or the question in view, as text, Markdown, chat or HTML.
func (e *Engine) Report(ctx context.Context, v view.View, format doc.Format, redaction api.Redaction) ([]byte, error) {
	shown, err := e.Redacted(ctx, v, redaction)
	if err != nil {
		return nil, err
	}
	r, err := shown.Engine.report(ctx, shown.View)
	if err != nil {
		return nil, err
	}
	switch format {
	case doc.HTML:
		if r.Excerpts, err = shown.Engine.excerpts(r.Documents[0].Findings); err != nil {
			return nil, err
		}
		return report.HTML(r)
	case doc.Markdown:
		return []byte(render.Markdown(r)), nil
	case doc.Chat:
		return []byte(render.Chat(r)), nil
	default:
		return []byte(render.Text(r)), nil
	}
}

func (e *Engine) report(ctx context.Context, v view.View) (doc.Report, error) {
	d, err := e.Overview(ctx, v)
	if err != nil {
		return doc.Report{}, err
	}
	r := doc.Report{Sources: e.Sources(), Scope: scope(v), Documents: []doc.Document{d}}
	chosen := v.Compare.By != "" || v.Compare.Base != "" || v.Compare.Value != "" || v.Compare.Match != nil
	switch {
	case v.Tab == view.Explore:
		answer, err := e.Explore(ctx, v)
		if err != nil || answer.Empty != "" {
			return r, err
		}
		r.Documents = append(r.Documents, answer.Document)
	case v.Tab == view.Compare || chosen:
		c, err := e.Compare(ctx, v)
		if err != nil || c.Empty != "" {
			return r, err
		}
		r.Documents = append(r.Documents, c.Document)
	}
	return r, nil
}

func (e *Engine) excerpts(found []doc.Finding) ([]doc.Excerpt, error) {
	var excerpts []doc.Excerpt
	for _, f := range found {
		i := e.index(f.At.Source)
		if i < 0 || f.At.Line == 0 || len(excerpts) == maxExcerpts || slices.ContainsFunc(excerpts, func(x doc.Excerpt) bool { return x.At == f.At }) {
			continue
		}
		s, x := e.sources[i], doc.Excerpt{At: f.At}
		for n := max(1, f.At.Line-excerptContext); n <= min(s.text.Len(), f.At.Line+excerptContext); n++ {
			line, err := s.line(n, maxExcerptLine)
			if err != nil {
				return nil, err
			}
			x.Lines = append(x.Lines, line)
		}
		excerpts = append(excerpts, x)
	}
	return excerpts, nil
}

// maxBundle keeps a bundle, its redacted copy and their encodings within a browser's memory.
const maxBundle = 256 << 20

// Bundle returns the sources' text and the view, for a link or the one-file app, and what was hidden in them.
func (e *Engine) Bundle(ctx context.Context, v view.View, redaction api.Redaction) (bundle.Bundle, []doc.Replaced, error) {
	var size int64
	for _, s := range e.sources {
		size += s.info.Size
	}
	if size > maxBundle {
		return bundle.Bundle{}, nil, fmt.Errorf("a link or an app file holds at most %d MiB of logs. Share the report instead", maxBundle>>20)
	}
	shown, err := e.Redacted(ctx, v, redaction)
	if err != nil {
		return bundle.Bundle{}, nil, err
	}
	b := bundle.Bundle{View: shown.View}
	for _, s := range shown.Engine.sources {
		content := make([]byte, s.info.Size)
		if _, err := io.ReadFull(s.reader(), content); err != nil {
			return bundle.Bundle{}, nil, fmt.Errorf("%s can no longer be read: %w", s.info.Name, err)
		}
		b.Sources = append(b.Sources, bundle.Source{Name: s.info.Name, Text: content, Reading: s.reading})
	}
	return b, shown.Replaced, nil
}

func (s *source) reader() io.Reader { return io.NewSectionReader(s.text.Blob(), 0, s.info.Size) }

package engine

import (
	"context"
	"slices"

	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
	"tokscope/internal/output/render"
	"tokscope/internal/output/report"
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

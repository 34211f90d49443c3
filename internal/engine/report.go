package engine

import (
	"context"

	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
	"tokscope/internal/output/render"
	"tokscope/internal/output/report"
)

// Report returns the comparison or the question in view, and then the Overview, as text, Markdown, chat or HTML.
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
	r := doc.Report{Sources: e.Sources(), Scope: scope(v)}
	switch v.Tab {
	case view.Explore:
		x, err := e.Explore(ctx, v)
		if err != nil {
			return r, err
		}
		if x.Empty == "" {
			r.Documents = append(r.Documents, x.Document)
		}
	case view.Compare:
		c, err := e.Compare(ctx, v)
		if err != nil {
			return r, err
		}
		if c.Empty == "" {
			r.Documents = append(r.Documents, c.Document)
		}
	}
	overview, err := e.Overview(ctx, v)
	r.Documents = append(r.Documents, overview)
	return r, err
}

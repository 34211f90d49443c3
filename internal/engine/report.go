package engine

import (
	"context"
	"strings"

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
	return shown.Report(ctx, format)
}

// Report is Engine.Report for work that is redacted already.
func (r Redacted) Report(ctx context.Context, format doc.Format) ([]byte, error) {
	content, err := r.Engine.report(ctx, r.View)
	if err != nil {
		return nil, err
	}
	content.Scope = r.scope()
	switch format {
	case doc.HTML:
		return report.HTML(content)
	case doc.Markdown:
		return []byte(render.Markdown(content)), nil
	case doc.Chat:
		return []byte(render.Chat(content)), nil
	default:
		return []byte(render.Text(content)), nil
	}
}

func (e *Engine) report(ctx context.Context, v view.View) (doc.Report, error) {
	r := doc.Report{Sources: e.Sources()}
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
	if len(r.Documents) > 0 && overview.Answer != nil && strings.TrimSuffix(overview.Answer.Text, ".") == r.Documents[0].Headline {
		overview.Answer = nil // the comparison has just said so
	}
	r.Documents = append(r.Documents, overview)
	return r, err
}

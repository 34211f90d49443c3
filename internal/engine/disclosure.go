package engine

import (
	"context"
	"fmt"

	"tokscope/internal/api"
	"tokscope/internal/input/text"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
	"tokscope/internal/share/redact"
)

// Disclosure returns what a share of the view will hold, for the user to look over.
func (e *Engine) Disclosure(ctx context.Context, v view.View, redaction api.Redaction) (doc.Disclosure, error) {
	shown, err := e.Redacted(ctx, v, redaction)
	if err != nil {
		return doc.Disclosure{}, err
	}
	d := doc.Disclosure{Warnings: shown.Warnings}
	if shown.redactor != nil {
		d.Replaced = shown.redactor.Replaced()
	}
	preview := redact.NewPreview(shown.redactor)
	for _, s := range shown.Engine.sources {
		log, err := preview.Add(ctx, s.info.Name, redact.NewLog(s.text, s.table))
		if err != nil {
			return d, fmt.Errorf("%s: %w", s.info.Name, err)
		}
		d.Logs = append(d.Logs, log)
	}
	d.FreeText, d.MoreFreeText = preview.FreeText()
	return d, nil
}

// EachLine calls visit for every line of every source, in order. Of a line that was redrawn, it gives each drawing.
func (e *Engine) EachLine(ctx context.Context, visit func(source string, l *text.Line)) error {
	for _, s := range e.sources {
		if err := s.text.Scan(ctx, text.Options{}, func(l *text.Line) { visit(s.info.Name, l) }); err != nil {
			return fmt.Errorf("%s: %w", s.info.Name, err)
		}
	}
	return nil
}

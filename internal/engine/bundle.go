package engine

import (
	"context"
	"fmt"
	"io"

	"tokscope/internal/api"
	"tokscope/internal/model/view"
	"tokscope/internal/share/bundle"
)

// maxBundle keeps a bundle, its redacted copy and their encodings within a browser's memory.
const maxBundle = 256 << 20

// Bundle returns the sources' text and the view, for a link or the one-file app.
// damage says, by name, why a source is only the start of its file.
func (e *Engine) Bundle(ctx context.Context, v view.View, redaction api.Redaction, damage map[string]string) (bundle.Bundle, error) {
	var size int64
	for _, s := range e.sources {
		size += s.info.Size
	}
	if size > maxBundle {
		return bundle.Bundle{}, fmt.Errorf("a link or an app file holds at most %d MiB of logs. Share the report instead", maxBundle>>20)
	}
	shown, err := e.Redacted(ctx, v, redaction)
	if err != nil {
		return bundle.Bundle{}, err
	}
	b := bundle.Bundle{View: shown.View}
	for i, s := range shown.Engine.sources {
		content := make([]byte, s.info.Size)
		if _, err := io.ReadFull(s.reader(), content); err != nil {
			return bundle.Bundle{}, fmt.Errorf("%s can no longer be read: %w", s.info.Name, err)
		}
		b.Sources = append(b.Sources, bundle.Source{Name: s.info.Name, Text: content, Reading: s.reading, Damage: damage[e.sources[i].info.Name]})
	}
	return b, nil
}

func (s *source) reader() io.Reader { return io.NewSectionReader(s.text.Blob(), 0, s.info.Size) }

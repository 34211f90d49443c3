package engine

import (
	"bytes"
	"testing"

	"tokscope/internal/api"
	"tokscope/internal/dev/synth"
	"tokscope/internal/model/view"
)

func BenchmarkOpen(b *testing.B) {
	for _, kind := range synth.Kinds {
		var log bytes.Buffer
		read := func() *Engine {
			e := New()
			must(e.Add(ctx, "a.log", bytes.NewReader(log.Bytes()), view.Reading{}, nil))
			return e
		}
		b.Run(kind.Name, func(b *testing.B) {
			if err := kind.Write(&log, 50e6); err != nil {
				b.Fatal(err)
			}
			b.Run("read", func(b *testing.B) {
				b.SetBytes(int64(log.Len()))
				for b.Loop() {
					read()
				}
			})
			b.Run("redact", func(b *testing.B) {
				b.SetBytes(int64(log.Len()))
				e := read()
				for b.Loop() {
					e.forget()
					must(e.Redacted(ctx, view.View{}, api.Redaction{}))
				}
			})
			b.Run("overview", func(b *testing.B) {
				b.SetBytes(int64(log.Len()))
				e := read()
				for b.Loop() {
					e.forget()
					e.sources[0].patterns = nil
					must(e.Overview(ctx, view.View{}))
				}
			})
		})
	}
}

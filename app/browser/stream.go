//go:build js

package browser

import (
	"errors"
	"io"
	"syscall/js"
)

const streamBuffer = 2 << 20

// A Stream reads a blob in order, while the browser reads ahead. It uses one buffer throughout,
// since the system's work on fresh pages would be a fifth of the time that a log takes.
type Stream struct{ reader, buffer js.Value }

// Stream returns a stream from offset on. Not every browser has one that takes a buffer.
func (b Blob) Stream(offset int64) (s *Stream, ok bool) {
	err := Try(func() {
		reader := b.Value.Call("slice", offset).Call("stream").Call("getReader", map[string]any{"mode": "byob"})
		s = &Stream{reader, js.Global().Get("ArrayBuffer").New(streamBuffer)}
	})
	return s, err == nil
}

// Next waits for some more bytes, as a Uint8Array that lasts until the next call.
func (s *Stream) Next() (js.Value, error) {
	result, err := await(s.reader.Call("read", js.Global().Get("Uint8Array").New(s.buffer)))
	if err != nil || result.Get("done").Bool() {
		return js.Undefined(), errors.Join(err, io.EOF)
	}
	s.buffer = result.Get("value").Get("buffer")
	return result.Get("value"), nil
}

// Close ends the stream, which may be nil.
func (s *Stream) Close() {
	if s != nil {
		_, _ = await(s.reader.Call("cancel")) // it fails only if the stream already has
	}
}

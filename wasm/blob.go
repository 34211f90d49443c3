//go:build js

package main

import (
	"errors"
	"io"
	"slices"
	"syscall/js"

	"tokscope/app/browser"
	"tokscope/internal/input/text"
)

// Each read is a round trip to another process. Reads in order double up to window, and then become a stream.
const window = 1 << 20

var errUnreadable = errors.New("it has changed on disk, been moved, or no longer fits in the browser's memory. Add it again, or use “Follow a file” if it is still being written")

// A blobReader is a browser's Blob as a text.Blob.
type blobReader struct {
	blob browser.Blob
	size int64

	held       js.Value // a Uint8Array of the bytes from start to end
	start, end int64
	stream     *browser.Stream // from end on, or nil
}

func newBlobReader(b browser.Blob) *blobReader { return &blobReader{blob: b, size: b.Size()} }

func (r *blobReader) Size() int64 { return r.size }

func (r *blobReader) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		at := offset + int64(n)
		if at >= r.size {
			return n, io.EOF
		}
		if at < r.start || at >= r.end {
			if err := r.fetch(at, int64(len(p)-n)); err != nil {
				return n, err
			}
		}
		n += js.CopyBytesToGo(p[n:], r.held.Call("subarray", at-r.start))
	}
	return n, nil
}

// fetch reads ahead only where reading is in order, so that a jump to a line stays cheap.
func (r *blobReader) fetch(at, wanted int64) error {
	switch inOrder := at == r.end; {
	case !inOrder:
		r.stream.Close()
		r.stream = nil
	case r.stream == nil && r.end-r.start >= window:
		r.stream, _ = r.blob.Stream(at)
		fallthrough
	default:
		wanted = max(wanted, min(2*(r.end-r.start), 4*window))
	}
	bytes, err := r.read(at, min(at+wanted, r.size))
	if err != nil {
		r.stream, r.start, r.end = nil, 0, 0
		return errUnreadable
	}
	r.held, r.start, r.end = bytes, at, at+int64(bytes.Length())
	return nil
}

// read returns the bytes from start to end, or where there is a stream as many as it has.
func (r *blobReader) read(start, end int64) (bytes js.Value, err error) {
	if r.stream != nil {
		return r.stream.Next()
	}
	bytes, err = r.blob.Read(start, end)
	if err == nil && int64(bytes.Length()) != end-start {
		err = io.ErrUnexpectedEOF
	}
	return bytes, err
}

// spoolPart is how many bytes a spool collects before it moves them to a blob.
const spoolPart = 1 << 20

// A spool collects bytes in blobs, outside the program's memory.
type spool struct {
	parts   []browser.Blob
	pending []byte
}

func newSpool() *spool { return &spool{} }

func (s *spool) Write(p []byte) (int, error) {
	s.pending = append(s.pending, p...)
	if len(s.pending) >= spoolPart {
		s.parts = append(s.parts, browser.NewBlob(s.pending))
		s.pending = s.pending[:0]
	}
	return len(p), nil
}

func textSpool() (text.Spool, error) { return newSpool(), nil }

func (s *spool) joined() browser.Blob {
	rest := browser.SmallBlob(s.pending)
	if len(s.parts) == 0 && len(s.pending) <= browser.MaxSmall {
		return rest
	}
	return browser.Join("", append(slices.Clip(s.parts), rest)...)
}

func (s *spool) Blob() (text.Blob, error) { return newBlobReader(s.joined()), nil }

func readAll(b text.Blob) ([]byte, error) {
	data := make([]byte, b.Size())
	_, err := b.ReadAt(data, 0)
	return data, err
}

//go:build js

package main

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"syscall/js"

	"tokscope/app/browser"
	"tokscope/internal/text"
)

// Each read is a round trip to another process, so a pass over a source asks for several windows ahead.
const (
	window       = 2 << 20
	windowsAhead = 4
)

var errUnreadable = errors.New("it has changed on disk, been moved, or no longer fits in the browser's memory. Add it again")

// A blobReader is a browser's Blob as a text.Blob.
type blobReader struct {
	blob browser.Blob
	size int64

	held       js.Value // a Uint8Array of the bytes from start to end
	start, end int64
	ahead      []func() (js.Value, error) // wait for the windows that follow end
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
	var buffer js.Value
	var err error
	if at == r.end && r.end-r.start >= window/2 {
		for next := at + int64(len(r.ahead))*window; len(r.ahead) <= windowsAhead && next < r.size; next += window {
			r.ahead = append(r.ahead, r.blob.Fetch(next, next+window))
		}
		buffer, err = r.ahead[0]()
		wanted, r.ahead = window, slices.Delete(r.ahead, 0, 1)
	} else {
		if r.ahead = nil; at == r.end {
			wanted = max(wanted, 2*(r.end-r.start))
		}
		err = browser.Try(func() {
			buffer = js.Global().Get("FileReaderSync").New().Call("readAsArrayBuffer", r.blob.Value.Call("slice", at, at+wanted))
		})
	}
	end := min(at+wanted, r.size)
	if err != nil || int64(buffer.Get("byteLength").Int()) != end-at {
		r.ahead = nil
		return errUnreadable
	}
	r.held, r.start, r.end = js.Global().Get("Uint8Array").New(buffer), at, end
	return nil
}

// A spool collects bytes in blobs, outside the program's memory.
type spool struct {
	*bufio.Writer
	parts *blobList
}

type blobList []browser.Blob

func (l *blobList) Write(p []byte) (int, error) {
	*l = append(*l, browser.NewBlob(p))
	return len(p), nil
}

func newSpool() spool {
	parts := new(blobList)
	return spool{bufio.NewWriterSize(parts, 1<<20), parts}
}

func textSpool() (text.Spool, error) { return newSpool(), nil }

func (s spool) joined() browser.Blob {
	_ = s.Flush() // a blobList takes every write
	return browser.Join("", *s.parts...)
}

func (s spool) Blob() (text.Blob, error) { return newBlobReader(s.joined()), nil }

func readAll(b text.Blob) ([]byte, error) {
	data := make([]byte, b.Size())
	_, err := b.ReadAt(data, 0)
	return data, err
}

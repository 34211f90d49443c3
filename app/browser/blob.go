//go:build js

package browser

import (
	"syscall/js"

	"tokscope/app/host"
)

// A Blob is bytes that the browser keeps outside the program's memory. A File is one.
// Its Value is a JavaScript Blob, or the Uint8Array of a SmallBlob.
type Blob struct{ Value js.Value }

// MaxSmall is the most bytes that should go in a SmallBlob.
const MaxSmall = 16 << 10

// SmallBlob returns a copy of data in the browser's own heap. Making, reading or storing a real
// Blob is a round trip to another process, which thousands of short logs cannot afford.
func SmallBlob(data []byte) Blob {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return Blob{array}
}

// NewBlob returns a copy of data.
func NewBlob(data []byte) Blob { return Join("", SmallBlob(data)) }

func (b Blob) small() bool { return b.Value.Get("size").IsUndefined() }

// Join returns the blobs end to end, with a media type that may be empty. It copies no bytes.
func Join(mediaType string, blobs ...Blob) Blob {
	parts := make([]any, len(blobs))
	for i, b := range blobs {
		parts[i] = b.Value
	}
	return Blob{js.Global().Get("Blob").New(parts, map[string]any{"type": mediaType})}
}

// Size returns the number of bytes.
func (b Blob) Size() int64 {
	if b.small() {
		return int64(b.Value.Length())
	}
	return int64(b.Value.Get("size").Float())
}

// Read returns the bytes from start to end as a Uint8Array. It works only in a worker.
func (b Blob) Read(start, end int64) (bytes js.Value, err error) {
	if b.small() {
		return b.Value.Call("subarray", start, end), nil
	}
	err = Try(func() {
		buffer := js.Global().Get("FileReaderSync").New().Call("readAsArrayBuffer", b.Value.Call("slice", start, end))
		bytes = js.Global().Get("Uint8Array").New(buffer)
	})
	return bytes, err
}

func (b Blob) url() (url js.Value, revoke func()) {
	urls := js.Global().Get("URL")
	url = urls.Call("createObjectURL", b.Value)
	return url, func() { urls.Call("revokeObjectURL", url) }
}

func blobsOf(array js.Value) []host.Blob {
	blobs := make([]host.Blob, array.Length())
	for i := range blobs {
		blobs[i] = Blob{array.Index(i)}
	}
	return blobs
}

// Array returns blobs as a JavaScript array.
func Array(blobs []Blob) js.Value {
	array := js.Global().Get("Array").New()
	for _, b := range blobs {
		array.Call("push", b.Value)
	}
	return array
}

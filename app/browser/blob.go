//go:build js

package browser

import (
	"syscall/js"

	"tokscope/app/host"
)

// A Blob is bytes that the browser keeps outside the program's memory. A File is one.
type Blob struct{ Value js.Value }

// NewBlob returns a copy of data.
func NewBlob(data []byte) Blob {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return Blob{js.Global().Get("Blob").New([]any{array})}
}

// Join returns the blobs end to end, with a media type that may be empty. It copies no bytes.
func Join(mediaType string, blobs ...Blob) Blob {
	parts := make([]any, len(blobs))
	for i, b := range blobs {
		parts[i] = b.Value
	}
	return Blob{js.Global().Get("Blob").New(parts, map[string]any{"type": mediaType})}
}

// Size returns the number of bytes.
func (b Blob) Size() int64 { return int64(b.Value.Get("size").Float()) }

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

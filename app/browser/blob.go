//go:build js

package browser

import (
	"fmt"
	"syscall/js"
	"time"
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

// Text waits for the bytes as text.
func (b Blob) Text() (string, error) {
	text, err := await(b.Value.Call("text"))
	return text.String(), err
}

func (b Blob) url() (url js.Value, revoke func()) {
	urls := js.Global().Get("URL")
	url = urls.Call("createObjectURL", b.Value)
	return url, func() { urls.Call("revokeObjectURL", url) }
}

// Download gives the user b as a file.
func Download(name string, b Blob) {
	url, revoke := Join("application/octet-stream", b).url()
	link := document().Call("createElement", "a")
	link.Set("href", url)
	link.Set("download", name)
	link.Call("click")
	time.AfterFunc(time.Minute, revoke) // nothing says when the browser has taken it
}

// PNG waits for an SVG picture at twice its size.
func PNG(svg string) (Blob, error) {
	const scale = 2
	url, revoke := Join("image/svg+xml", NewBlob([]byte(svg))).url()
	defer revoke()
	image := js.Global().Get("Image").New()
	image.Set("src", url)
	if _, err := await(image.Call("decode")); err != nil {
		return Blob{}, fmt.Errorf("the chart could not be drawn: %w", err)
	}
	width, height := scale*image.Get("naturalWidth").Int(), scale*image.Get("naturalHeight").Int()
	canvas := js.Global().Get("OffscreenCanvas").New(width, height)
	canvas.Call("getContext", "2d").Call("drawImage", image, 0, 0, width, height)
	png, err := await(canvas.Call("convertToBlob"))
	return Blob{png}, err
}

// Blobs returns the blobs of a JavaScript array.
func Blobs(array js.Value) []Blob {
	blobs := make([]Blob, array.Length())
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

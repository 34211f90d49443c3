//go:build js

package browser

import (
	"errors"
	"fmt"
	"syscall/js"
	"time"

	"tokscope/app/host"
)

type files struct{}

func (files) NewBlob(data []byte) host.Blob { return NewBlob(data) }

func (files) Join(parts []host.Blob) host.Blob {
	blobs := make([]Blob, len(parts))
	for i, part := range parts {
		blobs[i] = part.(Blob)
	}
	return Join("", blobs...)
}

func (files) Download(name string, b host.Blob) {
	url, revoke := Join("application/octet-stream", b.(Blob)).url()
	link := document().Call("createElement", "a")
	link.Set("href", url)
	link.Set("download", name)
	link.Call("click")
	time.AfterFunc(time.Minute, revoke) // nothing says when the browser has taken it
}

// Copy gives the clipboard a promise of the text, because WebKit allows a write only during the click.
func (files) Copy() func(host.Blob) error {
	clipboard := js.Global().Get("navigator").Get("clipboard")
	if !clipboard.Truthy() || !js.Global().Get("ClipboardItem").Truthy() {
		return func(host.Blob) error { return errors.New("this page has no clipboard") }
	}
	text := js.Global().Get("Promise").Call("withResolvers")
	item := js.Global().Get("ClipboardItem").New(map[string]any{"text/plain": text.Get("promise")})
	written := make(chan error, 1)
	write := clipboard.Call("write", []any{item})
	go func() {
		_, err := await(write)
		written <- err
	}()
	return func(b host.Blob) error {
		text.Call("resolve", Join("text/plain", b.(Blob)).Value)
		return <-written
	}
}

// PNG draws the picture at twice its size.
func (files) PNG(svg string) (host.Blob, error) {
	const scale = 2
	url, revoke := Join("image/svg+xml", NewBlob([]byte(svg))).url()
	defer revoke()
	image := js.Global().Get("Image").New()
	image.Set("src", url)
	if _, err := await(image.Call("decode")); err != nil {
		return nil, fmt.Errorf("the chart could not be drawn: %w", err)
	}
	width, height := scale*image.Get("naturalWidth").Int(), scale*image.Get("naturalHeight").Int()
	canvas := js.Global().Get("OffscreenCanvas").New(width, height)
	canvas.Call("getContext", "2d").Call("drawImage", image, 0, 0, width, height)
	png, err := await(canvas.Call("convertToBlob"))
	return Blob{png}, err
}

func (files) AppFile() (host.Blob, error) {
	file, err := await(glue().Call("appFile"))
	return Blob{file}, err
}

func (files) Embedded() host.Blob {
	if bundle := glue().Get("bundle"); bundle.Truthy() {
		return Blob{bundle}
	}
	return nil
}

func (files) PickTail() func() (host.Tail, error) {
	if !js.Global().Get("showOpenFilePicker").Truthy() {
		return func() (host.Tail, error) {
			return nil, errors.New("this browser cannot read a file as it grows. Use Chrome or Edge, or run “tokscope watch FILE” in a terminal")
		}
	}
	picked := glue().Call("pickTail")
	return func() (host.Tail, error) {
		value, err := await(picked)
		if err != nil || !value.Truthy() {
			return nil, err
		}
		return tail{value}, nil
	}
}

// A tail is the object of that name in intake.js.
type tail struct{ value js.Value }

func (t tail) Name() string { return t.value.Get("name").String() }
func (t tail) Close()       { t.value.Call("close") }

func (t tail) Next() host.Growth {
	growth, _ := await(t.value.Call("next")) // it reports a failure as trouble
	return host.Growth{Text: Blob{growth.Get("text")}, Restarted: growth.Get("restarted").Bool(), Trouble: growth.Get("trouble").String()}
}

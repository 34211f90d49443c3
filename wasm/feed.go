//go:build js

package main

import (
	"context"
	"slices"
	"syscall/js"
	"time"

	"tokscope/app/browser"
)

// Batches of split lines go from one worker to another through a port. Each is a Uint8Array, whose buffer
// comes back to be used again; so the sender is never far ahead. null ends them.
const (
	buffersInFlight = 6
	bufferSize      = 2 << 20
	// feedPatience is how long a reader waits for a batch before it goes on alone.
	feedPatience = 2 * time.Second
)

// messages returns what comes through a port, and a function that closes it.
func messages(port js.Value) (received chan js.Value, closePort func()) {
	received = make(chan js.Value, buffersInFlight+1)
	stop := browser.Listen(port, "message", func(event js.Value) { received <- event.Get("data") })
	port.Call("start")
	return received, func() {
		stop()
		port.Call("close")
	}
}

// sendBatches gives split a function that sends through port.
func sendBatches(ctx context.Context, port js.Value, split func(send func([]byte) error) error) error {
	returned, _ := messages(port) // the page ends this worker, once the other has read all
	defer port.Call("postMessage", nil)
	made := 0
	return split(func(batch []byte) error {
		buffer := js.Undefined()
		if made++; made > buffersInFlight {
			select {
			case buffer = <-returned:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		if buffer.IsUndefined() || buffer.Get("byteLength").Int() < len(batch) {
			buffer = js.Global().Get("ArrayBuffer").New(max(len(batch), bufferSize))
		}
		bytes := js.Global().Get("Uint8Array").New(buffer, 0, len(batch))
		js.CopyBytesToJS(bytes, batch)
		port.Call("postMessage", bytes, []any{buffer})
		return nil
	})
}

// feedFrom returns the batches that come through port, or nil if there is no port.
func feedFrom(ctx context.Context, port js.Value) (feed func([]byte) ([]byte, bool), closePort func()) {
	if !port.Truthy() {
		return nil, func() {}
	}
	batches, closePort := messages(port)
	return func(buf []byte) ([]byte, bool) {
		bytes := js.Null()
		select {
		case bytes = <-batches:
		case <-time.After(feedPatience):
		case <-ctx.Done():
		}
		if bytes.IsNull() {
			return nil, false
		}
		buf = slices.Grow(buf[:0], bytes.Length())[:bytes.Length()]
		js.CopyBytesToGo(buf, bytes)
		port.Call("postMessage", bytes.Get("buffer"), []any{bytes.Get("buffer")})
		return buf, true
	}, closePort
}

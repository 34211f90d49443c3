//go:build js

package main

import (
	"context"
	"syscall/js"
	"time"

	"tokscope/app/browser"
)

// A worker that has read a part of a large log posts it through a port as one Uint8Array, or posts null.

// leastPatience is the shortest time that a reader waits for the other parts before it goes on alone.
const leastPatience = 3 * time.Second

func sendPart(port js.Value, part []byte) {
	if part == nil {
		port.Call("postMessage", nil)
		return
	}
	bytes := js.Global().Get("Uint8Array").New(len(part))
	js.CopyBytesToJS(bytes, part)
	port.Call("postMessage", bytes, []any{bytes.Get("buffer")})
}

// partsFrom returns a function for each port that waits for its part. A worker that has died sends
// nothing, so each gives up once three times as long has passed as this worker took for its own part.
func partsFrom(ctx context.Context, ports []js.Value) (parts []func() []byte, closePorts func()) {
	var stops []func()
	began, deadline := time.Now(), time.Time{}
	for _, port := range ports {
		received := make(chan js.Value, 1)
		stops = append(stops, browser.Listen(port, "message", func(event js.Value) { received <- event.Get("data") }))
		port.Call("start")
		parts = append(parts, func() []byte {
			if deadline.IsZero() {
				deadline = time.Now().Add(max(2*time.Since(began), leastPatience))
			}
			return await(ctx, received, deadline)
		})
	}
	return parts, func() {
		for i, port := range ports {
			stops[i]()
			port.Call("close")
		}
	}
}

func await(ctx context.Context, received <-chan js.Value, deadline time.Time) []byte {
	bytes := js.Null()
	select {
	case bytes = <-received:
	case <-time.After(time.Until(deadline)):
	case <-ctx.Done():
	}
	if bytes.IsNull() {
		return nil
	}
	part := make([]byte, bytes.Length())
	js.CopyBytesToGo(part, bytes)
	return part
}

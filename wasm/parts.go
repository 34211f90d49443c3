//go:build js

package main

import (
	"context"
	"io"
	"syscall/js"
	"time"

	"tokscope/app/browser"
)

// A worker that has read a part of a large log posts it through a port as a list of ArrayBuffers, which is empty if it failed.

// leastPatience is the shortest time that a reader waits for the other parts before it goes on alone.
const leastPatience = 3 * time.Second

func sendPart(port js.Value, write func(io.Writer) error) {
	list := bufferList{js.Global().Get("Array").New()}
	if write(list) != nil {
		list.Set("length", 0) // the engine's worker then reads on alone
	}
	port.Call("postMessage", list.Value, list.Value)
}

// A bufferList is an array that gets an ArrayBuffer for each write.
type bufferList struct{ js.Value }

func (l bufferList) Write(p []byte) (int, error) {
	l.Call("push", browser.SmallBlob(p).Value.Get("buffer"))
	return len(p), nil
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
	select {
	case list := <-received:
		return bufferList{list}.joined()
	case <-time.After(time.Until(deadline)):
	case <-ctx.Done():
	}
	return nil
}

func (l bufferList) joined() []byte {
	size := 0
	for i := range l.Length() {
		size += l.Index(i).Get("byteLength").Int()
	}
	all := make([]byte, size)
	for i, rest := 0, all; i < l.Length(); i++ {
		rest = rest[js.CopyBytesToGo(rest, js.Global().Get("Uint8Array").New(l.Index(i))):]
	}
	return all
}

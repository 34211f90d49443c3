//go:build js

// Package remote calls the engine in its worker. It is used only from the page's UI goroutine.
package remote

import (
	"encoding/json"
	"syscall/js"
	"time"

	"tokscope/app/browser"
	"tokscope/app/wire"
)

// An Engine is one worker at a time.
type Engine struct {
	dispatch func(func())
	died     func()

	worker js.Value
	stops  []func()
	lastID int
	calls  map[int]*Call // those that the worker has yet to answer, withdrawn or not
}

// A Call is a request and what to do with its answer.
type Call struct {
	wire.Request
	Blob     browser.Blob
	Port     Port                // may be zero
	Progress func(share float64) // may be nil
	Done     func(wire.Reply, []browser.Blob)

	id        int
	withdrawn bool
}

// A Port is one end of a channel between two workers. It can be sent once.
type Port struct{ value js.Value }

// NewChannel returns both ends.
func NewChannel() (Port, Port) {
	channel := js.Global().Get("MessageChannel").New()
	return Port{channel.Get("port1")}, Port{channel.Get("port2")}
}

// Before reports whether c was sent before other, and so will be answered before it.
func (c *Call) Before(other *Call) bool { return c.id < other.id }

// New returns an engine whose callbacks run through dispatch. If the worker dies its calls are
// dropped, died is called, and the next call starts another worker, which holds no sources.
func New(dispatch func(func()), died func()) *Engine {
	return &Engine{dispatch: dispatch, died: died, calls: map[int]*Call{}}
}

// Send starts c, and returns it.
func (e *Engine) Send(c *Call) *Call {
	if !e.worker.Truthy() {
		e.start()
	}
	e.lastID++
	c.id = e.lastID
	e.calls[c.id] = c
	request, _ := json.Marshal(c.Request) // plain data with finite numbers
	var moved []any
	if c.Port.value.Truthy() {
		moved = append(moved, c.Port.value)
	}
	e.worker.Call("postMessage", map[string]any{"id": c.id, "json": string(request), "blob": c.Blob.Value, "port": c.Port.value}, moved)
	return c
}

// Withdraw asks the worker to stop c, whose callbacks are not called again. c may be nil.
func (e *Engine) Withdraw(c *Call) {
	if c != nil && e.calls[c.id] == c {
		c.withdrawn = true
		e.worker.Call("postMessage", map[string]any{"cancel": c.id})
	}
}

// IfDeaf calls deaf if, after a while, the worker is still busy with a call that is withdrawn now.
func (e *Engine) IfDeaf(after time.Duration, deaf func()) {
	last := e.lastID
	time.AfterFunc(after, func() {
		e.dispatch(func() {
			for id, c := range e.calls {
				if id <= last && c.withdrawn {
					deaf()
					return
				}
			}
		})
	})
}

// Stop ends the worker, which frees its memory, and drops its calls.
func (e *Engine) Stop() {
	if !e.worker.Truthy() {
		return
	}
	for _, stop := range e.stops {
		stop()
	}
	e.worker.Call("terminate")
	e.worker, e.stops = js.Undefined(), nil
	clear(e.calls)
}

func (e *Engine) start() {
	worker := browser.NewWorker()
	e.worker = worker
	later := func(f func()) {
		e.dispatch(func() {
			if e.worker.Equal(worker) {
				f()
			}
		})
	}
	e.stops = []func(){
		browser.Listen(worker, "message", func(event js.Value) { later(func() { e.receive(event.Get("data")) }) }),
		browser.Listen(worker, "error", func(js.Value) { later(e.bury) }),
	}
	if worker.Get("failed").Truthy() {
		later(e.bury)
	}
}

func (e *Engine) bury() {
	e.Stop()
	e.died()
}

func (e *Engine) receive(message js.Value) {
	if message.Get("died").Truthy() {
		e.bury()
		return
	}
	c := e.calls[message.Get("id").Int()]
	if progress := message.Get("progress"); !progress.IsUndefined() {
		if !c.withdrawn && c.Progress != nil {
			c.Progress(progress.Float())
		}
		return
	}
	delete(e.calls, c.id)
	if c.withdrawn {
		return
	}
	var reply wire.Reply
	if err := json.Unmarshal([]byte(message.Get("json").String()), &reply); err != nil {
		reply = wire.Reply{Failure: "the engine's answer could not be read: " + err.Error()}
	}
	c.Done(reply, browser.Blobs(message.Get("blobs")))
}

// Package remote calls the engine in its worker. It is used only from the page's UI goroutine.
package remote

import (
	"time"

	"tokscope/app/host"
	"tokscope/app/wire"
)

// An Engine is one worker at a time.
type Engine struct {
	host host.Host
	died func()

	worker host.Worker // nil until the next call
	lastID int
	calls  map[int]*Call // those that the worker has yet to answer, withdrawn or not
}

// A Call is a request and what to do with its answer. All but the request may be nil.
type Call struct {
	wire.Request
	Blob     host.Blob
	Ports    []host.Port
	Progress func(share float64)
	Done     func(wire.Reply, []host.Blob)

	id        int
	withdrawn bool
}

// Before reports whether c was sent before other, and so will be answered before it.
func (c *Call) Before(other *Call) bool { return c.id < other.id }

// New returns an engine that starts its worker at the first call. If the worker dies its calls
// are dropped, died is called, and the next call starts another worker, which holds no sources.
func New(h host.Host, died func()) *Engine {
	return &Engine{host: h, died: died, calls: map[int]*Call{}}
}

// Send starts c, and returns it.
func (e *Engine) Send(c *Call) *Call {
	if e.worker == nil {
		e.worker = e.host.Workers.Start(listener{e})
	}
	e.lastID++
	c.id = e.lastID
	e.calls[c.id] = c
	e.worker.Send(c.id, c.Request, c.Blob, c.Ports)
	return c
}

// Withdraw asks the worker to stop c, whose callbacks are not called again. c may be nil.
func (e *Engine) Withdraw(c *Call) {
	if c != nil && e.calls[c.id] == c {
		c.withdrawn = true
		e.worker.Cancel(c.id)
	}
}

// IfUnresponsive calls f if, after the delay, the worker is still busy with a call that is withdrawn now.
func (e *Engine) IfUnresponsive(delay time.Duration, f func()) {
	last := e.lastID
	e.host.Loop.After(delay, func() {
		for id, c := range e.calls {
			if id <= last && c.withdrawn {
				f()
				return
			}
		}
	})
}

// Stop ends the worker, which frees its memory, and drops its calls.
func (e *Engine) Stop() {
	if e.worker != nil {
		e.worker.Terminate()
	}
	e.worker = nil
	clear(e.calls)
}

type listener struct{ *Engine }

func (l listener) Progress(id int, share float64) {
	if c := l.calls[id]; !c.withdrawn && c.Progress != nil {
		c.Progress(share)
	}
}

func (l listener) Reply(id int, reply wire.Reply, blobs []host.Blob) {
	c := l.calls[id]
	delete(l.calls, id)
	if !c.withdrawn && c.Done != nil {
		c.Done(reply, blobs)
	}
}

func (l listener) Died() {
	l.Stop()
	l.died()
}

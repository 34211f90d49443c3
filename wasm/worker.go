//go:build js

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"syscall/js"
	"time"

	"tokscope/app/browser"
	"tokscope/app/wire"
	"tokscope/internal/analysis/filter"
	"tokscope/internal/engine"
)

const (
	// yieldInterval is how long the worker goes without hearing from the page.
	yieldInterval = 40 * time.Millisecond
	// progressInterval is how long it goes without telling its progress, each of which the page must draw.
	progressInterval = 300 * time.Millisecond
	// memoryGoal makes the collector work harder as memory nears it, since WebAssembly's never shrinks.
	memoryGoal = 1300 << 20
	// heapGrowth is the percentage by which the heap grows between collections. They are cheap, since columns hold no pointers.
	heapGrowth = 50
)

// A job is a request that has yet to be answered.
type job struct {
	wire.Request
	id     int
	blob   browser.Blob
	ports  []js.Value
	ctx    context.Context
	cancel func()
}

// A worker does one job at a time, in the order that they came.
type worker struct {
	engine *engine.Engine
	queue  []*job // the first is being done
	wake   chan struct{}

	lastYield    time.Time
	lastProgress time.Time
	loop         js.Value // a port whose messages come back through the event loop
	looped       chan struct{}
}

func serve() {
	debug.SetMemoryLimit(memoryGoal)
	debug.SetGCPercent(heapGrowth)
	w := &worker{engine: engine.New(), wake: make(chan struct{}, 1), looped: make(chan struct{}, 1)}
	w.engine.Progress, w.engine.Spool = w.progress, textSpool
	w.listen()
	for _, name := range warmUps {
		w.yield()
		if slices.ContainsFunc(w.queue, func(j *job) bool { return j.Op != wire.Ping }) {
			break
		}
		w.answerAll()
		warmUp(name)
	}
	for range w.wake {
		w.answerAll()
	}
}

func (w *worker) answerAll() {
	for len(w.queue) > 0 {
		w.yield() // a job may have been withdrawn while the last one ran
		w.answer(w.queue[0])
		w.queue = w.queue[1:]
	}
}

func (w *worker) listen() {
	self := js.Global()
	channel := self.Get("MessageChannel").New()
	w.loop = channel.Get("port1")
	browser.Listen(channel.Get("port2"), "message", func(js.Value) { w.looped <- struct{}{} })
	channel.Get("port2").Call("start")

	self.Set("receive", js.FuncOf(func(_ js.Value, args []js.Value) any {
		w.receive(args[0])
		return nil
	}))
	for early := self.Get("early"); early.Length() > 0; {
		w.receive(early.Call("shift"))
	}
}

func (w *worker) receive(message js.Value) {
	if id := message.Get("cancel"); id.Truthy() {
		for _, j := range w.queue {
			if j.id == id.Int() {
				j.cancel()
			}
		}
		return
	}
	j := &job{id: message.Get("id").Int(), blob: browser.Blob{Value: message.Get("blob")}}
	for i := range message.Get("ports").Length() {
		j.ports = append(j.ports, message.Get("ports").Index(i))
	}
	j.ctx, j.cancel = context.WithCancel(context.Background())
	_ = json.Unmarshal([]byte(message.Get("json").String()), &j.Request) // a request with no Op is refused
	w.queue = append(w.queue, j)
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// yield returns to the event loop once. A timer would be slowed in a hidden tab.
func (w *worker) yield() {
	w.loop.Call("postMessage", nil)
	<-w.looped
	w.lastYield = time.Now()
}

// progress tells the page how far the job is, and lets a Cancel in.
func (w *worker) progress(done, total int64) {
	if time.Since(w.lastYield) < yieldInterval {
		return
	}
	if time.Since(w.lastProgress) >= progressInterval {
		js.Global().Call("postMessage", map[string]any{"id": w.queue[0].id, "progress": float64(done) / float64(max(total, 1))})
		w.lastProgress = time.Now()
	}
	w.yield()
}

func (w *worker) answer(j *job) {
	defer j.cancel()
	var out output
	if err := w.attempt(j, &out); err != nil {
		out = output{Reply: wire.Reply{Failure: err.Error()}}
		out.Mistake, _ = errors.AsType[*filter.Error](err)
	}
	reply, err := json.Marshal(out.Reply)
	if err != nil {
		reply, _ = json.Marshal(wire.Reply{Failure: "the answer could not be sent: " + err.Error()})
	}
	js.Global().Call("postMessage", map[string]any{"id": j.id, "json": string(reply), "blobs": browser.Array(out.blobs)})
}

// attempt turns a panic into an error, so that a fault in one view does not cost the logs.
func (w *worker) attempt(j *job, out *output) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			debug.PrintStack()
			err = fmt.Errorf("tokscope met a fault of its own (%v). Please report it", fault)
		}
	}()
	if err := j.ctx.Err(); err != nil {
		return err
	}
	return w.do(j, out)
}

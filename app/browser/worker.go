//go:build js

package browser

import (
	"encoding/json"
	"syscall/js"

	"tokscope/app/host"
	"tokscope/app/wire"
)

type workers struct{ dispatch func(func()) }

func (workers) Cores() int { return js.Global().Get("navigator").Get("hardwareConcurrency").Int() }

func (workers) Channel() (host.Port, host.Port) {
	channel := js.Global().Get("MessageChannel").New()
	return channel.Get("port1"), channel.Get("port2")
}

// A worker is a Web Worker that runs this same binary.
type worker struct {
	value      js.Value
	listener   host.Listener
	stops      []func()
	terminated bool
}

func (ws workers) Start(l host.Listener) host.Worker {
	w := &worker{value: glue().Call("worker"), listener: l}
	dispatch := func(f func()) {
		ws.dispatch(func() {
			if !w.terminated {
				f()
			}
		})
	}
	w.stops = []func(){
		Listen(w.value, "message", func(event js.Value) { dispatch(func() { w.receive(event.Get("data")) }) }),
		Listen(w.value, "error", func(js.Value) { dispatch(l.Died) }),
	}
	if w.value.Get("failed").Truthy() {
		dispatch(l.Died)
	}
	return w
}

func (w *worker) Send(id int, r wire.Request, blob host.Blob, ports []host.Port) {
	request, _ := json.Marshal(r) // plain data with finite numbers
	message := map[string]any{"id": id, "json": string(request)}
	if blob != nil {
		message["blob"] = blob.(Blob).Value
	}
	transferred := make([]any, len(ports))
	for i, port := range ports {
		transferred[i] = port
	}
	message["ports"] = transferred
	w.value.Call("postMessage", message, transferred)
}

func (w *worker) Cancel(id int) { w.value.Call("postMessage", map[string]any{"cancel": id}) }

func (w *worker) Terminate() {
	for _, stop := range w.stops {
		stop()
	}
	w.value.Call("terminate")
	w.terminated = true
}

func (w *worker) receive(message js.Value) {
	if message.Get("died").Truthy() {
		w.listener.Died()
		return
	}
	id := message.Get("id").Int()
	if progress := message.Get("progress"); !progress.IsUndefined() {
		w.listener.Progress(id, progress.Float())
		return
	}
	var reply wire.Reply
	if err := json.Unmarshal([]byte(message.Get("json").String()), &reply); err != nil {
		reply = wire.Reply{Failure: "the engine's answer could not be read: " + err.Error()}
	}
	w.listener.Reply(id, reply, blobsOf(message.Get("blobs")))
}

//go:build js

// Package browser wraps the parts of the browser that the page needs and go-app lacks.
// A function that waits for the browser must be called from a goroutine of its own.
package browser

import (
	"errors"
	"syscall/js"
	"time"

	"tokscope/app/host"
)

// glue is what the loader script leaves for the page.
func glue() js.Value { return js.Global().Get("tokscope") }

func document() js.Value { return js.Global().Get("document") }

// global looks up a name in a way that Try can guard. Where storage is blocked even the look-up
// throws, and only a call's exception can be caught.
func global(name string) js.Value { return js.Global().Get("Reflect").Call("get", js.Global(), name) }

// Listen calls handle for each such event on target, until stop is called.
func Listen(target js.Value, event string, handle func(js.Value)) (stop func()) {
	listener := js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	target.Call("addEventListener", event, listener)
	return func() {
		target.Call("removeEventListener", event, listener)
		listener.Release()
	}
}

// Try runs f, and returns the JavaScript exception that ended it, if one did.
func Try(f func()) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = errorOf(thrown.Value)
		default:
			panic(thrown)
		}
	}()
	f()
	return nil
}

func errorOf(thrown js.Value) error {
	if thrown.Type() != js.TypeObject {
		return errors.New("the browser gave no reason")
	}
	if message := thrown.Get("message"); message.Truthy() {
		return errors.New(message.String())
	}
	return errors.New(thrown.Get("name").String())
}

func await(promise js.Value) (value js.Value, err error) {
	settled := make(chan struct{})
	resolve := js.FuncOf(func(_ js.Value, args []js.Value) any {
		value = args[0]
		close(settled)
		return nil
	})
	defer resolve.Release()
	reject := js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = errorOf(args[0])
		close(settled)
		return nil
	})
	defer reject.Release()
	promise.Call("then", resolve, reject)
	<-settled
	return value, err
}

// OnInput gives take every input, starting with those that came while the page loaded.
func OnInput(take func([]host.Input)) {
	glue().Call("intake", js.FuncOf(func(_ js.Value, args []js.Value) any {
		inputs := make([]host.Input, args[0].Length())
		for i := range inputs {
			item := args[0].Index(i)
			inputs[i] = host.Input{Name: item.Get("name").String(), Blob: Blob{item.Get("blob")}}
			if value := item.Get("tail"); value.Truthy() {
				inputs[i].Tail = tail{value}
			}
		}
		take(inputs)
		return nil
	}))
}

// OnFollow enables the Follow button, which the document has from the start.
func OnFollow(pressed func()) {
	button := document().Call("getElementById", "follow")
	button.Set("disabled", false)
	Listen(button, "click", func(js.Value) { pressed() })
}

// KeepOffline waits until the browser has been asked to keep the site.
// When there is a newer version, offer is given the function that moves to it.
func KeepOffline(offer func(update func())) error {
	_, err := await(glue().Call("keepOffline", js.FuncOf(func(_ js.Value, args []js.Value) any {
		offer(func() { args[0].Invoke() })
		return nil
	})))
	return err
}

// AfterPaint calls f once the page has been laid out and drawn, when moving the focus or measuring costs nothing.
func AfterPaint(f func()) {
	var frame js.Func
	frame = js.FuncOf(func(js.Value, []js.Value) any {
		frame.Release()
		time.AfterFunc(time.Millisecond, f)
		return nil
	})
	js.Global().Call("requestAnimationFrame", frame)
}

// SetState writes the data-state of the html element.
func SetState(state string) { document().Get("documentElement").Get("dataset").Set("state", state) }

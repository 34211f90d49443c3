//go:build js

// Wasm is the browser's binary: the page where there is a document, and the engine in a worker.
package main

import (
	"syscall/js"

	"tokscope/app"
)

func main() {
	if js.Global().Get("document").Truthy() {
		app.Run()
	} else {
		serve()
	}
}

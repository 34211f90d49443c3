//go:build js

// Wasm is the browser's binary: the page where there is a document, and the engine in a worker.
package main

import (
	"runtime"
	"syscall/js"

	"tokscope/app"
)

func main() {
	// This ballast keeps the collector from running again and again while the heap is small.
	defer runtime.KeepAlive(make([]byte, 16<<20))
	if js.Global().Get("document").Truthy() {
		app.Run()
	} else {
		serve()
	}
}

//go:build !js

package main

import (
	"context"
	"net/http"
	"net/http/httptest"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"tokscope/internal/dev/chrome"
)

// A tab is a new browser on a folder that is served on loopback.
type tab struct {
	ctx   context.Context
	close func()
}

func (b *bench) openTab(dir string) (tab, error) {
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	ctx, stop := chrome.Open(b.browser)
	t := tab{ctx, func() {
		stop()
		server.Close()
	}}
	err := chromedp.Do(ctx, chromedp.Navigate(server.URL))
	if err != nil {
		t.close()
	}
	return t, err
}

func evaluate[T any](t tab, expression string) (T, error) {
	return chromedp.Run(t.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// wasmMemory returns the bytes of WebAssembly memory in the page and its workers. It never shrinks, so this is its peak.
func (t tab) wasmMemory() (float64, error) {
	total, err := memoryIn(t.ctx)
	if err != nil {
		return 0, err
	}
	targets, err := chromedp.Targets(t.ctx)
	if err != nil {
		return 0, err
	}
	for _, target := range targets {
		if target.Type == "worker" {
			ctx, detach := chromedp.NewContext(t.ctx, chromedp.WithTargetID(target.TargetID))
			n, err := memoryIn(ctx)
			if detach(); err != nil {
				return 0, err
			}
			total += n
		}
	}
	return total, nil
}

func memoryIn(ctx context.Context) (float64, error) {
	// queryObjects is the debugger's, and finds the memories that no variable names.
	prototype, err := chromedp.Call(ctx, runtime.Evaluate, runtime.EvaluateParams{Expression: "WebAssembly.Memory.prototype"})
	if err != nil {
		return 0, err
	}
	found, err := chromedp.Call(ctx, runtime.QueryObjects, runtime.QueryObjectsParams{PrototypeObjectID: prototype.Result.ObjectID})
	if err != nil {
		return 0, err
	}
	return chromedp.Run(ctx, chromedp.CallFunctionOn[float64](
		"function() { return this.reduce((sum, memory) => sum + memory.buffer.byteLength, 0) }",
		func(p *runtime.CallFunctionOnParams) { p.ObjectID = found.Objects.ObjectID }))
}

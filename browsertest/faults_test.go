//go:build !js

package browsertest

import (
	"net/http"
	"os"
	"strings"
	"testing"
)

// watchWorkers lets a test reach the page's workers, and hold back what is sent to them.
const watchWorkers = `
	window.workers = [];
	window.Worker = class extends Worker {
		constructor(url) { super(url); workers.push(this) }
		terminate() { this.ended = true; super.terminate() }
		postMessage(message, moved) {
			if (window.holdBack && message.json?.includes(holdBack)) window.held = [message, moved];
			else super.postMessage(message, moved);
		}
	}`

func openWatched(t *testing.T) *tab {
	t.Helper()
	s := serve(t, nil)
	b := newTab(t)
	b.beforeEachPage(watchWorkers)
	b.open(s.address, "ready")
	return b
}

func TestALargeLogShowsFirstFiguresAndCanBeCancelled(t *testing.T) {
	b := openWatched(t)
	large := writeFile(t, "large.log", sweep(220_000))
	b.run(`holdBack = '"Op":"add"'`)
	b.choose(large)
	b.until("window.held")
	b.until(`document.querySelector(".figures strong")`)
	b.shows("#panel", "still being read")
	b.click("#cancel", "")
	b.settle("ready")
	b.until("workers.length > 0 && !document.querySelector('#sources')")

	b.run(`holdBack = ""; progress = []; new MutationObserver(() => progress.push(document.querySelector("progress").value))
		.observe(document.querySelector(".banners"), {subtree: true, attributeFilter: ["value"]})`)
	b.choose(large)
	b.settle("done")
	if !eval[bool](b, "progress.some(p => p > 0 && p < 1000)") {
		t.Error("no progress was shown")
	}
	b.showTab("Records")
	b.run(`document.querySelector(".list").scrollTop = 1e9`)
	b.until(`document.querySelector("tbody tr:last-child td").textContent === "220000"`)
}

func TestALargePlainLogGetsItsPatternsWithOrWithoutTheSecondWorker(t *testing.T) {
	large := writeFile(t, "large.log", strings.Repeat("2026-03-02 09:00:00 INFO the pump moved 12 litres of water to the upper tank\n", 180_000))
	for _, finderDies := range []bool{false, true} {
		b := openWatched(t)
		b.run(`holdBack = '"Op":"add"'`)
		b.choose(large)
		b.until(`window.held && document.querySelector(".figures strong")`)
		if finderDies {
			b.run(`workers.at(-1).dispatchEvent(new Event("error"))`)
		}
		b.run(`holdBack = ""; workers[0].postMessage(...held)`)
		b.settle("done")
		b.shows("#panel", "the pump moved <*> litres", "180,000")
	}
}

func TestTheEngineReadsOnWhenTheSecondWorkerDies(t *testing.T) {
	b := openWatched(t)
	b.run(`holdBack = '"Op":"add"'`)
	b.choose(writeFile(t, "large.log", sweep(220_000)))
	b.until("window.held")
	b.run(`workers[1].terminate(); holdBack = ""; workers[0].postMessage(...held)`)
	b.settle("done")
	b.shows(".figures", "220,000")
}

func TestAWorkerThatIgnoresCancelIsReplaced(t *testing.T) {
	b := openWatched(t)
	b.load(slowingServer(t))
	want := b.figures()
	b.run(`holdBack = "stuck.log"`)
	b.drop("stuck.log", sweep(8))
	b.click("#cancel", "")
	b.until("workers[0].ended")
	b.settle("done")
	b.hasFigures(want)
	b.showTab("Records")
	b.shows("tbody", "progress")
}

func TestADeadWorkerIsReplacedAndEarlierSourcesStay(t *testing.T) {
	b := openWatched(t)
	b.load(slowingServer(t))
	want := b.figures()
	b.run(`holdBack = '"Op":"add","Name":"fatal.log"'`)
	b.drop("fatal.log", sweep(8))
	b.until("window.held")
	b.run("workers.at(-1).terminate()")
	b.settle("error")
	b.shows("#error", "stopped while reading fatal.log")
	b.hasFigures(want)
	b.showTab("Records")
	b.shows("tbody", "progress")
}

func TestAFileThatChangedOnDisk(t *testing.T) {
	b, _ := openSite(t)
	path := writeFile(t, "live.log", sweep(24))
	b.choose(path)
	b.settle("done")
	b.check(os.WriteFile(path, []byte(sweep(48)), 0o600))
	b.run(`(e => { e.value = "text"; e.dispatchEvent(new Event("change")) })(document.querySelector(".pill"))`)
	b.settle("error")
	b.shows("#error", "live.log", "changed on disk")
}

func TestBlockedStorage(t *testing.T) {
	s := serve(t, nil)
	b := newTab(t)
	b.beforeEachPage(`for (const name of ["localStorage", "indexedDB"])
		Object.defineProperty(window, name, {configurable: true, get() { throw new DOMException("Access is denied", "SecurityError") }})`)
	b.open(s.address, "ready")
	b.load(slowingServer(t))
	b.shows("#unsaved", "full or blocked")
	b.shows("#answer", "Decode fell")
}

func TestAFailedDownloadOfTheBinary(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, ".wasm") {
			return false
		}
		http.NotFound(w, r)
		return true
	})
	b := newTab(t)
	b.open(s.address, "error")
	b.shows("#error", "could not be downloaded", "404")
}

//go:build !js

package browsertest

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// follow follows a new file on disk that holds text. A test cannot work the file picker, so it
// takes the file's handle from a drop.
func (b *tab) follow(text string) (path string) {
	b.t.Helper()
	path = writeFile(b.t, "live.log", text)
	b.run(`addEventListener("drop", event => {
		event.preventDefault();
		event.stopPropagation();
		document.documentElement.classList.remove("dragging");
		window.dropped = event.dataTransfer.items[0].getAsFileSystemHandle();
		window.showOpenFilePicker = async () => [await dropped];
	}, {capture: true, once: true})`)
	b.dropPath(path)
	b.until("window.dropped")
	b.click("#follow", "")
	b.until(`document.querySelector(".live")?.checkVisibility()`)
	return path
}

func (b *tab) appendTo(path, text string) {
	b.t.Helper()
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	b.check(err)
	_, err = file.WriteString(text)
	b.check(errors.Join(err, file.Close()))
}

func TestAFollowedFileEndsWithTheAnswerOfTheWhole(t *testing.T) {
	b, _ := openSite(t)
	log := slowingServer(t)
	b.load(log)
	want := b.text("#answer")
	b.click("#clear", "")
	b.settle("ready")

	path, midLine := b.follow(""), strings.Index(log, "n_decoded =    623")
	b.appendTo(path, log[:midLine])
	b.until(`document.querySelector(".now").textContent.includes("decode")`)
	b.run(`document.querySelector("#filter").focus()`)
	b.appendTo(path, log[midLine:])
	b.until(`document.querySelector("#answer")?.textContent.includes("Decode fell") && document.querySelector("#filter:focus")`)
	b.press(".live", "")
	if got := b.text("#answer"); got != want {
		t.Errorf("the followed log's answer is\n%s\nand the whole file's\n%s", got, want)
	}
}

func TestARotatedFileIsFollowedAndSaid(t *testing.T) {
	b, _ := openSite(t)
	path := b.follow(sweep(8))
	b.until(`document.querySelector("#answer")`)
	b.showTab("Records")
	b.check(os.Rename(path, path+".1"))
	b.until(`document.querySelector("#sources").textContent.includes("the file is gone")`)
	b.check(os.WriteFile(path, []byte(strings.ReplaceAll(sweep(12), "heron", "stork")), 0o600))
	b.until(`document.querySelector("#panel h2").textContent === "20 records"`)
	b.shows("#sources", "rotated or truncated")
}

func TestABrowserThatCannotFollowPointsToTheCommand(t *testing.T) {
	b, _ := openSite(t)
	b.run("window.showOpenFilePicker = undefined")
	b.click("#follow", "")
	b.until(`document.documentElement.dataset.state === "error"`) // a page that waits for the file picker is still "ready"
	b.shows("#error", "tokscope watch")
}

func TestADroppedFileCanBeFollowed(t *testing.T) {
	b, _ := openSite(t)
	path := writeFile(t, "live.log", sweep(8))
	b.dropPath(path)
	b.until(`document.querySelector("#sources")`)
	b.settle("done")
	b.showTab("Records")
	b.appendTo(path, strings.ReplaceAll(sweep(4), "heron", "stork"))
	b.click("#sources .link", "Follow")
	b.until(`document.querySelector("#panel h2").textContent === "12 records"`)
	b.appendTo(path, strings.ReplaceAll(sweep(4), "heron", "crane"))
	b.until(`document.querySelector("#panel h2").textContent === "16 records"`)
	if got := b.text("#sources strong"); got != "live.log" {
		t.Errorf("the logs are %q", got)
	}
}

// queueing is ten more minutes of busyServer, in which the KV cache is full and requests wait.
func queueing() string {
	var log strings.Builder
	for i := range 60 {
		fmt.Fprintf(&log, "INFO 03-09 15:%02d:%d0 [loggers.py:259] Engine 000: Avg prompt throughput: 900.0 tokens/s, Avg generation throughput: 300.0 tokens/s, "+
			"Running: 6 reqs, Waiting: 30 reqs, GPU KV cache usage: 99.5%%, Prefix cache hit rate: 80.0%%\n", i/6, i%6)
	}
	return log.String()
}

func TestZoomScrollAndFocusStayPutAsFindingsAppear(t *testing.T) {
	const timeline = `document.querySelector(".plot[tabindex]")`
	for _, zoomed := range []bool{false, true} {
		b, _ := openSite(t)
		b.resize(1000, 600)
		path := b.follow(busyServer())
		b.centre(".plot[tabindex]", "")
		b.settle("done")
		b.run(timeline + ".focus()")
		if zoomed {
			b.do(chromedp.KeyEvent(kb.End), chromedp.KeyEvent(kb.PageUp, chromedp.KeyModifiers(chromedp.ModifierShift)), chromedp.KeyEvent(kb.Enter))
			b.until(`document.querySelector(".chip")`)
			b.settle("done")
		}
		b.run(timeline + ".focus(); " + timeline + ".scrollIntoView()")
		zoom, top := b.text(".chip"), eval[float64](b, timeline+".getBoundingClientRect().top")

		b.appendTo(path, queueing())
		b.until(`document.querySelector("#answer").textContent.includes("KV cache") && document.querySelector(".now").textContent.includes("waiting")`)
		b.settle("done")
		if got := b.text(".chip"); got != zoom {
			t.Errorf("the zoom was %q, and is %q", zoom, got)
		}
		if got := eval[float64](b, timeline+".getBoundingClientRect().top"); math.Abs(got-top) > 2 {
			t.Errorf("zoomed %v: the timeline moved from %v to %v", zoomed, top, got)
		}
		if !eval[bool](b, "document.activeElement === "+timeline) {
			t.Errorf("zoomed %v: the timeline lost the focus", zoomed)
		}
	}
}

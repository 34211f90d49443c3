//go:build !js

package browsertest

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"tokscope/static/examples"
)

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	if _, err := z.Write([]byte(text)); err != nil {
		t.Fatal(err)
	}
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestEveryWayInGivesTheSameOverview(t *testing.T) {
	b, s := openSite(t)
	log := slowingServer(t)
	b.load(log)
	b.shows("#sources", "Pasted text", "llama-server")
	b.shows("#answer", "Decode fell")
	if b.count("svg[role=img][aria-label]") == 0 || b.count("table") == 0 {
		t.Error("the Overview lacks a chart or a table")
	}
	want := b.figures()

	for name, add := range map[string]func(){
		"dropped.log": func() { b.drop("dropped.log", log) },
		"chosen.log":  func() { b.choose(writeFile(t, "chosen.log", log)) },
		"packed.log":  func() { b.choose(writeFile(t, "packed.log.gz", gzipped(t, log))) },
		"Pasted text": func() { call(b, input.InsertText, input.InsertTextParams{Text: log}) },
	} {
		b.click("#clear", "")
		b.settle("ready")
		add()
		b.settle("done")
		b.shows("#sources", name)
		b.hasFigures(want)
	}
	b.askedOnly(s.address)
}

func TestTypedTextWaitsForItsButton(t *testing.T) {
	b, _ := openSite(t)
	b.do(chromedp.KeyEvent("model=heron decode_tps=41.5 output_tokens=64"))
	b.settle("ready")
	b.press("#read-typed", "")
	b.shows("#panel", "41.5")
}

func TestAPasteWhileLoadingIsKept(t *testing.T) {
	release := make(chan struct{})
	b := newTab(t)
	s := serve(t, func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, ".wasm") {
			select {
			case <-release:
			case <-t.Context().Done():
			}
		}
		return false
	})
	b.do(chromedp.Navigate(s.address))
	b.paste(slowingServer(t))
	if state := b.state(); state != "loading" {
		t.Errorf("the state is %s before the binary has come", state)
	}
	close(release)
	b.settle("done")
	b.shows("#answer", "Decode fell")
}

func TestBadInputGetsItsOwnMessageAndSourcesStay(t *testing.T) {
	b, _ := openSite(t)
	b.load(slowingServer(t))
	want := b.figures()

	b.paste(" \n")
	b.settle("error")
	b.shows("#error", "Pasted text", "empty")
	b.choose("../static/icon-192.png")
	b.settle("error")
	b.shows("#error", "icon-192.png", "picture")
	b.hasFigures(want)

	b.drop("cut.json", `{"runs": [{"model": "heron", "decode_tps": 40, "output_tokens": 64}, {"model": "heron", "deco`)
	b.settle("done")
	b.shows("#sources li:last-child", "cut.json", "cut")
	b.drop("notes.txt", "the server started\nthe server stopped\n")
	b.settle("done")
	b.shows("#sources li:last-child", "notes.txt", "2 lines")
	if refusal := b.text("#error"); refusal != "" {
		t.Errorf("an old refusal still shows: %s", refusal)
	}

	b.press(`[aria-label="Remove cut.json"]`, "")
	b.press(`[aria-label="Remove notes.txt"]`, "")
	b.hasFigures(want)
}

func TestTheFormatCanBeOverridden(t *testing.T) {
	b, _ := openSite(t)
	b.load(sweep(24))
	want := b.figures()
	b.pick("Format of Pasted text", "vllm")
	b.shows("#sources", "No line of this log is in the format vllm")
	b.pick("Format of Pasted text", "detect")
	b.hasFigures(want)
}

func TestEveryExampleOpensOnEveryTab(t *testing.T) {
	b, _ := openSite(t)
	b.click("summary", "How do I get a log")
	b.shows(".how", "llama-server", "Ollama", "vLLM")
	for _, example := range examples.All() {
		b.press(".example", example.Title)
		if b.text("#answer h2") == "" || strings.TrimSpace(b.text(".notice")) != "" {
			t.Errorf("%s has no answer, or has a notice:\n%.600s", example.Title, b.text("main"))
		}
		for _, name := range []string{"Records", "Compare", "Explore", "Log"} {
			b.showTab(name)
		}
		b.click("#clear", "")
		b.settle("ready")
	}
}

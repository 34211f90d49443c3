//go:build !js

package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const failedStart = `build: 6012 (1a2b3c4) with cc for x86_64-linux-gnu
srv    load_model: loading model '/home/marmot/heron-9b-Q4_K_M.gguf'
llama_model_load: error loading model: error loading model architecture: unknown model architecture: 'heron'
llama_model_load_from_file_impl: failed to load model
main: exiting due to model loading error
`

// unnamedHardware is a llama-bench row that gives the model and the speed, but no device.
const unnamedHardware = `| model | size | params | backend | ngl | test | t/s |
| --- | ---: | ---: | --- | --: | ---: | ---: |
| llama 7B Q4_0 | 3.56 GiB | 6.74 B | CUDA | 99 | tg128 | 155.20 ± 0.40 |
`

func TestAFailureIsAnsweredInViewOnAPhone(t *testing.T) {
	b, _ := openSite(t)
	b.resize(375, 667)
	b.load(failedStart)
	b.shows(`#answer[data-verdict="failed"]`, "heron", "unknown model architecture")
	if !b.inView("#answer h2") || !b.inView("#answer .marked") {
		t.Error("the sentence or its evidence is out of view")
	}
	if b.count(`#findings [data-finding="unsupported-model"]`) != 1 {
		t.Error("a script cannot find the finding that leads")
	}
	if report := b.clipboard("#copy-issue", ""); !strings.Contains(report, "6012") || strings.Contains(report, "marmot") {
		t.Errorf("the bug report lacks the build, or names the user:\n%s", report)
	}
}

func TestAnOptionIsReadyToCopy(t *testing.T) {
	b, _ := openSite(t)
	b.press(".example", "does not start")
	if got := b.clipboard("#answer button", "Copy"); got != "--max-model-len 5120" {
		t.Errorf("Copy copied %q", got)
	}
}

func TestTheDeviceIsSearchedForAndRemembered(t *testing.T) {
	b, s := openSite(t)
	b.load(unnamedHardware)
	b.click(".folder", "normal")
	b.click(`[data-input="device"] input`, "")
	b.do(chromedp.KeyEvent("4090 rtx"))
	b.until(`document.querySelectorAll("[role=option]").length < 9`)
	b.do(chromedp.KeyEvent(kb.ArrowDown + kb.Enter))
	b.settle("done")
	b.shows("#panel", "RTX 4090 reads")

	other := b.sibling()
	other.open(s.address, "ready")
	other.load(unnamedHardware)
	other.shows("#panel", "RTX 4090 reads")
	other.shows("#toast", "as you last chose")
}

func TestAControlShowsWhatWasComputed(t *testing.T) {
	b, _ := openSite(t)
	b.load(sweep(48))
	b.showTab("Compare")
	b.run(`document.querySelector("select[aria-label=against]").selectedIndex = -1`)
	b.write("#filter", "run>0")
	if got := b.value("select[aria-label=against]"); got == "" {
		t.Error("the baseline's box is empty over a comparison")
	}
}

//go:build !js

package browsertest

import (
	"errors"
	"os"
	"strings"
	"testing"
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
	b.settle("error")
	b.shows("#error", "tokscope watch")
}

//go:build !js

package browsertest

import (
	"strings"
	"testing"
)

// pickOwnFile makes the file picker give a file of the page's private file system, which setFile writes.
const pickOwnFile = `
	window.ownFile = navigator.storage.getDirectory().then(folder => folder.getFileHandle("live.log", {create: true}));
	window.showOpenFilePicker = async () => [await ownFile];
	window.setFile = async text => {
		const stream = await (await ownFile).createWritable();
		await stream.write(text);
		await stream.close();
	}; 0`

func TestAFollowedFileEndsWithTheAnswerOfTheWhole(t *testing.T) {
	b, _ := openSite(t)
	log := slowingServer(t)
	b.load(log)
	want := b.text("#answer")
	b.click("#clear", "")
	b.settle("ready")

	b.run(pickOwnFile)
	b.click("#follow", "")
	b.until(`document.querySelector(".live")?.checkVisibility()`)
	b.run(script("setFile(%s)", log[:len(log)/3]))
	b.until(`document.querySelector(".pill").value === "llama-server"`)
	b.run(`document.querySelector("#filter").focus()`)
	b.run(script("setFile(%s)", log))
	b.until(`document.querySelector("#answer")?.textContent.includes("Decode fell") && document.querySelector("#filter:focus")`)
	b.press(".live", "")
	if got := b.text("#answer"); got != want {
		t.Errorf("the followed log's answer is\n%s\nand the whole file's\n%s", got, want)
	}
}

func TestARotatedFileIsFollowedAndSaid(t *testing.T) {
	b, _ := openSite(t)
	b.run(pickOwnFile)
	b.run(script("setFile(%s)", sweep(8)))
	b.click("#follow", "")
	b.until(`document.querySelector("#answer")`)
	b.showTab("Records")
	b.run(script("setFile(%s)", strings.ReplaceAll(sweep(12), "heron", "stork")))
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

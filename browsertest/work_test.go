//go:build !js

package browsertest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// doubleClick presses twice at one place, and lets the page settle in between, as a slow hand does.
func (b *tab) doubleClick(selector, words string) {
	b.t.Helper()
	x, y := b.centre(selector, words)
	for count := 1; count <= 2; count++ {
		b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(count)))
		b.settle("done")
	}
}

func TestADoubleClickActsOnceAndRemovalsCanBeUndone(t *testing.T) {
	b, _ := openSite(t)
	b.doubleClick(".example", "slows down")
	b.choose(writeFile(t, "a.log", sweep(8)), writeFile(t, "b.log", sweep(12)))
	b.settle("done")
	all := b.text("#sources strong")
	b.doubleClick("#sources .close", "")
	if got := b.text("#sources strong"); got != "a.log\nb.log" {
		t.Errorf("of %q, a double click on × left %q", all, got)
	}
	b.click("#clear", "")
	b.settle("ready")
	b.press("#undo", "")
	b.press("#undo", "")
	b.reload("done")
	if got := b.text("#sources strong"); got != all {
		t.Errorf("after Undo the logs are %q, want %q", got, all)
	}
}

func TestTwoTabsKeepTheirOwnWork(t *testing.T) {
	first, s := openSite(t)
	first.drop("first.log", sweep(8))
	first.settle("done")
	first.write("#filter", "engine=slow")

	second := first.sibling()
	second.open(s.address, "ready")
	second.press("#recent .open", "first.log")
	second.drop("second.log", sweep(12))
	second.settle("done")
	second.write("#filter", "run>3")

	first.reload("done")
	if got := first.text("#sources strong") + " " + first.value("#filter"); got != "first.log engine=slow" {
		t.Errorf("the first tab has %q", got)
	}
	second.click("#home", "")
	second.settle("ready")
	if got := second.text("#recent strong"); got != "first.log\nfirst.log and second.log" {
		t.Errorf("the recent work is %q", got)
	}
}

func TestWorkSavedByVersion1OpensFromIndexedDB(t *testing.T) {
	b, s := openSite(t)
	b.run(script(`new Promise(done => {
		indexedDB.open("tokscope " + location.pathname, 1).onsuccess = ({target}) => {
			const transaction = target.result.transaction("work", "readwrite");
			for (const [key, {text, blobs}] of Object.entries(JSON.parse(%s)))
				transaction.objectStore("work").put({text, blobs: blobs.map(b => new Blob([b]))}, key);
			transaction.oncomplete = () => done();
		};
	})`, readFile(t, "../app/session/testdata/version1.json")))
	b.open(s.address, "done")
	b.shows("#sources", "before.log", "after.log")
	b.shows("#panel", "4 records", "44.0", "51.0")
}

func TestBackReturnsToTheScrollPositionAndOpenRows(t *testing.T) {
	b, _ := openSite(t)
	var log strings.Builder
	for i := range 60 {
		fmt.Fprintln(&log, strings.Repeat("pump ", 1+i))
	}
	b.load(log.String())
	b.showTab("Log")
	b.click(".more", "Show more")
	b.until(`document.querySelectorAll("tr.leads").length === 60`)
	b.centre("tr.leads:nth-child(50)", "")
	want := eval[int](b, "scrollY")
	b.press("tr.leads:nth-child(50) td", "")
	if !b.inView(".line") {
		t.Error("the pattern's line is out of view")
	}
	b.showTab("Records")
	b.back("Log")
	b.run("history.back()")
	b.until(fmt.Sprint(`document.querySelectorAll("tr.leads").length === 60 && scrollY === `, want))
}

func TestARefusalIsBroughtIntoView(t *testing.T) {
	b, _ := openSite(t)
	b.load(slowingServer(t))
	b.run("scrollTo(0, 1e6)")
	b.paste(" \n")
	b.settle("error")
	if !b.inView("#error") {
		t.Error("the refusal is out of view")
	}
}

// dropPath drops a file or a folder of the real file system.
func (b *tab) dropPath(path string) {
	b.t.Helper()
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{path}, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		call(b, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 20, Y: 200, Data: data})
	}
}

func TestADroppedFolderOpensItsFiles(t *testing.T) {
	b, _ := openSite(t)
	folder := filepath.Join(t.TempDir(), "runs")
	b.check(os.MkdirAll(filepath.Join(folder, "old"), 0o700))
	for i, name := range []string{"a.log", "old/b.log", ".DS_Store"} {
		b.check(os.WriteFile(filepath.Join(folder, name), []byte(sweep(8+i)), 0o600))
	}
	b.dropPath(folder)
	b.until(`document.querySelector("#sources")`)
	b.settle("done")
	if got := b.text("#sources strong"); got != "runs/a.log\nruns/old/b.log" {
		t.Errorf("the logs are %q", got)
	}
}

func TestAScrollAsTheListAppearsIsKept(t *testing.T) {
	b, _ := openSite(t)
	b.load(sweep(6000))
	// The scroll event is held back, as on a busy machine, until the list has had time to mount.
	b.run(`new MutationObserver((_, observer) => {
		const list = document.querySelector(".list");
		if (!list) return;
		observer.disconnect();
		const hold = event => event.stopPropagation();
		addEventListener("scroll", hold, true);
		list.scrollTop = 1e9;
		setTimeout(() => { removeEventListener("scroll", hold, true); list.dispatchEvent(new Event("scroll")) }, 300);
	}).observe(document.body, {childList: true, subtree: true})`)
	b.click("[role=tab]", "Records")
	b.until(`document.querySelector("tbody tr:last-child td")?.textContent === "6000"`)
}

func TestALinkHoldsNeitherTheQueryNorALocalPath(t *testing.T) {
	s := serve(t, nil)
	b := newTab(t)
	for address, want := range map[string]string{s.address + "?user=marmot": s.address + "#log=", "file://" + dist + "/tokscope.html": "#log="} {
		b.open(address, "ready")
		b.load(sweep(8))
		if link := b.link(); !strings.HasPrefix(link, want) {
			t.Errorf("at %s the link starts %.80s, want %s", address, link, want)
		}
	}
}

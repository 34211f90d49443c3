//go:build !js

package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	selectedTab = "[role=tab][aria-selected=true]"
	markedLine  = ".line[aria-current] button"
)

func (b *tab) back(toTab string) {
	b.t.Helper()
	b.run("history.back()")
	b.until(script(`document.querySelector(%s).textContent === %s`, selectedTab, toTab))
	b.settle("done")
}

func TestFindingsRowsAndPointsLeadToTheirLines(t *testing.T) {
	b, _ := openSite(t)
	b.load(slowingServer(t))
	line := b.text("#answer .marked button")
	b.press("#answer .marked", "")
	b.shows(selectedTab, "Log")
	b.shows(markedLine, line)

	b.back("Overview")
	const point = "circle[data-line]:last-of-type"
	want := eval[string](b, script(`document.querySelector(%s).dataset.line`, point))
	x, y := b.centre(point, "")
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
	b.shows(".tip", "tok/s")
	b.press(point, "")
	b.shows(markedLine, want)

	b.back("Overview")
	b.press(`.cell[title^="Show line"]`, "")
	if b.count(markedLine) != 1 {
		t.Error("a row led to no line")
	}
}

func TestLegendZoomAndDragOverTime(t *testing.T) {
	b, _ := openSite(t)
	b.load(slowingServer(t))
	drag := func(axis string) {
		x, y := b.centre(".chart svg[data-plot]", axis)
		b.do(chromedp.DragAndDropXY(x-100, y, x+100, y))
	}
	paths := b.count(".chart path")
	b.click(".legend button", "")
	b.until(fmt.Sprint(`document.querySelectorAll(".chart path").length < `, paths))
	b.click(".legend button", "")
	drag("tokens generated")
	b.click(".chart .link", "Reset zoom")

	b.click("#clear", "")
	b.settle("ready")
	b.press(".example", "queue")
	drag("time")
	b.settle("done")
	b.shows(".chip", "Time ")
	b.showTab("Records")
	if got := b.text("#panel h2"); got == "48 records" || got == "0 records" {
		t.Errorf("a stretch of time left %s of 48", got)
	}
	b.press(".chip", "Time ")
	b.shows("#panel h2", "48 records")
}

func TestRecordsFilterSortAndScroll(t *testing.T) {
	b, _ := openSite(t)
	b.load(sweep(6000))
	b.showTab("Records")
	b.shows("#panel h2", "6,000 records")
	if rows := b.count("tbody tr"); rows == 0 || rows > 40 {
		t.Errorf("%d rows are drawn", rows)
	}
	b.run(`document.querySelector(".list").scrollTop = 1e9`)
	b.until(`document.querySelector("tbody tr:last-child td").textContent === "6000"`)

	b.write("#filter", "engine=slow prompt_tokens>512")
	b.shows("#panel h2", "1,500 records")
	b.press("th", "decode_tps")
	b.shows("tbody tr:first-child", "49.0")
	b.press("th", "decode_tps")
	b.shows("tbody tr:first-child", "51.0")

	b.click(".opener", "Columns")
	b.press(".popup .check", "output_tokens")
	if heads := b.text("thead"); strings.Contains(heads, "output_tokens") {
		t.Errorf("a column that was switched off is in %q", heads)
	}
}

func TestTheFilterCompletesAndPointsAtMistakes(t *testing.T) {
	b, _ := openSite(t)
	b.load(sweep(24))
	b.write("#filter", "engi")
	b.do(chromedp.KeyEvent(kb.ArrowDown + kb.Enter + "=quick"))
	b.settle("done")
	if got := b.value("#filter"); got != "engine=quick" {
		t.Errorf("the filter is %q", got)
	}
	b.write("#filter", "run>2 enigne=quick")
	if got := b.text(".mistake mark"); got != "enigne" {
		t.Errorf("the mistake is put at %q", got)
	}
	b.write("#filter", `model="her`)
	b.until(`document.querySelector(".mistake").textContent.includes("quot")`)
}

func TestLogSearchAndPatterns(t *testing.T) {
	b, _ := openSite(t)
	var log strings.Builder
	for step := 1; step <= 300; step++ {
		fmt.Fprintf(&log, "step %d loss %.3f\n", step, 3/float64(step))
		if step%100 == 0 {
			log.WriteString("Saved a checkpoint\n")
		}
	}
	b.load(log.String())
	b.showTab("Log")
	b.write("#search", "CHECKPOINT")
	b.shows("#panel", "3 lines found")
	b.shows(".line mark", "checkpoint")
	b.press(".line button", "202")
	b.shows(".lines", "step 201 ")

	b.press("tr.leads .cell", "")
	b.shows(".controls", "300 lines")
	b.press("[data-tool=chart]", "")
	b.shows(selectedTab, "Explore")
	b.shows("#fields", "loss")
	b.shows(".chart", "loss")
}

func TestLogsMergeByTimeAndOpenAWholeLine(t *testing.T) {
	b, _ := openSite(t)
	entries := func(service string, second int, long string) string {
		var log strings.Builder
		for minute := range 50 {
			fmt.Fprintf(&log, `{"time":"2026-03-02T09:%02d:%02dZ","level":"info","service":%q,"msg":"tick %d%s"}`+"\n", minute, second, service, minute, long)
		}
		return log.String()
	}
	b.choose(writeFile(t, "pump.log", entries("pump", 10, "")), writeFile(t, "tank.log", entries("tank", 20, strings.Repeat(" and", 1500)+" full")))
	b.settle("done")
	b.showTab("Log")
	b.pick("Log shown", "All logs, by time")
	if got := b.text(".line:nth-child(-n+3) small"); got != "pump.log\ntank.log\npump.log" {
		t.Errorf("the merged lines come from %q", got)
	}
	b.press("#regexp", "")
	b.write("#search", "d ful+")
	b.shows("#panel", "50 lines found")
	if !eval[bool](b, `(box => box.left > 0 && box.right < innerWidth)(document.querySelector(".line mark").getBoundingClientRect())`) {
		t.Error("the match is out of view")
	}
	b.press("#wrap", "")
	if eval[bool](b, `(list => list.scrollWidth > list.clientWidth)(document.querySelector(".list"))`) {
		t.Error("wrapped lines scroll sideways")
	}
	b.press(".line span", "")
	b.shows("#whole-line", `"service": "tank"`, "tick 0"+strings.Repeat(" and", 1500)+" full")
	b.press(`#whole-line [title="Keep only service=tank"]`, "")
	if got := b.value("#filter"); got != "service=tank" {
		t.Errorf("the filter is %q", got)
	}
}

func TestScrollingKeepsTheSelectedText(t *testing.T) {
	b, _ := openSite(t)
	b.load(sweep(600))
	b.showTab("Log")
	b.run(`getSelection().selectAllChildren(document.querySelector(".line:nth-child(3) span")); document.querySelector(".list").scrollTop = 6000`)
	b.until(`document.querySelector(".line:not(.away) button").textContent === "301"`)
	if got, want := eval[string](b, "String(getSelection())"), strings.Split(sweep(3), "\n")[2]; strings.TrimSpace(got) != want {
		t.Errorf("the selection is %q, want %q", got, want)
	}
}

func TestCompare(t *testing.T) {
	b, _ := openSite(t)
	b.load(sweep(48))
	b.showTab("Compare")
	b.pick("against", "slow")
	b.shows("#panel h2", "quick", "2.00×")
	b.pick("against", "quick")
	b.shows("#panel h2", "0.50")
}

func TestTwoLogsCompareAtOnce(t *testing.T) {
	b, _ := openSite(t)
	runs := func(speed int) string {
		var log strings.Builder
		for i := range 9 {
			fmt.Fprintf(&log, "model=heron run=%d prompt_tokens=512 output_tokens=128 decode_tps=%d\n", i+1, speed+i%3-1)
		}
		return log.String()
	}
	b.choose(writeFile(t, "before.log", runs(40)), writeFile(t, "after.log", runs(60)))
	b.settle("done")
	b.shows("#answer", "after.log", "1.50×")
	b.press("#answer .link", "Open Compare")
	b.shows("#panel", "after.log", "1.50×")
}

func TestExplore(t *testing.T) {
	b, _ := openSite(t)
	b.load(sweep(48))
	b.showTab("Explore")
	b.pick("X", "engine")
	b.pick("Y", "decode_tps")
	b.pick("Summary", "mean")
	b.shows("#panel table", "quick", "100.0", "slow", "50.0")
	b.press("#fields .value", "slow")
	if filter, table := b.value("#filter"), b.text("#panel table"); filter != "engine=slow" || strings.Contains(table, "quick") {
		t.Errorf("with the filter %q the table is:\n%s", filter, table)
	}
}

func TestCorrectionsAreFollowedAndShared(t *testing.T) {
	b, _ := openSite(t)
	b.load("run=1 gait=7 ttft=900 output_tokens=64\nrun=2 gait=44 ttft=250 output_tokens=64\nrun=3 gait=44 ttft=250 output_tokens=64\n")
	b.click("#sources .link", "Fields")
	b.until(`document.querySelector("#corrections")`)
	b.shows("#corrections", "7 · 44")
	b.pick("Meaning of gait", "decode_tps")
	b.pick("Unit of ttft", "µs")
	b.write("#warmup", "run=1")
	b.shows(".figures", "44.0", "0.250 ms")
	want := b.figures()

	other := newTab(t)
	other.open(b.link(), "done")
	other.hasFigures(want)
	other.shows(".chip", "Warm-up: run=1")
}

func TestAPhoneInTheDarkByKeyboard(t *testing.T) {
	b, _ := openSite(t)
	b.resize(375, 700)
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}})
	if back := eval[string](b, "getComputedStyle(document.body).backgroundColor"); back != "rgb(15, 19, 26)" {
		t.Errorf("the dark theme's background is %s", back)
	}
	b.load(slowingServer(t))
	b.do(chromedp.Focus(selectedTab))
	for _, name := range []string{"Records", "Compare", "Explore", "Log", "Overview"} {
		b.do(chromedp.KeyEvent(kb.ArrowRight))
		b.settle("done")
		b.shows(selectedTab+":focus", name)
		if width := eval[int](b, "document.documentElement.scrollWidth"); width > 375 {
			t.Errorf("%s is %d px wide", name, width)
		}
	}
	b.do(chromedp.Focus("#share"), chromedp.KeyEvent(kb.Enter))
	b.until(`document.querySelector("dialog[open] :focus")`)
	b.do(chromedp.KeyEvent(kb.Escape))
	b.until(`document.querySelector("#share:focus") && !document.querySelector("#share-link")`)
}

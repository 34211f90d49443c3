//go:build !js

package browsertest

import (
	"image/png"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// link opens the Share dialog, and returns its link.
func (b *tab) link() string {
	b.t.Helper()
	b.press("#share", "")
	return b.value("#share-link")
}

func TestALinkOpensTheSameViewInAFreshProfile(t *testing.T) {
	b, s := openSite(t)
	b.load(slowingServer(t))
	want := b.figures()
	b.showTab("Records")
	b.write("#filter", "kind=progress")
	records := b.text("#panel h2")
	link := b.link()
	b.shows("dialog", "characters")

	other := newTab(t)
	other.open(link, "done")
	other.shows("#panel h2", records)
	other.write("#filter", " ")
	other.showTab("Overview")
	other.hasFigures(want)
	other.askedOnly(s.address)
}

func TestALinkLeavesTheSavedWorkAlone(t *testing.T) {
	b, s := openSite(t)
	b.load(slowingServer(t))
	link := b.link()

	other := newTab(t)
	other.open(s.address, "ready")
	other.drop("mine.log", sweep(24))
	other.settle("done")
	other.run(script("location.href = %s", link))
	other.until(`document.querySelector("#answer")?.textContent.includes("Decode fell")`)
	other.open(s.address+"index.html", "done")
	other.shows("#sources", "mine.log")

	other.open(link[:len(link)-200], "error")
	other.shows("#error", "The link is cut short")
	other.load(link)
	other.shows("#answer", "Decode fell")
}

func TestTheReportNeedsNoScript(t *testing.T) {
	b, _ := openSite(t)
	b.load(slowingServer(t))
	want := b.figures()
	b.link()
	b.press("#save-report", "")
	path := b.downloaded("tokscope-report.html")

	other := newTab(t)
	call(other, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	other.do(chromedp.Navigate("file://" + path))
	other.shows("body", append(want, "Decode fell")...)
	if other.count("script") > 0 || other.count("svg[role=img]") == 0 {
		t.Error("the report has a script, or no chart")
	}
	other.askedOnly("file://" + path)
}

func TestTheAppFileWorksAloneAndSavesAnother(t *testing.T) {
	b, s := openSite(t)
	b.load(slowingServer(t) + "</script><script>document.title = 'broken'</script>\n")
	want := b.figures()
	b.link()
	b.pick("What to share", "whole")
	b.shows("dialog", "too long for a chat")
	b.press("#save-app", "")
	path := b.downloaded("tokscope-app.html")

	b.click("dialog .close", "")
	b.until(`!document.querySelector("dialog[open]")`)
	b.click("#clear", "")
	b.choose(path)
	b.settle("done")
	b.hasFigures(want)
	s.Close()

	for range 2 {
		other := newTab(t)
		other.open("file://"+path, "done")
		other.hasFigures(want)
		other.showTab("Log")
		other.write("#search", "</script>")
		other.shows(".lines", "</script><script>document.title = 'broken'</script>")
		other.showTab("Overview")
		other.askedOnly("file://" + path)
		other.link()
		other.pick("What to share", "whole")
		other.press("#save-app", "")
		path = other.downloaded("tokscope-app.html")
	}
}

func TestTheEmptyAppFile(t *testing.T) {
	b := newTab(t)
	b.open("file://"+dist+"/tokscope.html", "ready")
	b.press(".example", "slows down")
	b.shows("#answer", "Decode fell")
	b.askedOnly("file://" + dist + "/tokscope.html")
}

func TestSharingRedactsUnlessToldNotTo(t *testing.T) {
	b, _ := openSite(t)
	b.load("# loading /home/marmot/models/heron.gguf from 10.20.30.40 for project-walrus\n" + sweep(24))
	sharedLog := func() string {
		other := newTab(t)
		other.open(b.value("#share-link"), "done")
		other.showTab("Log")
		return other.text(".lines")
	}
	b.link()
	b.pick("What to share", "whole")
	b.shows("#replaced", "user names (1)", "IP addresses (1)")
	b.shows("#free-text", "/home/user1/", "project-walrus")
	b.press("#free-text .own", "project-walrus")
	if got := b.value("#hide-words"); got != "project" && got != "walrus" {
		t.Errorf("a press on the text hid %q", got)
	}
	b.write("#hide-words", "walrus")
	b.click("#show-shared", "")
	b.until(`document.querySelector("#shared-lines")`)
	b.shows("#shared-lines", "from 192.0.2.1 for project-hidden1")
	hidden := sharedLog()
	b.pick("What to share", "off")
	plain := sharedLog()
	for _, private := range []string{"marmot", "10.20.30.40", "walrus"} {
		if strings.Contains(hidden, private) || !strings.Contains(plain, private) {
			t.Errorf("%s must be hidden with redaction, and only then:\n%.200s\n%.200s", private, hidden, plain)
		}
	}
}

func TestMarkdownTablesAndCharts(t *testing.T) {
	b, _ := openSite(t)
	b.load(slowingServer(t))
	b.run(`Array.from(document.querySelectorAll(".card")).find(card => card.querySelector("h2")?.textContent == "Requests").id = "requests"`)
	b.click("#requests .opener", "Save")
	b.click(".popup .item", "CSV")
	if csv := readFile(t, b.downloaded("requests.csv")); !strings.Contains(csv, ",1200,") {
		t.Errorf("the requests' CSV lacks the 1200 tokens generated:\n%s", csv)
	}
	const title, name = "Decode speed within each request", "decode-speed-within-each-request"
	b.click(".chart .opener", "Save")
	b.click(".popup .item", "SVG")
	if svg := readFile(t, b.downloaded(name+".svg")); !strings.Contains(svg, ">"+title+"<") || !strings.Contains(svg, "llama.cpp") {
		t.Error("the chart's file lacks its title or the setup")
	}

	b.link()
	b.press("dialog .button", "PNG")
	if picture, err := png.Decode(strings.NewReader(readFile(t, b.downloaded(name+".png")))); err != nil || picture.Bounds().Dx() != 1440 {
		t.Errorf("the PNG is not 1440 px wide: %v", err)
	}
	whole, chat := b.clipboard("#copy-markdown", ""), b.clipboard("#copy-chat", "")
	if !strings.Contains(whole, "Decode fell") || !strings.Contains(chat, "Decode fell") || len(chat) >= min(len(whole), 2000) {
		t.Errorf("for an issue:\n%s\nfor a chat:\n%s", whole, chat)
	}
}

func TestLogTextStaysText(t *testing.T) {
	b, _ := openSite(t)
	const markup = "<img/src=x>"
	b.drop(markup+".log", strings.NewReplacer("quick", markup, "heron", markup).Replace(sweep(48)))
	b.settle("done")
	for _, name := range []string{"Records", "Compare", "Explore", "Log", "Overview"} {
		b.showTab(name)
		b.shows("#panel", markup)
		if b.count("img") > 0 {
			t.Errorf("log text became an element in %s", name)
		}
	}
}

func TestTheDialogAtAPhonesSize(t *testing.T) {
	b, _ := openSite(t)
	call(b, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 375, Height: 667, DeviceScaleFactor: 1})
	b.load(slowingServer(t))
	b.link()
	if !b.inView("#redact") || !b.inView("#hide-words") {
		t.Error("the privacy controls are out of view")
	}
	b.run(`(d => d.dispatchEvent(new MouseEvent("mousedown", {clientX: d.getBoundingClientRect().right - 3, clientY: 300, bubbles: true})))(document.querySelector("dialog"))`)
	b.settle("done")
	if b.count("dialog[open]") != 1 {
		t.Error("a press on the scrollbar closed the dialog")
	}
}

func TestALinkKeepsHiddenSeriesAndDropsAWrongFilter(t *testing.T) {
	b, _ := openSite(t)
	b.load(sweep(48))
	b.press(".legend button", "slow")
	other := newTab(t)
	other.open(b.link(), "done")
	other.shows(`.legend [aria-pressed="false"]`, "slow")

	other.write("#filter", "nosuch>1")
	link := other.link()
	other.shows("#privacy", "The filter has a mistake in it, and is left out.")
	b = newTab(t)
	b.open(link, "done")
	if got := b.value("#filter"); got != "" {
		t.Errorf("the link carried the filter %q", got)
	}
}

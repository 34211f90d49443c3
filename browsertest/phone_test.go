//go:build !js

package browsertest

import (
	"strings"
	"testing"
)

// clipped lists the placeholders, and the names of logs and formats, that are wider than their boxes.
const clipped = `(() => {
	const pen = new OffscreenCanvas(1, 1).getContext("2d");
	const overflows = (box, text) => {
		const style = getComputedStyle(box);
		const px = (name) => parseFloat(style[name]) || 0;
		pen.font = style.fontSize + " " + style.fontFamily;
		const lines = Math.max(1, Math.floor(box.clientHeight / (1.2 * px("fontSize"))) * box.matches("select"));
		return pen.measureText(text).width > lines * (box.clientWidth - px("paddingLeft") - px("paddingRight")) + 1;
	};
	const all = (selector) => Array.from(document.querySelectorAll(selector)).filter((e) => e.checkVisibility());
	return [
		...all("input[placeholder]").filter((e) => overflows(e, e.placeholder)).map((e) => e.placeholder),
		...all("#sources select").filter((e) => overflows(e, e.selectedOptions[0].text)).map((e) => e.selectedOptions[0].text),
		...all("#sources strong, #sources .about, html").filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.innerText.slice(0, 80)),
	];
})()`

func TestNoHintOrNameIsCutShortOnAPhone(t *testing.T) {
	b, _ := openSite(t)
	b.resize(375, 667)
	b.drop(strings.Repeat("nightly-run-", 5)+"of-the-second-server.log", slowingServer(t)+unnamedHardware+sweep(8))
	b.settle("done")
	check := func(place string) {
		t.Helper()
		if cut := eval[[]string](b, clipped); len(cut) > 0 {
			t.Errorf("%s: these are cut short: %q", place, cut)
		}
	}
	for _, name := range []string{"Overview", "Records", "Compare", "Explore", "Log"} {
		b.showTab(name)
		check(name)
	}
	b.press("#sources .link", "Fields")
	check("Fields")
	b.press("#share", "")
	check("Share")
}

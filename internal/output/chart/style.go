package chart

import (
	"strconv"

	"tokscope/internal/model/doc"
)

// CSS styles every chart and legend key of a page, in the light and the dark theme.
// The hues follow Okabe and Ito's palette for colour-blind readers.
const CSS = lightCSS + `
@media screen and (prefers-color-scheme:dark){.tsc,.tsc-key{--t-ink:#e6e9ef;--t-text:#a3adbd;--t-grid:#2b3340;--t-axis:#566072;--t-back:#171c25;--t-muted:#8d98aa;--t-problem:#ff8f87;--t-warning:#e8b74f;
--t0:#6ea3ff;--t1:#f5a13a;--t2:#35c79c;--t3:#e58ac9;--t4:#a5e3f7;--t5:#c08a5c;--t6:#e3dc5a;--t7:#d0d5dd}}`

const lightCSS = `.tsc,.tsc-key{--t-ink:#1a2233;--t-text:#596579;--t-grid:#e9ecf1;--t-axis:#c3cad5;--t-back:#fff;--t-muted:#8691a4;--t-problem:#b3261e;--t-warning:#8a5a00;
--t0:#2563c9;--t1:#d97706;--t2:#0f8a6a;--t3:#c2579f;--t4:#45aee0;--t5:#7c4a1e;--t6:#a8a000;--t7:#3d4654}
.tsc{display:block;max-width:100%;height:auto;font-size:12px;font-family:Inter,system-ui,-apple-system,"Segoe UI",sans-serif}
.tsc[data-plot]{cursor:crosshair;touch-action:pan-y;-webkit-user-select:none;user-select:none}
.t-c0{--t:var(--t0)}.t-c1{--t:var(--t1)}.t-c2{--t:var(--t2)}.t-c3{--t:var(--t3)}.t-c4{--t:var(--t4)}.t-c5{--t:var(--t5)}.t-c6{--t:var(--t6)}.t-c7{--t:var(--t7)}
.t-dashed,.t-note{--t:var(--t-muted)}.t-problem{--t:var(--t-problem)}.t-warning{--t:var(--t-warning)}.t-pale{opacity:.45}
.tsc text{fill:var(--t-text);pointer-events:none}.t-mid{text-anchor:middle}.t-end{text-anchor:end}
.tsc .t-title{font-size:15px;font-weight:600;fill:var(--t-ink)}
.tsc g{fill:var(--t)}.tsc path{fill:none;stroke:var(--t);stroke-linejoin:round;pointer-events:none}
.tsc .t-grid{stroke:var(--t-grid)}.tsc .t-axis{stroke:var(--t-axis)}
.t-stroke{stroke-width:1.8}.t-again .t-stroke{stroke-dasharray:7 3}.t-dashed .t-stroke{stroke-width:1.3;stroke-dasharray:4 3}
.t-spots{stroke-width:6;stroke-linecap:round}.t-specks{stroke-width:3.6;stroke-linecap:round;stroke-opacity:.65}
.tsc circle{stroke:transparent;stroke-width:8}.t-dense circle{fill-opacity:.65;stroke-width:4}.t-unseen circle{fill-opacity:0}
.tsc circle:hover{fill-opacity:1;stroke:var(--t);stroke-opacity:.3}.tsc rect[data-tip]:hover{opacity:.75}.tsc [data-line]{cursor:pointer}
.t-spread{stroke-width:1.2}.tsc .t-bars .t-spread{stroke:var(--t-ink)}.t-boxes rect{fill-opacity:.25;stroke:var(--t)}
.t-band polygon{fill-opacity:.18;pointer-events:none}.tsc .t-good{fill:var(--t2);fill-opacity:1}.tsc .t-bad{fill:var(--t-problem);fill-opacity:1}
.t-limit{--t:var(--t-text)}.t-limit rect{fill:var(--t-problem);fill-opacity:.06}.t-limit path{stroke-dasharray:3 3}
.t-mark rect{fill-opacity:.09}.t-mark .t-pin{fill-opacity:0}.t-mark path{stroke-dasharray:3 3;stroke-opacity:.7}
.tsc .t-flag text{fill:var(--t);stroke:var(--t-back);stroke-opacity:.8;stroke-width:3;stroke-linejoin:round;paint-order:stroke}.t-flag.t-note{--t:var(--t-text)}.t-bold{font-weight:600}
.tsc-key{display:inline-block;flex:none;width:13px;height:3px;border-radius:2px;vertical-align:middle;background:var(--t);print-color-adjust:exact;-webkit-print-color-adjust:exact}
.tsc-key.t-dots{width:8px;height:8px;border-radius:50%}.tsc-key.t-bars,.tsc-key.t-spans,.tsc-key.t-boxes,.tsc-key.t-blocks,.tsc-key.t-band{width:10px;height:10px}
.tsc-key.t-band{opacity:.3}.tsc-key.t-dashed,.tsc-key.t-line.t-again{height:2px;background:linear-gradient(90deg,var(--t) 38%,transparent 38% 62%,var(--t) 62%)}`

const paletteSize = 8

// classOf gives a series its colour and shape. Past the end of the palette colours repeat, and lines are broken.
func classOf(s doc.Series) string {
	class := "t-c" + strconv.Itoa(max(s.Colour, 0)%paletteSize)
	if s.Colour == doc.ErrorColour {
		class = severityClass(doc.Problem)
	}
	switch s.Shape {
	case doc.Dashed, doc.Dots, doc.Bars, doc.Spans, doc.Boxes, doc.Band, doc.Blocks:
		class += " t-" + string(s.Shape)
	default:
		class += " t-line"
	}
	if s.Colour >= paletteSize {
		class += " t-again"
	}
	if s.Pale {
		class += " t-pale"
	}
	return class
}

func severityClass(s doc.Severity) string {
	if s == doc.Problem || s == doc.Warning {
		return "t-" + string(s)
	}
	return "t-note"
}

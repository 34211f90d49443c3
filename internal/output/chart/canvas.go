package chart

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A canvas collects SVG text.
type canvas struct{ buf []byte }

func (c *canvas) raw(s string) { c.buf = append(c.buf, s...) }

// escaped writes log text. Control characters go, since XML cannot hold them even as entities.
func (c *canvas) escaped(s string) {
	for _, r := range s {
		switch {
		case r == '<' || r == '>' || r == '&' || r == '"' || r == '\'' || r == '\n':
			c.raw("&#" + strconv.Itoa(int(r)) + ";")
		case unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF:
			c.raw(" ")
		default:
			c.buf = utf8.AppendRune(c.buf, r)
		}
	}
}

func (c *canvas) attr(name, value string) {
	c.raw(" " + name + `="`)
	c.escaped(value)
	c.raw(`"`)
}

// pixels writes coordinates to a tenth of a pixel.
func (c *canvas) pixels(values ...float64) {
	for i, v := range values {
		if i > 0 {
			c.raw(" ")
		}
		c.buf = strconv.AppendFloat(c.buf, math.Round(v*10)/10+0, 'f', -1, 64)
	}
}

func (c *canvas) nums(name string, values ...float64) {
	c.raw(" " + name + `="`)
	c.pixels(values...)
	c.raw(`"`)
}

// step adds a command to a path's data.
func (c *canvas) step(command string, values ...float64) {
	c.raw(command)
	c.pixels(values...)
}

func (c *canvas) segment(x1, y1, x2, y2 float64) {
	c.step("M", x1, y1)
	c.step("L", x2, y2)
}

// path writes the data that d has collected, if any.
func (c *canvas) path(class string, d canvas) {
	if len(d.buf) > 0 {
		c.raw(`<path class="` + class + `" d="` + string(d.buf) + `"/>`)
	}
}

// openRect starts a rectangle between two corners. It is at least a pixel each way, so that nothing vanishes.
func (c *canvas) openRect(x1, y1, x2, y2 float64) {
	c.raw("<rect")
	c.nums("x", min(x1, x2))
	c.nums("y", min(y1, y2))
	c.nums("width", max(math.Abs(x2-x1), 1))
	c.nums("height", max(math.Abs(y2-y1), 1))
}

func (c *canvas) text(class string, x, y float64, s string) {
	if s == "" {
		return
	}
	c.raw("<text")
	if class != "" {
		c.attr("class", class)
	}
	c.nums("x", x)
	c.nums("y", y)
	c.raw(">")
	c.escaped(s)
	c.raw("</text>")
}

const (
	fontSize   = 12
	lineHeight = 15
	bold       = 1.12 // how much wider bold text is
)

// measure estimates the width of a label. It errs on the wide side, since the reader's font is unknown.
func measure(s string) float64 {
	ems := 0.0
	for _, r := range s {
		switch {
		case strings.ContainsRune(" .,:;'|!ijl", r):
			ems += 0.31
		case strings.ContainsRune("-()[]/ftrI", r):
			ems += 0.4
		case r >= 0x2000 || strings.ContainsRune("mwMW%@", r):
			ems++
		case unicode.IsUpper(r) || strings.ContainsRune("=+×<>#&~", r):
			ems += 0.75
		default:
			ems += 0.63
		}
	}
	return ems * fontSize
}

func widest(labels []string) float64 {
	w := 0.0
	for _, s := range labels {
		w = max(w, measure(s))
	}
	return w
}

// shorten cuts the middle out of a label that is too wide, since names tend to differ at their ends.
func shorten(s string, room float64) string {
	if measure(s) <= room {
		return s
	}
	r := []rune(s)
	for keep := min(len(r)-1, int(room/(0.3*fontSize))); keep > 0; keep-- {
		if cut := string(r[:(keep+1)/2]) + "…" + string(r[len(r)-keep/2:]); measure(cut) <= room {
			return cut
		}
	}
	return ""
}

// wrap breaks text at spaces into lines that fit.
func wrap(s string, room float64) []string {
	var lines []string
	for _, word := range strings.Fields(s) {
		if n := len(lines) - 1; n >= 0 && measure(lines[n]+" "+word) <= room {
			lines[n] += " " + word
		} else {
			lines = append(lines, shorten(word, room))
		}
	}
	return lines
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

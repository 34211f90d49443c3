// Package logline writes a line of the Log tab as HTML.
package logline

import (
	"fmt"
	"html"
	"strings"

	"tokscope/internal/api"
	"tokscope/internal/model/doc"
)

// A Line is what one row shows.
type Line struct {
	doc.LogLine
	api.LinePlace
	Position   int // among the lines shown
	Marked     bool
	NameSource bool
}

// HTML returns one element, in which all of the log's text is escaped.
func (l Line) HTML() string {
	var b strings.Builder
	fmt.Fprintf(&b, `<div class="line %s" data-row="%d"`, html.EscapeString(l.Level), l.Position)
	if l.Marked {
		b.WriteString(` aria-current="location"`)
	}
	fmt.Fprintf(&b, `><button title="Show this line among its neighbours">%d</button>`, l.Number)
	if l.NameSource {
		fmt.Fprintf(&b, `<small title="%[1]s"><bdi>%[1]s</bdi></small>`, html.EscapeString(l.Source))
	}
	b.WriteString(`<span role="button" tabindex="0">`)
	done := 0
	for _, match := range l.Matches {
		start, end := match[0], match[1]
		if start < done || end > len(l.Text) { // invalid bytes were replaced on the way here
			break
		}
		b.WriteString(html.EscapeString(l.Text[done:start]) + "<mark>" + html.EscapeString(l.Text[start:end]) + "</mark>")
		done = end
	}
	b.WriteString(html.EscapeString(l.Text[done:]) + "</span></div>")
	return b.String()
}

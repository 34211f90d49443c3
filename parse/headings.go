package parse

import (
	"bytes"
	"unicode"

	"tokscope/internal/record"
	"tokscope/internal/text"
)

const (
	maxHeading      = 100
	maxTitleWords   = 8
	maxTitleHistory = 100_000
)

// headings finds the lines that label the block below them. A heading in Markdown or between
// rules always does. A short plain line after a break does so only if a format knows the next line.
type headings struct {
	b          *record.Builder
	afterBreak bool
	tentative  bool
	before     string // the heading that a tentative one replaced
	count      int
}

func (h *headings) blank()   { h.afterBreak = true }
func (h *headings) claimed() { h.afterBreak, h.tentative = false, false }

// unclaimed is shown a line that no structured format knew, and reports whether it is a marked heading.
func (h *headings) unclaimed(l *text.Line) bool {
	if h.tentative {
		h.b.SetHeading(l.Number, h.before)
	}
	afterBreak := h.afterBreak
	h.afterBreak, h.tentative = false, false
	if len(l.Text) > maxHeading || l.Time.Form != 0 && len(l.Text) > maxHeading/2 || h.count > maxTitleHistory {
		return false
	}
	title, marked := markedHeading(l.Text)
	if !marked {
		if title = bytes.Trim(l.Text, " :"); !afterBreak || !isTitle(title) {
			return false
		}
		h.tentative, h.before = true, h.b.HeadingAt(l.Number)
	}
	h.count++
	h.b.SetHeading(l.Number+1, string(title))
	return marked
}

// markedHeading reads "## Title", "**Title**" and "=== Title ===".
func markedHeading(b []byte) ([]byte, bool) {
	b = bytes.TrimLeft(b, " ")
	hashes := len(b) - len(bytes.TrimLeft(b, "#"))
	marked := hashes > 0 && hashes < len(b) && b[hashes] == ' '
	for _, rule := range []string{"**", "==", "--"} {
		marked = marked || bytes.HasPrefix(b, []byte(rule)) && bytes.HasSuffix(bytes.TrimRight(b, ":"), []byte(rule))
	}
	if !marked {
		return nil, false
	}
	title := bytes.Trim(b, "#*=-`: ")
	return title, bytes.ContainsFunc(title, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func isTitle(b []byte) bool {
	return len(b) > 0 && bytes.Count(b, []byte(" ")) < maxTitleWords && !bytes.ContainsAny(b[len(b)-1:], ".?!,;") &&
		!bytes.ContainsAny(b[:1], "$>[{<") && !bytes.Contains(b, []byte(": ")) && bytes.ContainsFunc(b, unicode.IsLetter)
}

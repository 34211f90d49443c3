package ingest

import (
	"bytes"
	"strings"
	"unicode"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

const (
	maxHeading      = 100
	maxTitleWords   = 8
	maxTitleHistory = 100_000
)

// headings finds the lines that label the block below them. A heading in Markdown or between
// rules always does. A short plain line after a break does so only if a format knows the next line.
// An item of a list is a part of the heading above it, and is named after both.
type headings struct {
	b          *record.Builder
	afterBreak bool
	tentative  bool
	section    string // the last marked heading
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
	var label string
	if marked {
		label = strings.ReplaceAll(string(title), "`", "")
		h.section = label
	} else {
		title, isItem := cutBullet(bytes.Trim(l.Text, " :"))
		if !afterBreak || !isTitle(title) {
			return false
		}
		label = strings.ReplaceAll(string(title), "`", "")
		if isItem && h.section != "" {
			label = h.section + ": " + label
		}
		h.tentative, h.before = true, h.b.HeadingAt(l.Number)
	}
	h.count++
	h.b.Use(l.Number)
	h.b.SetHeading(l.Number+1, label)
	return marked
}

func cutBullet(b []byte) (item []byte, ok bool) {
	if len(b) > 2 && (b[0] == '-' || b[0] == '*' || b[0] == '+') && b[1] == ' ' {
		return bytes.Trim(b[2:], "* "), true
	}
	return b, false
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
		!bytes.ContainsAny(b[:1], "$>[{<") && !bytes.Contains(b, []byte(": ")) && bytes.ContainsFunc(b, unicode.IsLetter) && !isShellLine(b)
}

// isShellLine knows a prompt such as "me@box dir % ", "me@box:~$ " or "PS C:\dir> ".
func isShellLine(b []byte) bool {
	_, host, _ := bytes.Cut(b, []byte("@"))
	return bytes.Contains(host, []byte("$ ")) || bytes.Contains(host, []byte(" % ")) || bytes.Contains(host, []byte("# ")) ||
		bytes.Contains(b, []byte(`:\`)) && bytes.Contains(b, []byte(">"))
}

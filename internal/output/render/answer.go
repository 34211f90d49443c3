package render

import (
	"fmt"
	"strconv"
	"strings"

	"tokscope/internal/model/doc"
)

// Coverage says what an answer looked for, and what the log could not show.
func Coverage(a doc.Answer) string {
	var sentences []string
	if len(a.Checked) > 0 {
		sentences = append(sentences, "Checked: "+strings.Join(a.Checked, ", ")+".")
	}
	if len(a.Unchecked) > 0 {
		sentences = append(sentences, "Not checked: "+strings.TrimSuffix(strings.Join(a.Unchecked, "; "), ".")+".")
	}
	return strings.Join(sentences, " ")
}

// Settings lists the values that controls hold, for a reader who cannot change them.
func Settings(controls []doc.Control) string {
	var sentences []string
	for _, c := range controls {
		if c.Value != "" {
			sentences = append(sentences, strings.TrimSuffix(c.Label+": "+shownValue(c), ".")+".")
		}
		if c.Mistake != "" {
			sentences = append(sentences, c.Mistake)
		}
	}
	return strings.Join(sentences, " ")
}

func shownValue(c doc.Control) string {
	for _, choice := range c.Choices {
		if choice.Name == c.Value && choice.Title != "" && !c.Typed {
			return choice.Title
		}
	}
	return c.Value
}

// numbered returns log lines behind their numbers, with ">" before the marked one.
func numbered(lines []doc.LogLine, marked int) []string {
	width := 0
	for _, l := range lines {
		width = max(width, len(strconv.Itoa(l.Number)))
	}
	out := make([]string, len(lines))
	for i, l := range lines {
		mark := ' '
		if l.Number == marked {
			mark = '>'
		}
		out[i] = strings.TrimRight(fmt.Sprintf("%c %*d  %s", mark, width, l.Number, Printable(l.Text)), " ")
	}
	return out
}

// evidenceSource names the log that some lines come from, where there are several logs.
func evidenceSource(lines []doc.LogLine, at doc.Ref, nameSources bool) string {
	if !nameSources || len(lines) == 0 || at.Source == "" {
		return ""
	}
	return "In " + at.Source + ":"
}

// hasText reports whether a section has anything but charts, which only the page and the HTML report draw.
func hasText(s doc.Section) bool { return s.Text != "" || len(s.Tables) > 0 || len(s.Lines) > 0 }

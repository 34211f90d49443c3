package render

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"tokscope/internal/model/doc"
)

// chatLimit is what a chat message may hold, in UTF-16 units.
const chatLimit = 2000

// Chat returns Markdown that fits in a chat message: the setup, the verdict, the caveats and a small table.
// It is about the last document, which is the comparison where there is one.
func Chat(r doc.Report) string {
	if len(r.Documents) == 0 {
		return ""
	}
	m := message{room: chatLimit - 1}
	d := r.Documents[len(r.Documents)-1]
	for _, s := range r.Sources[:min(len(r.Sources), 3)] {
		m.add("**" + markdown(clip(SourceLine(s), 160)) + "**\n")
	}
	if cards := r.Documents[0].Cards; len(cards) == 1 {
		var facts []string
		for _, f := range cards[0].Facts {
			facts = append(facts, f.Label+": "+f.Value)
		}
		m.add(markdown(clip(strings.Join(facts, "; "), 260)) + "\n")
	}
	for _, s := range []string{r.Scope, d.Headline, d.Lead, d.Healthy} {
		if s != "" {
			m.add(markdown(clip(s, 360)) + "\n")
		}
	}
	for _, f := range d.Figures {
		m.add(markdownFact(f.Label, figureText(f)))
	}
	table := smallTable(d)
	m.room -= min(length(table), m.room/2) // set aside
	m.caveats(d, len(r.Sources) > 1)
	m.room = chatLimit - 1 - length(m.text.String())
	m.add(table)
	return m.text.String()
}

// A message takes whole pieces while they fit.
type message struct {
	text strings.Builder
	room int
}

func (m *message) add(s string) bool {
	if length(s) > m.room {
		return false
	}
	m.room -= length(s)
	m.text.WriteString(s)
	return true
}

func (m *message) caveats(d doc.Document, nameSources bool) {
	var lines []string
	for i, f := range d.Findings {
		line := markdownFinding(f, nameSources)
		if i == 0 && f.Severity != doc.Note {
			line += "  " + markdown(clip(f.Detail, 300)) + "\n"
		}
		lines = append(lines, line)
	}
	for _, note := range d.Notes {
		lines = append(lines, "- "+markdown(clip(note, 240))+"\n")
	}
	const roomForCount = 40
	m.room -= roomForCount
	for i, line := range lines {
		if !m.add(line) {
			m.room += roomForCount
			m.add(fmt.Sprintf("- %d more in the full report\n", len(lines)-i))
			return
		}
	}
}

// smallTable returns the top left of the first table in a code block, since chats draw no Markdown tables.
func smallTable(d doc.Document) string {
	const rows, columns = 5, 6
	i := slices.IndexFunc(d.Sections, func(s doc.Section) bool { return len(s.Tables) > 0 })
	if i < 0 {
		return ""
	}
	whole := d.Sections[i].Tables[0]
	t := doc.Table{Columns: whole.Columns[:min(len(whole.Columns), columns)]}
	for _, row := range whole.Rows[:min(len(whole.Rows), rows)] {
		var cells []doc.Cell
		for _, c := range row.Cells {
			cells = append(cells, doc.TextCell(clip(c.Text, 24)))
		}
		t.Rows = append(t.Rows, doc.Row{Cells: cells})
	}
	if len(whole.Rows) > rows {
		t.Note = fmt.Sprintf("(first %d rows)", rows)
	}
	var b strings.Builder
	textTable(&b, t)
	return "```\n" + strings.ReplaceAll(b.String(), "`", "'") + "```\n"
}

func length(s string) int { return len(utf16.Encode([]rune(s))) }

func clip(s string, n int) string {
	if runes := []rune(s); len(runes) > n {
		return string(runes[:n-1]) + "…"
	}
	return s
}

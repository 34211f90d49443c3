package render

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
)

// ChatLimit is what a chat message may hold, in UTF-16 units.
const ChatLimit = 2000

// So that no one part fills the message, each is cut to so many characters.
const (
	longestSource, longestQuote, longestSetup     = 160, 240, 260
	longestDetail, longestSentence, longestAdvice = 300, 360, 500
	mostSources                                   = 3
)

// Chat returns Markdown that fits in a chat message: the answer, the setup, the caveats and a small table.
// It is about the first document, which is that of the tab in view.
func Chat(r doc.Report) string {
	if len(r.Documents) == 0 {
		return ""
	}
	m := message{room: ChatLimit - 1}
	d := r.Documents[0]
	if d.Answer != nil {
		m.answer(*d.Answer)
	}
	for _, s := range []string{d.Headline, d.Lead, r.Scope} {
		m.sentence(s)
	}
	for _, s := range r.Sources[:min(len(r.Sources), mostSources)] {
		m.add("*" + markdown(human.Clip(SourceLine(s), longestSource)) + "*\n")
	}
	m.setup(r)
	for _, f := range d.Figures {
		m.add(markdownFact(f.Label, figureText(f)))
	}
	table := smallTable(d)
	m.room -= min(length(table), m.room/2) // set aside
	m.caveats(d, len(r.Sources) > 1)
	m.room = ChatLimit - 1 - length(m.text.String())
	if !m.add(table) {
		m.add("The table is in the full report.\n")
	}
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

func (m *message) sentence(s string) {
	if s != "" {
		m.add(markdown(human.Clip(s, longestSentence)) + "\n")
	}
}

func (m *message) answer(a doc.Answer) {
	m.add("**" + markdown(human.Clip(a.Text, longestSentence)) + "**\n")
	m.sentence(a.Detail)
	for _, l := range a.Evidence {
		if l.Number == a.At.Line {
			m.add(codeBlock(human.Clip(Printable(l.Text), longestQuote) + "\n"))
		}
	}
	if a.Advice != "" {
		m.add(markdownProse(human.Clip(a.Advice, longestAdvice)) + "\n")
	}
}

// setup adds the facts beside a failure, or else those of the only setup.
func (m *message) setup(r doc.Report) {
	var facts []doc.Fact
	if overview := r.Documents[len(r.Documents)-1]; overview.Answer != nil && len(overview.Answer.Facts) > 0 {
		facts = overview.Answer.Facts
	} else if len(overview.Cards) == 1 {
		facts = overview.Cards[0].Facts
	}
	var phrases []string
	for _, f := range facts {
		phrases = append(phrases, f.Label+": "+f.Value)
	}
	m.sentence(human.Clip(strings.Join(phrases, "; "), longestSetup))
}

// codeBlock fences lines. A chat ends the block at three backticks wherever they stand.
func codeBlock(lines string) string { return "```\n" + strings.ReplaceAll(lines, "`", "'") + "```\n" }

func (m *message) caveats(d doc.Document, nameSources bool) {
	var lines []string
	for i, f := range d.Findings {
		line := markdownFinding(f, nameSources)
		if i == 0 && f.Severity != doc.Note {
			line += "  " + markdown(human.Clip(f.Detail, longestDetail)) + "\n"
		}
		lines = append(lines, line)
	}
	for _, note := range d.Notes {
		lines = append(lines, "- "+markdown(human.Clip(note, longestQuote))+"\n")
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

func length(s string) int { return len(utf16.Encode([]rune(s))) }

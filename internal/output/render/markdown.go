package render

import (
	"fmt"
	"strings"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
)

// Markdown returns a whole report, for an issue. Charts are left out.
func Markdown(r doc.Report) string {
	var b strings.Builder
	b.WriteString("## tokscope report\n\n")
	for _, s := range r.Sources {
		fmt.Fprintf(&b, "- %s\n", markdown(SourceLine(s)))
		for _, note := range SourceNotes(s) {
			fmt.Fprintf(&b, "  - %s\n", markdown(note))
		}
	}
	paragraph(&b, "", Relation(r))
	paragraph(&b, "", r.Scope)
	for _, d := range r.Documents {
		markdownDocument(&b, d, len(r.Sources) > 1)
	}
	return b.String()
}

func markdownDocument(b *strings.Builder, d doc.Document, nameSources bool) {
	if d.Answer != nil {
		markdownAnswer(b, *d.Answer, nameSources)
	}
	paragraph(b, "### ", d.Headline)
	paragraph(b, "", d.Lead)
	if len(d.Figures) > 0 {
		b.WriteByte('\n')
	}
	for _, f := range d.Figures {
		b.WriteString(markdownFact(f.Label, figureText(f)))
	}
	if len(d.Findings) > 0 {
		paragraph(b, "### ", "Findings")
	}
	for _, f := range d.Findings {
		b.WriteString("\n" + markdownFinding(f, nameSources))
		paragraph(b, "  ", f.Detail)
		markdownLines(b, "  ", f.Evidence, f.At)
		instruction(b, "  ", f.Advice)
	}
	for _, note := range d.Notes {
		paragraph(b, "", note)
	}
	for _, s := range d.Sections {
		if !hasText(s) {
			continue
		}
		paragraph(b, "### ", s.Title)
		paragraph(b, "", s.Text)
		paragraph(b, "", Settings(s.Controls))
		for _, t := range s.Tables {
			if t.Title != s.Title {
				paragraph(b, "#### ", t.Title)
			}
			b.WriteByte('\n')
			markdownTable(b, t)
		}
		for _, x := range s.Lines {
			paragraph(b, "", evidenceSource(x.Lines, x.At, nameSources))
			markdownLines(b, "", x.Lines, x.At)
		}
	}
	for _, c := range d.Cards {
		paragraph(b, "### ", c.Title)
		markdownFacts(b, c.Facts)
	}
}

func markdownAnswer(b *strings.Builder, a doc.Answer, nameSources bool) {
	paragraph(b, "### ", a.Text)
	paragraph(b, "", a.Detail)
	paragraph(b, "", evidenceSource(a.Evidence, a.At, nameSources))
	markdownLines(b, "", a.Evidence, a.At)
	instruction(b, "", a.Advice)
	paragraph(b, "", Settings(a.Controls))
	instruction(b, "", Coverage(a))
	markdownFacts(b, a.Facts)
}

// markdownLines writes a code block. Each line in it begins with its number, so none can end the block.
func markdownLines(b *strings.Builder, indent string, lines []doc.LogLine, at doc.Ref) {
	if len(lines) > 0 {
		b.WriteString("\n" + indent + "```text\n")
		textLines(b, indent, lines, at)
		b.WriteString(indent + "```\n")
	}
}

func markdownFacts(b *strings.Builder, facts []doc.Fact) {
	if len(facts) > 0 {
		b.WriteByte('\n')
	}
	for _, f := range facts {
		b.WriteString(markdownFact(f.Label, f.Value))
	}
}

func paragraph(b *strings.Builder, prefix, s string) {
	if s != "" {
		b.WriteString("\n" + prefix + markdown(s) + "\n")
	}
}

// instruction is paragraph for tokscope's own words, whose options are in backticks.
func instruction(b *strings.Builder, prefix, s string) {
	if s != "" {
		b.WriteString("\n" + prefix + markdownProse(s) + "\n")
	}
}

func markdownFact(label, value string) string {
	return fmt.Sprintf("- **%s:** %s\n", markdown(label), markdown(value))
}

func markdownFinding(f doc.Finding, nameSource bool) string {
	return markdownFact(human.Capital(string(f.Severity)), strings.TrimSpace(f.Title+" "+bracketed(Place(f, nameSource))))
}

package render

import (
	"fmt"
	"strings"

	"tokscope/internal/model/doc"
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
	paragraph(&b, "", r.Scope)
	for _, d := range r.Documents {
		markdownDocument(&b, d, len(r.Sources) > 1)
	}
	return b.String()
}

func markdownDocument(b *strings.Builder, d doc.Document, nameSources bool) {
	paragraph(b, "### ", d.Headline)
	paragraph(b, "", d.Lead)
	if len(d.Figures) > 0 {
		b.WriteByte('\n')
	}
	for _, f := range d.Figures {
		b.WriteString(markdownFact(f.Label, figureText(f)))
	}
	if len(d.Findings) > 0 || d.Healthy != "" {
		paragraph(b, "### ", "Findings")
		paragraph(b, "", d.Healthy)
	}
	for _, f := range d.Findings {
		b.WriteString("\n" + markdownFinding(f, nameSources))
		for _, text := range []string{f.Detail, f.Advice} {
			paragraph(b, "  ", text)
		}
	}
	for _, note := range d.Notes {
		paragraph(b, "", note)
	}
	for _, s := range d.Sections {
		if s.Text == "" && len(s.Tables) == 0 {
			continue
		}
		paragraph(b, "### ", s.Title)
		paragraph(b, "", s.Text)
		for _, t := range s.Tables {
			if t.Title != s.Title {
				paragraph(b, "#### ", t.Title)
			}
			b.WriteByte('\n')
			markdownTable(b, t)
		}
	}
	for _, c := range d.Cards {
		paragraph(b, "### ", c.Title)
		b.WriteByte('\n')
		for _, f := range c.Facts {
			b.WriteString(markdownFact(f.Label, f.Value))
		}
	}
}

func paragraph(b *strings.Builder, prefix, s string) {
	if s != "" {
		b.WriteString("\n" + prefix + markdown(s) + "\n")
	}
}

func markdownFact(label, value string) string {
	return fmt.Sprintf("- **%s:** %s\n", markdown(label), markdown(value))
}

func markdownFinding(f doc.Finding, nameSource bool) string {
	severity := strings.ToUpper(string(f.Severity[:1])) + string(f.Severity[1:])
	return markdownFact(severity, strings.TrimSpace(f.Title+" "+bracketed(Place(f, nameSource))))
}

package render

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"tokscope/internal/model/doc"
)

const textWidth = 100

// Text returns a report for a terminal. Charts are left out.
func Text(r doc.Report) string {
	var b strings.Builder
	for _, s := range r.Sources {
		wrap(&b, "", SourceLine(s))
		for _, note := range SourceNotes(s) {
			wrap(&b, "  ", note)
		}
	}
	wrap(&b, "", Relation(r))
	wrap(&b, "", r.Scope)
	for _, d := range r.Documents {
		textDocument(&b, d, len(r.Sources) > 1)
	}
	return strings.TrimLeft(b.String(), "\n")
}

// Document returns one document as Markdown, or else as text.
func Document(d doc.Document, format doc.Format, nameSources bool) string {
	var b strings.Builder
	if format == doc.Markdown {
		markdownDocument(&b, d, nameSources)
	} else {
		textDocument(&b, d, nameSources)
	}
	return strings.TrimLeft(b.String(), "\n")
}

func textDocument(b *strings.Builder, d doc.Document, nameSources bool) {
	if d.Answer != nil {
		textAnswer(b, *d.Answer, nameSources)
	}
	if d.Headline != "" || d.Lead != "" {
		b.WriteByte('\n')
		wrap(b, "", d.Headline)
		wrap(b, "", d.Lead)
	}
	if len(d.Figures) > 0 {
		b.WriteByte('\n')
		var facts []doc.Fact
		for _, f := range d.Figures {
			facts = append(facts, doc.Fact{Label: f.Label, Value: figureText(f)})
		}
		textFacts(b, facts)
	}
	if len(d.Findings) > 0 {
		textHeading(b, "Findings")
		for _, f := range d.Findings {
			wrap(b, "", fmt.Sprintf("[%s] %s %s", f.Severity, f.Title, bracketed(Place(f, nameSources))))
			wrap(b, "    ", f.Detail)
			textLines(b, "    ", f.Evidence, f.At)
			wrap(b, "    ", f.Advice)
		}
	}
	for _, note := range d.Notes {
		b.WriteByte('\n')
		wrap(b, "", note)
	}
	for _, s := range d.Sections {
		if !hasText(s) {
			continue
		}
		textHeading(b, s.Title)
		wrap(b, "", s.Text)
		wrap(b, "", Settings(s.Controls))
		for i, t := range s.Tables {
			if i > 0 || s.Text != "" {
				b.WriteByte('\n')
			}
			if t.Title != s.Title {
				wrap(b, "", t.Title)
			}
			textTable(b, t)
		}
		for _, x := range s.Lines {
			b.WriteByte('\n')
			wrap(b, "", evidenceSource(x.Lines, x.At, nameSources))
			textLines(b, "", x.Lines, x.At)
		}
	}
	for _, c := range d.Cards {
		textHeading(b, c.Title)
		textFacts(b, c.Facts)
	}
}

func textAnswer(b *strings.Builder, a doc.Answer, nameSources bool) {
	b.WriteByte('\n')
	wrap(b, "", strings.ToUpper(a.Label))
	wrap(b, "", a.Text)
	wrap(b, "", a.Detail)
	if len(a.Evidence) > 0 {
		b.WriteByte('\n')
		wrap(b, "", evidenceSource(a.Evidence, a.At, nameSources))
		textLines(b, "", a.Evidence, a.At)
	}
	for _, s := range []string{a.Advice, Settings(a.Controls), Coverage(a)} {
		if s != "" {
			b.WriteByte('\n')
			wrap(b, "", s)
		}
	}
	if len(a.Facts) > 0 {
		b.WriteByte('\n')
		textFacts(b, a.Facts)
	}
}

func textLines(b *strings.Builder, indent string, lines []doc.LogLine, at doc.Ref) {
	for _, line := range numbered(lines, at.Line) {
		b.WriteString(indent + line + "\n")
	}
}

func textHeading(b *strings.Builder, title string) {
	b.WriteByte('\n')
	title = Printable(title)
	if title != "" {
		fmt.Fprintf(b, "%s\n%s\n", title, strings.Repeat("-", min(textWidth, utf8.RuneCountInString(title))))
	}
}

func textFacts(b *strings.Builder, facts []doc.Fact) {
	width := 0
	for _, f := range facts {
		width = max(width, utf8.RuneCountInString(f.Label))
	}
	for _, f := range facts {
		fmt.Fprintf(b, "%-*s  %s\n", width, Printable(f.Label), Printable(f.Value))
	}
}

// wrap writes s as indented lines, or nothing if it is empty.
func wrap(b *strings.Builder, indent, s string) {
	width := 0
	for word := range strings.FieldsSeq(Printable(s)) {
		n := utf8.RuneCountInString(word)
		switch {
		case width == 0:
			b.WriteString(indent)
			width = len(indent)
		case width+1+n > textWidth:
			b.WriteString("\n" + indent)
			width = len(indent)
		default:
			b.WriteByte(' ')
			width++
		}
		b.WriteString(word)
		width += n
	}
	if width > 0 {
		b.WriteByte('\n')
	}
}

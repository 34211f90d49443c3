package render

import (
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// SourceLine names a source, its formats and what is in it.
func SourceLine(s doc.Source) string {
	parts := []string{s.Name, strings.Join(s.Formats, ", "), s.About}
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), " · ")
}

// SourceNotes says what could not be read of a source, and why it has little to show.
func SourceNotes(s doc.Source) []string {
	var notes []string
	for _, p := range s.Problems {
		notes = append(notes, Problem(p))
	}
	if s.Notice != "" {
		notes = append(notes, s.Notice)
	}
	return notes
}

// Relation says how the logs of a report were taken to relate, or "".
func Relation(r doc.Report) string {
	for _, d := range r.Documents {
		if d.Relation != nil {
			return d.Relation.Text
		}
	}
	return ""
}

// Problem writes a problem with its line.
func Problem(p record.Problem) string {
	message := p.Message
	if p.Line > 0 {
		message = fmt.Sprintf("Line %d: %s", p.Line, message)
	}
	if p.Count > 1 {
		message += " (" + human.Plural(p.Count, "time") + ")"
	}
	return message
}

// Place says where a finding's evidence is: "line 110", "a.log, lines 33–82", or "".
func Place(f doc.Finding, nameSource bool) string {
	var parts []string
	if nameSource && f.At.Source != "" {
		parts = append(parts, f.At.Source)
	}
	if f.EndLine > f.At.Line {
		parts = append(parts, fmt.Sprintf("lines %d–%d", f.At.Line, f.EndLine))
	} else if f.At.Line > 0 {
		parts = append(parts, fmt.Sprintf("line %d", f.At.Line))
	}
	return strings.Join(parts, ", ")
}

func figureText(f doc.Figure) string {
	value := f.Value + " " + f.Unit
	if strings.HasPrefix(f.Unit, "%") {
		value = f.Value + f.Unit
	}
	return strings.TrimSpace(strings.TrimSpace(value) + " " + bracketed(f.Note))
}

func bracketed(s string) string {
	if s == "" {
		return ""
	}
	return "(" + s + ")"
}

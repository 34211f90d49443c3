package overview

import (
	"slices"
	"strings"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
)

// headline takes the leading figures of each part in turn, and keeps them in the parts' order.
func headline(parts []part) []doc.Figure {
	room := 5
	if len(parts) > 2 {
		room = 6
	}
	for i := 0; len(parts) > 1 && i < len(parts); i++ {
		parts[i].figures = slices.DeleteFunc(parts[i].figures, func(f doc.Figure) bool { return f.Label == resultsLabel })
	}
	taken := make([]int, len(parts))
	for round := 0; round < 6; round++ {
		for i, p := range parts {
			if room > 0 && round < len(p.figures) {
				taken[i]++
				room--
			}
		}
	}
	var figures []doc.Figure
	var subjects []string
	uses := map[string]int{}
	for i, p := range parts {
		for _, f := range p.figures[:taken[i]] {
			// A log's own summary table repeats the figures of its runs.
			if !slices.ContainsFunc(figures, func(g doc.Figure) bool { return g.Label == f.Label && g.Value == f.Value }) {
				figures, subjects = append(figures, f), append(subjects, p.subject)
				uses[f.Label]++
			}
		}
	}
	for i, f := range figures {
		if uses[f.Label] > 1 {
			figures[i].Label += " · " + subjects[i]
		}
	}
	return figures
}

// qualified adds to the speeds what the findings say about their worth.
func qualified(figures []doc.Figure, findings []doc.Finding) []doc.Figure {
	var setAside, doubtful float64
	for _, f := range findings {
		switch f.ID {
		case "not-measured":
			setAside += f.Values["decode_count"]
		case "cached-prefill":
			doubtful += f.Values["count"]
		}
	}
	remark := func(label, text string) {
		if i := slices.IndexFunc(figures, func(f doc.Figure) bool { return strings.HasPrefix(f.Label, label) }); i >= 0 {
			figures[i].Note = phrase("; ", figures[i].Note, text)
		}
	}
	if setAside > 0 {
		remark("Decode", human.Plural(setAside, "one-token rate")+" set aside")
	}
	if doubtful > 0 {
		remark("Prefill", "includes "+human.Plural(doubtful, "impossible speed"))
	}
	return figures
}

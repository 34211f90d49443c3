package overview

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// maxFigures is the room in the headline. There is one more for three groups or more, and for pairs of figures.
const maxFigures = 5

// headline takes the leading figures of each group in turn, and keeps them in the groups' order.
func headline(contents []content, findings []doc.Finding) []doc.Figure {
	room := maxFigures
	if len(contents) > 2 || slices.ContainsFunc(contents, hasPairs) {
		room++
	}
	taken := make([][]figure, len(contents))
	for round := range room {
		for i, c := range contents {
			if room > 0 && round < len(c.figures) && (len(contents) == 1 || !c.figures[round].onlyAlone) {
				taken[i] = append(taken[i], c.figures[round])
				room--
			}
		}
	}
	var figures []figure
	var subjects []string
	for i, c := range contents {
		for _, f := range taken[i] {
			// A log's own summary table repeats the figures of its runs.
			repeats := func(g figure) bool { return g.Label == f.Label && g.Value == f.Value && f.Subject == "" }
			if !slices.ContainsFunc(figures, repeats) {
				subjects = append(subjects, cmp.Or(f.Subject, c.subject))
				figures = append(figures, f)
			}
		}
	}
	addDoubts(figures, findings)
	return labelled(figures, subjects)
}

// labelled adds its subject to each figure whose label is not unique.
func labelled(figures []figure, subjects []string) []doc.Figure {
	uses := map[string]int{}
	for _, f := range figures {
		uses[f.Label]++
	}
	var out []doc.Figure
	for i, f := range figures {
		if uses[f.Label] > 1 {
			f.Label += " · " + dataset.Clip(subjects[i])
		}
		out = append(out, f.Figure)
	}
	return out
}

// addDoubts adds to the speeds what the findings say about their worth.
func addDoubts(figures []figure, findings []doc.Finding) {
	var setAside, impossible float64
	for _, f := range findings {
		switch f.ID {
		case doc.IDNotMeasured:
			setAside += f.Values[doc.ValueDecodeCount]
		case doc.IDCachedPrefill:
			impossible += f.Values[doc.ValueCount]
		default:
		}
	}
	remark := func(speed record.Field, text string) {
		if i := slices.IndexFunc(figures, func(f figure) bool { return f.Field == speed }); i >= 0 {
			figures[i].Note = human.Join("; ", figures[i].Note, text)
		}
	}
	if setAside > 0 {
		remark(record.DecodeTPS, human.Plural(setAside, "one-token rate")+" set aside")
	}
	if impossible > 0 {
		remark(record.PrefillTPS, "includes "+human.Plural(impossible, "impossible speed"))
	}
}

func hasPairs(c content) bool {
	return len(c.figures) > maxFigures && c.figures[maxFigures].Label == c.figures[maxFigures-1].Label
}

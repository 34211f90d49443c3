package answer

import (
	"slices"
	"strings"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
)

// A mergeKey is equal for findings that a reader would take as the same.
type mergeKey struct {
	id       doc.FindingID
	severity doc.Severity
	title    string // only where it tells one error from another
}

func mergeKeyOf(f doc.Finding) mergeKey {
	key := mergeKey{id: f.ID, severity: f.Severity}
	if f.Failure != "" || f.ID == doc.IDErrors || f.ID == doc.IDBadOption {
		key.title = f.Title
	}
	return key
}

// merged folds like findings into the first of them.
func merged(all []doc.Finding) []doc.Finding {
	like := map[mergeKey][]doc.Finding{}
	for _, f := range all {
		like[mergeKeyOf(f)] = append(like[mergeKeyOf(f)], f)
	}
	var shown []doc.Finding
	for _, f := range all {
		if group, ok := like[mergeKeyOf(f)]; ok {
			shown = append(shown, fold(group[0], group[1:]))
			delete(like, mergeKeyOf(f))
		}
	}
	return shown
}

func fold(first doc.Finding, others []doc.Finding) doc.Finding {
	const listed = 3
	var titles []string
	sources := map[string]bool{}
	for _, f := range others {
		if f.At.Source != first.At.Source {
			sources[f.At.Source] = true
		}
		if f.Title != first.Title && len(titles) < listed && !slices.Contains(titles, f.Title) {
			titles = append(titles, f.Title)
		}
	}
	sentences := []string{first.Detail}
	if len(titles) > 0 {
		sentences = append(sentences, "Also: "+strings.Join(titles, ". ")+".")
	}
	switch {
	case len(sources) > 0:
		sentences = append(sentences, "The like was found in "+human.Plural(len(sources), "other log")+".")
	case len(others) > len(titles):
		sentences = append(sentences, "In all there are "+human.Count(len(others)+1)+" of these.")
	}
	first.Detail = human.Join(" ", sentences...)
	return first
}

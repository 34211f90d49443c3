// Package answer chooses the sentence that a document opens on, from the findings and from the
// outcomes that other analyses offer.
package answer

import (
	"slices"
	"strings"

	"tokscope/internal/analysis/findings"
	"tokscope/internal/model/doc"
)

// Input is what an answer is chosen from.
type Input struct {
	Findings []doc.Finding // most costly first
	Offers   []doc.Answer  // the best first
}

// Choose returns the answer: a failure, else a problem or a warning, else the best offer.
func Choose(in Input) doc.Answer {
	if i := slices.IndexFunc(in.Findings, func(f doc.Finding) bool { return f.Failure != "" }); i >= 0 {
		return fromFinding(doc.Failed, in.Findings[i])
	}
	if i := slices.IndexFunc(in.Findings, leads); i >= 0 {
		return fromFinding(doc.Trouble, in.Findings[i])
	}
	if len(in.Offers) > 0 {
		return in.Offers[0]
	}
	return doc.Answer{Verdict: doc.Unjudged, Label: "Speed not judged", Text: "No problem or warning was found."}
}

func leads(f doc.Finding) bool {
	return f.Severity != doc.Note && !f.Caveat
}

func fromFinding(verdict doc.Verdict, f doc.Finding) doc.Answer {
	return doc.Answer{
		Verdict: verdict, Label: findings.LabelOf(f), Text: strings.TrimSuffix(f.Title, ".") + ".", Detail: f.Detail,
		Advice: f.Advice, Options: f.Options, Finding: f.ID, At: f.At, Evidence: f.Evidence,
	}
}

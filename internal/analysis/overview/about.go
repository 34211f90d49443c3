package overview

import (
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// About returns the line beside a source's name: what ran, on what, and how much there is.
func About(t *record.Table) string {
	rows := record.All(t)
	var model, draft, device, context string
	if s, ok := onlySetup(t); ok {
		model, device, context = s.Model, s.Device, countBetween("context ", s.Context, "")
		if s.DraftModel != "" {
			draft = "draft " + withoutFamily(s.DraftModel, s.Model)
		}
	} else if len(t.Setups) > 1 {
		context = human.Plural(len(t.Setups), "start")
	}
	if model == "" && t.Has(record.Model) {
		_, values := rows.Codes(record.Model.Name())
		switch models := slices.DeleteFunc(values, func(v record.Value) bool { return !v.Present() }); len(models) {
		case 0:
		case 1:
			model = models[0].String()
		default:
			model = human.Plural(len(models), "model")
		}
	}
	return human.Join(" · ", model, draft, device, context, amount(rows), human.Plural(t.Lines, "line"))
}

// withoutFamily drops the words that a draft model's name shares with the model's, if there are several.
func withoutFamily(draft, model string) string {
	words, others := strings.Split(draft, "-"), strings.Split(model, "-")
	n := 0
	for n < len(words)-1 && n < len(others) && words[n] == others[n] {
		n++
	}
	if n < 2 {
		return draft
	}
	return strings.Join(words[n:], "-")
}

// onlySetup returns the setup that every start which names a model shares.
func onlySetup(t *record.Table) (*record.Setup, bool) {
	var only *record.Setup
	for _, s := range t.Setups {
		switch {
		case only == nil || only.Model == "":
			only = s
		case s.Model != "" && !dataset.SameSetup(s, only):
			return nil, false
		}
	}
	return only, only != nil
}

func amount(rows record.Rows) string {
	t := rows.Tables()[0]
	switch requests := rows.OfKind(record.Request); {
	case requests.Len() > 0 && len(t.Setups) > 0 && (t.Count(record.Summary) == 0 || requests.Len() == 1):
		return "" // the setup says more, and the headline counts them
	case requests.Len() > 0:
		g := dataset.GroupOf(requests)
		return human.Join("; ", human.Plural(g.Runs.Len(), nounFor(g)), g.LeftOut())
	case t.Count(record.Summary) > 0:
		return human.Plural(t.Count(record.Summary), "result")
	case t.Count(record.Sample) > 0:
		return human.Plural(t.Count(record.Sample), "sample")
	}
	return ""
}

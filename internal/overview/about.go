package overview

import (
	"slices"

	"tokscope/internal/human"
	"tokscope/internal/record"
)

// About returns the line beside a source's name: what ran, on what, and how much there is.
func About(t *record.Table) string {
	rows := record.All(t)
	var model, draft, device, context string
	if s, ok := onlySetup(t); ok {
		model, device, context = s.Model, s.Device, counted("context ", s.Context, "")
		if s.DraftModel != "" {
			draft = "draft " + s.DraftModel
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
	return phrase(" · ", model, draft, device, context, amount(rows), human.Plural(t.Lines, "line"))
}

// onlySetup returns the setup that every start which names a model shares.
func onlySetup(t *record.Table) (*record.Setup, bool) {
	var only *record.Setup
	for _, s := range t.Setups {
		switch {
		case only == nil || only.Model == "":
			only = s
		case s.Model != "" && (s.Model != only.Model || s.Context != only.Context || s.DraftModel != only.DraftModel):
			return nil, false
		}
	}
	return only, only != nil
}

func amount(rows record.Rows) string {
	t := rows.Tables()[0]
	switch requests := rows.OfKind(record.Request); {
	case requests.Len() > 0:
		return phrase("; ", human.Plural(measured(requests).Len(), nounFor(requests)), leftOut(requests))
	case t.Count(record.Summary) > 0:
		return human.Plural(t.Count(record.Summary), "result")
	case t.Count(record.Sample) > 0:
		return human.Plural(t.Count(record.Sample), "sample")
	}
	return ""
}

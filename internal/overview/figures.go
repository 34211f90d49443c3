package overview

import (
	"strings"

	"tokscope/internal/doc"
	"tokscope/internal/human"
	"tokscope/internal/record"
)

// split writes v, apart from its unit where that is one word at the end.
func split(unit record.Unit, v float64) (number, symbol string) {
	s := human.In(unit, v)
	if number, ok := strings.CutSuffix(s, "%"); ok {
		return number, "%"
	}
	if words := strings.Fields(s); len(words) == 2 {
		return words[0], words[1]
	}
	return s, ""
}

func figure(label string, unit record.Unit, v float64, note string) doc.Figure {
	number, symbol := split(unit, v)
	return doc.Figure{Label: label, Value: number, Unit: symbol, Note: note}
}

// rangeFigure shows the least and the most, where no one average would be true of anything.
func rangeFigure(label string, unit record.Unit, least, most float64, note string) doc.Figure {
	f := figure(label, unit, most, note)
	switch low, symbol := split(unit, least); {
	case low == f.Value && symbol == f.Unit:
	case unit == record.TokensPerSecond:
		f.Value = brief(least) + "–" + brief(most)
	case symbol == f.Unit:
		f.Value = low + "–" + f.Value
	default:
		f.Value = phrase(" ", low, symbol) + "–" + f.Value
	}
	return f
}

// brief writes a speed with fewer digits, so that two fit in one figure. It rounds from what human.Number shows.
func brief(v float64) string {
	if v >= 100 {
		return human.Count(v)
	}
	return human.Number(v)
}

func countFigure(label string, n int, note string) doc.Figure {
	return doc.Figure{Label: label, Value: human.Count(n), Note: note}
}

// draftFigure pools the drafts of requests or windows.
func draftFigure(rows record.Rows) []doc.Figure {
	if !rows.MayHave(record.DraftTokens) {
		return nil
	}
	var drafted, accepted float64
	for r := range rows.All() {
		if n, ok := r.Num(record.DraftAccepted); ok && r.Has(record.DraftTokens) {
			drafted, accepted = drafted+r.Or(record.DraftTokens, 0), accepted+n
		}
	}
	if drafted <= 0 {
		return nil
	}
	return []doc.Figure{figure("Draft accepted", record.Fraction, accepted/drafted, human.Count(accepted)+" of "+human.Plural(drafted, "token"))}
}

// cacheFigure is the share of all prompt tokens that were not computed again.
func cacheFigure(rows record.Rows) []doc.Figure {
	if !rows.MayHave(record.CachedTokens) {
		return nil
	}
	var reused, all float64
	var n int
	for r := range rows.All() {
		if cached, ok := r.Num(record.CachedTokens); ok && r.Has(record.PromptTokens) {
			whole := cached + r.Or(record.PromptTokens, 0)
			if r.Kind() == record.Request {
				whole = max(r.Or(record.ContextTokens, whole), cached)
			}
			reused, all, n = reused+cached, all+whole, n+1
		}
	}
	if all <= 0 || reused == 0 && n < 2 {
		return nil
	}
	f := figure("Prompt cache", record.Fraction, reused/all, human.Count(reused)+" of "+human.Plural(all, "token"))
	f.Unit = "% reused"
	return []doc.Figure{f}
}

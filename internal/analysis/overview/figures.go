package overview

import (
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A figure is a headline figure, with what is needed to choose among them.
type figure struct {
	doc.Figure
	onlyAlone bool // it gives way to the figures of other groups
}

// split writes v, apart from its unit where that is one word at the end.
func split(unit record.Unit, v float64) (number, symbol string) {
	s := withUnit(unit, v)
	if number, ok := strings.CutSuffix(s, "%"); ok {
		return number, "%"
	}
	if words := strings.Fields(s); len(words) == 2 {
		return words[0], words[1]
	}
	return s, ""
}

// withUnit is human.In, with multiples for a laptop's watts and a long run's joules.
func withUnit(unit record.Unit, v float64) string {
	switch {
	case unit == record.Joules && v >= 1e7:
		return human.Number(v/1e6) + " MJ"
	case unit == record.Joules && v >= 1e4:
		return human.Number(v/1e3) + " kJ"
	case unit == record.Watts && v > 0 && v < 1:
		return human.Number(v*1e3) + " mW"
	}
	return human.In(unit, v)
}

func newFigure(label string, unit record.Unit, v float64, note string) figure {
	number, symbol := split(unit, v)
	return figure{Figure: doc.Figure{Label: label, Value: number, Unit: symbol, Note: note}}
}

func fieldFigure(f record.Field, v float64, note string) figure {
	out := newFigure(shortTitle(f), f.Unit(), v, note)
	out.Field = f
	return out
}

// between writes the least and the most of some runs, for a column whose heading has the unit's symbol.
// It returns "" where they read alike.
func between(unit record.Unit, least, most float64) string {
	low, high := human.Bare(unit, least), human.Bare(unit, most)
	if low == high {
		return ""
	}
	lowNumber, lowSymbol := split(unit, least)
	if _, highSymbol := split(unit, most); lowSymbol == highSymbol && human.Symbol(unit) == "" {
		low = lowNumber
	}
	return low + "–" + high
}

func countFigure(label string, n int, note string) figure {
	return newFigure(label, record.Count, float64(n), note)
}

// draftFigure pools the drafts of requests or windows.
func draftFigure(rows record.Rows) []figure {
	_, drafted, accepted := dataset.Drafts(rows)
	if drafted <= 0 {
		return nil
	}
	return []figure{newFigure("Draft acceptance", record.Fraction, accepted/drafted, human.Count(accepted)+" of "+human.Plural(drafted, "token"))}
}

// cacheFigure is the share of all prompt tokens that were not computed again.
func cacheFigure(rows record.Rows) []figure {
	if !rows.MayHave(record.CachedTokens) {
		return nil
	}
	var reused, all float64
	var n int
	hits, computed, prompts := dataset.VectorOf(rows, record.CachedTokens), dataset.VectorOf(rows, record.PromptTokens), dataset.VectorOf(rows, record.ContextTokens)
	for i, cached := range hits {
		if hits.Has(i) && computed.Has(i) {
			whole := cached + computed[i]
			if rows.At(i).Kind() == record.Request {
				whole = max(prompts.Or(i, whole), cached)
			}
			reused += cached
			all += whole
			n++
		}
	}
	if all <= 0 || reused == 0 && n < 2 {
		return nil
	}
	f := newFigure("Prompt cache", record.Fraction, reused/all, human.Count(reused)+" of "+human.Plural(all, "token"))
	f.Unit = "% reused"
	return []figure{f}
}

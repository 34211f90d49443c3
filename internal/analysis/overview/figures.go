package overview

import (
	"math"
	"strconv"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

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

func figure(label string, unit record.Unit, v float64, note string) doc.Figure {
	number, symbol := split(unit, v)
	return doc.Figure{Label: label, Value: number, Unit: symbol, Note: note}
}

// between writes a range with its unit once, where both ends are near enough to share one.
func between(unit record.Unit, least, most float64) (numbers, symbol string) {
	if unit == record.Seconds && most >= 59.95 && least < most {
		// "1 min 42 s–9 min 32 s" is too long for a figure.
		if least >= 60 && most >= 600 {
			return human.Number(least/60) + "–" + human.Number(most/60), "min"
		}
		return brief(least) + "–" + brief(most), "s"
	}
	high, symbol := split(unit, most)
	shown, err := strconv.ParseFloat(strings.ReplaceAll(high, ",", ""), 64)
	low, lowSymbol := split(unit, least)
	if lowSymbol != symbol || err != nil && low != high {
		if shown > 0 && least/most*shown >= 0.1 {
			return human.Number(least/math.Pow(10, math.Round(math.Log10(most/shown)))) + "–" + high, symbol
		}
		return phrase(" ", low, lowSymbol) + "–" + high, symbol
	}
	if low == high {
		return high, symbol
	}
	return low + "–" + high, symbol
}

// brief drops the decimals of a figure of three digits or more, so that two fit in one place.
func brief(v float64) string {
	if v >= 100 {
		return human.Count(v)
	}
	return human.Number(v)
}

// rangeFigure shows the least and the most, where no one average would be true of anything.
func rangeFigure(label string, unit record.Unit, least, most float64, note string) doc.Figure {
	numbers, symbol := between(unit, least, most)
	if most > 1.03*least && (unit == record.TokensPerSecond || unit == record.Watts && least >= 1) {
		numbers = brief(least) + "–" + brief(most)
	}
	return doc.Figure{Label: label, Value: numbers, Unit: symbol, Note: note}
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
	hits, computed, prompts := dataset.VectorOf(rows, record.CachedTokens), dataset.VectorOf(rows, record.PromptTokens), dataset.VectorOf(rows, record.ContextTokens)
	for i, cached := range hits {
		if hits.Has(i) && computed.Has(i) {
			whole := cached + computed[i]
			if rows.At(i).Kind() == record.Request {
				whole = max(prompts.Or(i, whole), cached)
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

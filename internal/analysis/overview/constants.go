package overview

import (
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// constantsCard stands in for the start-up lines that a home-made benchmark lacks: it lists what every row says alike.
func (b benchmark) constantsCard() []doc.Card {
	const maxFacts, maxNames, longestValue, maxChecked = 20, 200, 80, 20_000
	first := b.Runs.At(0)
	t := first.Table()
	if len(t.Setups) > 0 || b.Runs.Len() < 2 || b.Runs.Len() > maxChecked {
		return nil
	}
	card := doc.Card{Title: "The same throughout", At: doc.RefTo(first)}
	names := t.Names()
	for _, name := range names[:min(len(names), maxNames)] {
		v := first.Get(name)
		// A row's leading word, such as RUN, is how it was picked, and no fact about the setup.
		fits := name != "label" && v.Present() && len(v.String()) <= longestValue && len(card.Facts) < maxFacts
		if fits && b.Runs.Matching(record.NameOf(name), func(other record.Value) bool { return other != v }).Len() == 0 {
			card.Facts = append(card.Facts, doc.Fact{Label: name, Value: v.String()})
		}
	}
	if len(card.Facts) < 2 {
		return nil
	}
	return []doc.Card{card}
}

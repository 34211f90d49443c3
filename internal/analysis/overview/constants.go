package overview

import (
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// constantsCard stands in for the start-up lines that a home-made benchmark lacks: it lists what every row says alike.
func (b benchmark) constantsCard() []doc.Card {
	const mostFacts, mostNames, longestValue, mostChecked = 20, 200, 80, 20_000
	first := b.rows.At(0)
	t := first.Table()
	if len(t.Setups) > 0 || b.rows.Len() < 2 || b.rows.Len() > mostChecked {
		return nil
	}
	card := doc.Card{Title: "The same throughout", At: doc.RefTo(first)}
	names := t.Names()
	for _, name := range names[:min(len(names), mostNames)] {
		v := first.Get(name)
		// A row's leading word, such as RUN, is how it was picked, and no fact about the setup.
		if name != "label" && v.Present() && len(v.String()) <= longestValue && len(card.Facts) < mostFacts && !anyOf(b.rows, func(r record.Row) bool { return r.Get(name) != v }) {
			card.Facts = append(card.Facts, doc.Fact{Label: name, Value: v.String()})
		}
	}
	if len(card.Facts) < 2 {
		return nil
	}
	return []doc.Card{card}
}

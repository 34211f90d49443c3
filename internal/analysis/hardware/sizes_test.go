package hardware

import (
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
)

func TestThresholdsOfSizes(t *testing.T) {
	boundary := logtest.Boundaries(t)
	card, chip := device{memory: []float64{100}}, device{memory: []float64{100}, shared: true}
	isKnown := func(parameters float64, blocks int) bool {
		_, known := familyBySize(record.ModelShape{Architecture: "llama", Parameters: parameters, Blocks: blocks})
		return known
	}
	boundary("least that a card reports", 87.9, 88, card.couldReport)
	boundary("most that a card reports", 105.1, 105, card.couldReport)
	boundary("least that a chip reports", 59.9, 60, chip.couldReport)
	boundary("most that a chip reports", 88.1, 88, chip.couldReport)
	boundary("a family's size", 1.031, 1.029, func(x float64) bool { return isKnown(8.03e9*x, 32) })
	boundary("a family's layers", 34, 33, func(x float64) bool { return isKnown(8.03e9, int(x)) })
	boundary("untied embeddings", 5e9, 5.01e9, func(x float64) bool {
		return printedGeometry(record.ModelShape{Parameters: x, Embedding: 9, Vocabulary: 9}).lookedUp > 0
	})
}

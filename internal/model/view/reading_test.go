package view

import (
	"testing"

	"tokscope/internal/model/record"
)

func TestEachMeaningIsOfferedOnce(t *testing.T) {
	offered := map[record.Field]int{}
	for _, g := range MeaningGroups() {
		for _, f := range g.Fields {
			offered[f]++
		}
	}
	for _, f := range record.Fields() {
		if f > record.StatusField && offered[f] != 1 {
			t.Errorf("%s is offered %d times", f.Name(), offered[f])
		}
	}
}

package failure

import (
	"strings"
	"testing"

	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
)

func TestMarksCanBeFound(t *testing.T) {
	for _, mark := range Marks() {
		if len(mark) < format.MinMark || strings.Contains(mark, "  ") {
			t.Errorf("%q is too short for a mark, or has two spaces together", mark)
		}
	}
}

// A phrase that an earlier row always takes would be dead knowledge.
func TestEveryPhraseReachesItsRow(t *testing.T) {
	for i := range signatures {
		row := &signatures[i]
		for _, phrase := range row.phrases {
			line := phrase + " x"
			if row.with != nil {
				line += " " + row.with[0]
			}
			if got, _ := match([]byte(line), row.vague, row.in); got != row {
				t.Errorf("%q is taken by the row of %q", line, got.phrases[0])
			}
		}
	}
}

func TestEveryKnownCauseHasSomethingToDo(t *testing.T) {
	for _, row := range signatures {
		if row.rank == record.Explained && row.fix == "" && row.remedy == record.NoRemedy {
			t.Errorf("%q has no fix", row.phrases[0])
		}
	}
}

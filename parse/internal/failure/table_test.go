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

func TestTheRowOfAMessage(t *testing.T) {
	const fitting = "failed to initialize the context: egret needs a target (this warning is normal during memory fitting)"
	for line, want := range map[string]record.FaultRank{
		"llama_init_from_model: " + fitting:                                             0,
		"srv load_model: failed to create context with model 'm.gguf': " + fitting:      record.Unexplained,
		"runtime llama-server exited before becoming healthy. exitCode=3221225477":      record.Unexplained,
		"runtime llama-server exited before becoming healthy. exitCode=1":               record.Consequence,
		"Shard process was signaled to shutdown with signal 4 rank=0":                   record.Unexplained,
		"Error in iterating prediction stream: ValueError: Please install PyTorch":      record.Unexplained,
		"RuntimeError: Not enough memory to handle 512 prefill tokens.":                 record.Symptom,
		"Input validation error: `inputs` must have less than 1024 tokens. Given: 2000": record.Explained,
	} {
		if row, _ := match([]byte(line), true, 0); row == nil || row.rank != want {
			t.Errorf("%q: got %+v, want rank %d", line, row, want)
		}
	}
}

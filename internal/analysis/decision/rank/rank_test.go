package rank_test

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/decision/rank"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/view"
)

// A result is a row of llama-bench for each phase.
type result struct {
	model           string
	moe, ubatch     int
	prefill, decode float64
}

func rankingOf(t *testing.T, inputs map[view.Input]string, results ...result) rank.Ranking {
	log := "| model | size | params | backend | ngl | n_cpu_moe | n_ubatch | test | t/s |\n| --- | --: | --: | --- | --: | --: | --: | --: | --: |\n"
	for _, r := range results {
		start := fmt.Sprintf("| wren 9B %s | 5.00 GiB | 9.00 B | CUDA | 99 | %d | %d", r.model, r.moe, r.ubatch)
		log += fmt.Sprintf("%s | pp512 | %.2f ± 0.01 |\n%s | tg128 | %.2f ± 0.01 |\n", start, r.prefill, start, r.decode)
	}
	return rank.Of(dataset.New(logtest.Rows(t, log), view.View{Inputs: inputs}))
}

func says(t *testing.T, r rank.Ranking, phrases ...string) {
	t.Helper()
	a := r.Document().Answer
	for _, phrase := range phrases {
		if text := a.Text + " " + a.Detail + " " + a.Advice; !strings.Contains(text, phrase) {
			t.Errorf("%q is not in\n%s", phrase, text)
		}
	}
}

var sweep = []result{{"Q4_0", 4, 512, 1000, 50}, {"Q4_0", 4, 2048, 1100, 45}, {"Q4_0", 8, 512, 900, 40}, {"Q4_0", 8, 2048, 2000, 40}}

func TestTheWinnerDependsOnTheTurn(t *testing.T) {
	chat := rankingOf(t, nil, sweep...)
	says(t, chat, "It takes 10.5 s", "For prefill alone,", "is 2.00× as fast", "`-ngl 99 --n-cpu-moe 4 -ub 512`")
	says(t, rankingOf(t, map[view.Input]string{"turn": "long document"}, sweep...), "For decode alone,", "`-ngl 99 --n-cpu-moe 8 -ub 2048`")
	says(t, rankingOf(t, map[view.Input]string{"prompt": "20,000", "output": "40"}, sweep...), "It takes 11.0 s")
	d := chat.Document()
	if effect, heat := d.Sections[1].Tables[0].Rows, d.Sections[2].Tables[0].Rows; len(effect) != 2 || heat[0].Cells[1].Heat != 1 {
		t.Errorf("effects %+v, heat map %+v", effect, heat)
	}
	if got := rankingOf(t, map[view.Input]string{"prompt": "long"}, sweep...).Mistakes(); len(got) != 1 {
		t.Errorf("got %q", got)
	}
}

func TestTiesLieWithinNoise(t *testing.T) {
	for speed, ties := range map[float64]bool{98.1: true, 97.9: false} {
		r := rankingOf(t, nil, result{"Q4_0", 0, 512, 1e6, 100}, result{"Q4_0", 0, 1024, 1e6, speed})
		if got := r.Document().Answer.Detail; strings.Contains(got, "ties with 1 other") != ties {
			t.Errorf("at %g: %s", speed, got)
		}
	}
}

func TestEachModelIsRankedOnItsOwn(t *testing.T) {
	r := rankingOf(t, nil, result{"Q8_0", 4, 512, 900, 30}, result{"Q8_0", 8, 512, 900, 20}, result{"Q4_0", 4, 512, 900, 60}, result{"Q4_0", 8, 512, 900, 40})
	if rows := string(r.AppendJSONL(nil)); strings.Count(rows, `"ties_best":true`) != 2 {
		t.Errorf("got %s", rows)
	}
}

func TestCliffs(t *testing.T) {
	corner := func(decode float64) []result {
		return []result{{"Q4_0", 4, 512, 900, 50}, {"Q4_0", 4, 2048, 900, decode}, {"Q4_0", 8, 512, 900, 50}, {"Q4_0", 8, 2048, 900, 50}}
	}
	line := func(a, b, c float64) []result {
		return []result{{"Q4_0", 0, 256, a, 50}, {"Q4_0", 0, 512, b, 50}, {"Q4_0", 0, 1024, c, 50}}
	}
	for name, c := range map[string]struct {
		results []result
		cliff   bool
	}{
		"a corner":               {corner(29.9), true},
		"a shallow corner":       {corner(30.1), false},
		"two plain effects":      {[]result{{"Q4_0", 4, 512, 900, 80}, {"Q4_0", 4, 2048, 900, 40}, {"Q4_0", 8, 512, 900, 40}, {"Q4_0", 8, 2048, 900, 20}}, false},
		"a fall after holding":   {line(1000, 901, 500), true},
		"a fall that goes on":    {line(1000, 899, 500), false},
		"a rise from a low size": {line(300, 600, 1200), false},
	} {
		if got := rankingOf(t, nil, c.results...).Cliffs(); len(got) > 0 != c.cliff {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAValueFromTheLogReachesNoShell(t *testing.T) {
	log := "| model | size | params | backend | threads | type_k | test | t/s |\n| --- | --: | --: | --- | --: | --: | --: | --: |\n"
	for i, kind := range []string{"$(reboot)", "f16", "q8_0"} {
		log += fmt.Sprintf("| wren 9B Q4_0 | 5.00 GiB | 9.00 B | CUDA | %d | %s | tg128 | %d.00 ± 0.01 |\n", 4+i/2, kind, 90-10*i)
	}
	if a := rank.Of(dataset.Of(logtest.Rows(t, log))).Document().Answer; strings.Contains(fmt.Sprint(a.Advice, a.Options), "reboot") {
		t.Errorf("got %+v", a)
	}
}

package human

import "testing"

func TestPartsOfSentences(t *testing.T) {
	for _, c := range [][2]string{
		{Join("; ", "", "a", "", "b"), "a; b"},
		{Either(nil), ""}, {Either([]string{"a"}), "a"}, {Either([]string{"a", "b", "c"}), "a, b or c"},
		{Were(1, "run"), "1 run was"}, {Were(2, "run"), "2 runs were"},
		{InSentence("Draft model"), "draft model"}, {InSentence("KV cache"), "KV cache"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestRoundTimeSteps(t *testing.T) {
	for seconds, want := range map[float64]float64{0.3: 0.5, 2: 2, 5.1: 10, 10: 10, 11: 15, 3601: 7200, 86400: 86400, 3 * 86400: 5 * 86400} {
		if got := RoundTimeStep(seconds); got != want {
			t.Errorf("%v s: got %v, want %v", seconds, got, want)
		}
	}
}

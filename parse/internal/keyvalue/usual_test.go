package keyvalue

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// withoutUsualPairs makes every key that s knows too long for usualPairs.
func (s *splitter) withoutUsualPairs() {
	for i := range s.keys {
		s.keys[i].head, s.keys[i].mask = asWords(padding)
	}
}

func (s *splitter) describe(line string) string {
	b := s.split([]byte(line))
	var text strings.Builder
	for _, p := range s.pairs {
		fmt.Fprintf(&text, "%s=%q ", s.keys[p.Column].name, p.Of(b))
	}
	return fmt.Sprint(text.String(), s.words, s.traits)
}

func TestUsualPairsChangeNothing(t *testing.T) {
	keys := []string{"r", "eng", "time", "decode_tps", "a_rather_long_name_of_a_key", "N"}
	values := []string{"1", "41.5", "mlx", "small-0.6b", "123456789012345", "1234567890123456", "0.5GB"}
	odd := []string{"", " 5", "=2", ">3", `"a b"`, "[1, 2]", "a,b", "1;", "x)", "19.1 tok/s", "RTX 3090", "5 load", "é", "a|b", "3(x)", "7 10:00:01"}
	random := rand.New(rand.NewPCG(9, 10))
	usual, plain := newSplitter(), newSplitter()
	for range 5000 {
		var pairs []string
		for _, key := range keys {
			choices := values
			if random.IntN(8) == 0 {
				choices = odd
			}
			if random.IntN(10) > 0 {
				pairs = append(pairs, key+"="+choices[random.IntN(len(choices))])
			}
		}
		line := strings.Join(pairs, " ")
		plain.withoutUsualPairs()
		if got, want := usual.describe(line), plain.describe(line); got != want {
			t.Fatalf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func BenchmarkUsualPairs(b *testing.B) {
	line := []byte("r=1 eng=alpha model=small-0.6b N=512 gen=128 prefill_ms=56.480 prefill_tps=9065.190 decode_tps=426.413 wall=0.762 heat=0 st=OK")
	s := newSplitter()
	split := func(b *testing.B) {
		for b.Loop() {
			s.split(line)
		}
	}
	b.Run("usual", split)
	s.withoutUsualPairs()
	b.Run("plain", split)
}

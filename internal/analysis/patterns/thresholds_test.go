package patterns_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
)

// words returns n times a word, each with a space after it.
func words(n float64, word string) string { return strings.Repeat(word+" ", int(n)) }

// varied returns n lines of a format, whose two arguments are words that no other line has.
func varied(n float64, format string) string {
	var log []byte
	for i := range int(n) {
		log = fmt.Appendf(log, format+"\n", nonsense(2*i), nonsense(2*i+1))
	}
	return string(log)
}

func TestThresholdsOfMerging(t *testing.T) {
	check := logtest.Boundaries(t)
	isOne := func(log string) bool { return len(find(t, log).Patterns) == 1 }
	check("words in one place", 3, 4, func(x float64) bool { return isOne(varied(x, "key for %[1]s is bad")) })
	check("words that stay", 1, 2, func(x float64) bool { return isOne(varied(4, words(x, "open")+"%[1]s")) })
	check("as many words stay as vary", 2, 3, func(x float64) bool { return isOne(varied(4, "%s to %s to %[1]sz "+words(x-2, "now"))) })
	check("uses of a rare word", 4, 3, func(x float64) bool {
		log := varied(4, "mail from %s to %s sent")
		for _, line := range []string{"hello %s\n", "%s left us\n", "no key for %s\n"}[:int(x)-1] {
			log += fmt.Sprintf(line, nonsense(0))
		}
		return find(t, log).Patterns[0].Count == 4
	})
	check("a word too short for a participle", 5, 4, func(x float64) bool {
		return isOne(varied(3, "the job is %[1]s") + "the job is " + "mused"[5-int(x):])
	})
	check("words that decide a pattern", 63, 64, func(x float64) bool { return isOne(words(x, "word") + "up\n" + words(x, "word") + "down") })
}

func TestThresholdsOfATemplate(t *testing.T) {
	check := logtest.Boundaries(t)
	template := func(log string) string { return find(t, log).Patterns[0].Template }
	varies := func(a, b string) bool { return template("got "+a+" now\ngot "+b+" now") == "got <*> now" }
	check("letters of a hash", 7, 8, func(x float64) bool { return varies("deadbeef", "cafebabe"[:int(x)]) })
	check("a letter that is a hexadecimal digit", 'g', 'f', func(x float64) bool { return varies("deadbeef", "cafebab"+string(rune(x))) })
	check("letters of a path", 15, 16, func(x float64) bool { return template("got "+"usr/share/locale"[:int(x)]) == "got <*>" })
	check("letters of an id", 32, 33, func(x float64) bool { return template("got w1"+strings.Repeat("w", int(x)-2)) == "got <*>" })
	check("bytes that a template shows", 1023, 1024, func(x float64) bool { return strings.HasSuffix(template(strings.Repeat("w", int(x))), "…") })
	check("numbers that become fields", 33, 32, func(x float64) bool {
		return slices.Contains(numbersOf(t, words(x-1, "size 1")+"loss 2").Names(), "loss")
	})
	check("templates that are named", 4999, 4998, func(x float64) bool { return find(t, varied(x, "%s %s")).Index("(other lines)") < 0 })
}

package jsondoc_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
)

// An event of a stream is always parsed in full, so it shows what the line pattern must give.
func TestTheLinePatternChangesNothing(t *testing.T) {
	shapes := []string{
		`{"model":@,"ttft_ms":@,"decode_tps":@}`, `{"model": @, "ttft_ms": @, "warmup": @ }`, `{"model":@,"ttft_ms":@}`,
		`{"usage":{"prompt_tokens":@,"more":{}},"a_name_longer_than_the_head_1":@}`, `{"usage":{"prompt_tokens":@,"more":{}},"a_name_longer_than_the_head_2":@}`,
		`{"usage":@,"level":@}`, `{'model':@}`, `{"model":@} {"model":@}`, `{"ts":@,"error":@,}`,
	}
	values := strings.Fields(`1 2.5 -3 1e3 0.30000000000000004 007 "a" "b" "" "12" "1,5" "a\"b" "é\u00e9" "some_longer_text" "warn" "2026-01-05T10:00:00Z" ` +
		`true false null NaN -Infinity None [] [1,2] [3] ["a]","b"] [[1]] {"x":1} [{"x":1}]`)
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		var lines, events strings.Builder
		few := values[random.IntN(len(values)):]
		for range 60 {
			line := shapes[random.IntN(len(shapes))]
			for strings.Contains(line, "@") {
				line = strings.Replace(line, "@", few[random.IntN(min(len(few), 6))], 1)
			}
			lines.WriteString(line + "\n")
			events.WriteString("data: " + line + "\n")
		}
		got, want := logtest.JSONL(logtest.Rows(t, lines.String())), logtest.JSONL(logtest.Rows(t, events.String()))
		if !bytes.Equal(got, want) {
			n, g, w := logtest.FirstDifference(got, want)
			t.Fatalf("record %d of\n%s\n got %s\nwant %s", n, &lines, g, w)
		}
	}
}

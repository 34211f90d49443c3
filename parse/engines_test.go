package parse_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect/dialecttest"
)

var engineFamilies = []string{"llamacpp", "ollama", "mlx", "serving", "loadtest", "sensors"}

func TestEnginesFiguresDoNotDependOnTheirSpelling(t *testing.T) {
	decimalPoint := regexp.MustCompile(`([ =(]\d+)\.(\d+(?:[ %,)]|[mµ]?s\b|$))`)
	forms := map[string]func(string) string{
		"bracketed time": prefixed("[2026-03-03 10:00:00] "),
		"decimal commas": eachLine(func(line string) string {
			if strings.Contains(line, `":`) {
				return line // in JSON the comma has another job
			}
			return decimalPoint.ReplaceAllString(line, "$1,$2")
		}),
	}
	for _, name := range logtest.Samples(t) {
		if family, _, _ := strings.Cut(name, "/"); !slices.Contains(engineFamilies, family) {
			continue
		}
		log := logtest.Sample(t, name) + "\n"
		want := strings.Join(figures(t, log), "\n")
		for form, change := range forms {
			if form == "decimal commas" && (strings.Contains(name, ".json") || strings.HasSuffix(name, ".csv")) {
				continue
			}
			if got := strings.Join(figures(t, change(log)), "\n"); got != want {
				n, g, w := logtest.FirstDifference([]byte(got), []byte(want))
				t.Errorf("%s, %s: record %d\n got %s\nwant %s", name, form, n, g, w)
			}
		}
	}
}

func TestHeadings(t *testing.T) {
	const block = "\n\neval rate: 20.00 tokens/s\n\n"
	for name, c := range map[string]struct {
		log  string
		want []string
	}{
		"a list's items under a heading": {
			"## Heron\n\n- `-fa 0`" + block + "- `-fa 1`" + block + "## Wren" + block,
			[]string{"heading=Heron: -fa 0", "heading=Heron: -fa 1", "heading=Wren"},
		},
		"titles":        {"## Results\n\nBefore:" + block + "`After`" + block, []string{"heading=Before", "heading=After"}},
		"shell prompts": {"me@box ~ % ./run.sh" + block + `PS C:\work> .\run` + block, []string{"!heading", "!heading"}},
		"an item alone": {"- cold" + block, []string{"heading=cold"}},
	} {
		t.Run(name, func(t *testing.T) { dialecttest.Expect(t, c.log, record.Request, c.want...) })
	}
}

package parse_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/parse/ingest"
)

// A folding breaks the start off a line that is wider than the screen.
type folding func(line []rune, width int) (first, rest []rune)

var foldings = map[string]folding{
	"within words": func(line []rune, width int) (first, rest []rune) { return line[:width], line[width:] },
	// As PowerShell and fold -s do.
	"after a space": afterSpace,
	"between words": func(line []rune, width int) (first, rest []rune) {
		if first, rest = afterSpace(line, width+1); first[len(first)-1] != ' ' {
			return line[:width], line[width:]
		}
		return []rune(strings.TrimRight(string(first), " ")), []rune(strings.TrimLeft(string(rest), " "))
	},
}

func afterSpace(line []rune, width int) (first, rest []rune) {
	for end := width; end > 0; end-- {
		if line[end-1] == ' ' && strings.TrimSpace(string(line[:end])) != "" {
			return line[:end], line[end:]
		}
	}
	return line[:width], line[width:]
}

func (f folding) fold(log string, width int) string {
	return eachLine(func(line string) string {
		var parts []string
		rest := []rune(line)
		for len(rest) > width {
			var first []rune
			first, rest = f(rest, width)
			parts = append(parts, string(first))
		}
		if len(rest) > 0 {
			parts = append(parts, string(rest))
		}
		return strings.Join(parts, "\n")
	})(log)
}

func looksWrapped(t *record.Table) bool {
	return slices.ContainsFunc(t.Problems, func(p record.Problem) bool { return strings.Contains(p.Message, "looks wrapped") })
}

func TestAWrappedLogGivesTheSameFiguresOrSaysSo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	folded, unsure := 0, 0
	for _, name := range logtest.Samples(t) {
		log := logtest.Sample(t, name)
		table := logtest.Read(t, log)
		if looksWrapped(table) {
			t.Errorf("%s is said to look wrapped", name)
		}
		// A terminal has drawn its colours and its progress bars before it wraps.
		if table.Traits(table.Format()).Class == record.General || strings.ContainsAny(strings.ReplaceAll(log, "\r\n", ""), "\x1b\r") {
			continue
		}
		want := strings.Join(figuresOf(record.All(table)), "\n")
		for _, kind := range []string{"within words", "after a space", "between words"} {
			for _, width := range []int{80, 81 + random.IntN(80)} {
				wrapped := logtest.Read(t, foldings[kind].fold(log, width))
				folded++
				got := strings.Join(figuresOf(record.All(wrapped)), "\n")
				if got != want && (got == "" || len(wrapped.Problems) > len(table.Problems)) {
					unsure++
				} else if got != want {
					n, g, w := logtest.FirstDifference([]byte(got), []byte(want))
					t.Errorf("%s, %s at %d: record %d\n got %s\nwant %s", name, kind, width, n, g, w)
				}
			}
		}
	}
	if unsure*20 > folded {
		t.Errorf("%d of %d wrapped logs were not rejoined", unsure, folded)
	}
	t.Log(unsure, "unsure of", folded)
}

func TestWrappedLinesKeepTheirNumbers(t *testing.T) {
	const run = "RUN engine=alpha model=heron-9b-instruct prompt_tokens=512 output_tokens=128 decode_tps=1\n56.25 wall=1.10\n"
	joined := strings.Replace(run, "\n", "", 1) + text.JoinedMark + "\n"
	for _, log := range []string{strings.Repeat(run, 3), strings.Repeat(joined, 3)} {
		for _, size := range []int{0, 1, 100} {
			rows := record.All(logtest.ReadWith(t, "test.log", log, ingest.Options{ChunkSize: size}))
			if got := strings.Join(append(texts(rows, "line"), texts(rows, "decode_tps")...), " "); got != "1 3 5 156.25 156.25 156.25" {
				t.Errorf("in chunks of %d: lines and speeds %s", size, got)
			}
		}
	}
}

func TestPowerShellsBannerIsNoPartOfTheLog(t *testing.T) {
	const log = "ollama.exe : total duration:       2.5s\r\nAt line:1 char:1\r\n+ ollama run heron --verbose 2> log.txt\r\n+ ~~~~~~~~~~~~~~~~\r\n" +
		"    + CategoryInfo          : NotSpecified: (total duration:       2.5s:String) [], RemoteException\r\n" +
		"    + FullyQualifiedErrorId : NativeCommandError\r\n \r\neval count:           90 token(s)\r\neval duration:        2s\r\n"
	table := logtest.Read(t, log)
	if got := figuresOf(record.All(table)); !slices.Equal(got, []string{"ollama request measured output_tokens=90 decode_s=2 total_s=2.5 decode_tps=45"}) ||
		table.Count(record.Event)+len(table.Faults) > 0 {
		t.Errorf("read %s", logtest.JSONL(record.All(table)))
	}
}

func TestATimingLineThatYieldsNothingIsReported(t *testing.T) {
	const line = "INFO 03-09 10:00:00 [loggers.py:259] Engine 000: prompt throughput was 900 and generation throughput 300\n"
	problems := logtest.Read(t, line+line).Problems
	if len(problems) != 1 || problems[0].Line != 1 || problems[0].Count != 2 {
		t.Errorf("problems: %v", problems)
	}
	for _, name := range logtest.Samples(t) {
		for _, p := range logtest.Read(t, logtest.Sample(t, name)).Problems {
			if p.Message == problems[0].Message {
				t.Errorf("%s: no record cites line %d", name, p.Line)
			}
		}
	}
}

func TestAWrappedLogWithinABugReport(t *testing.T) {
	log := logtest.Sample(t, "serving/synthetic-vllm-v1.log")
	prose := strings.Repeat("It gets slow after a while, and I cannot tell why. ", 5) + "\n\n"
	for kind, folding := range foldings {
		if got := figures(t, prose+"```\n"+folding.fold(log, 120)+"```\n\n"+prose); !slices.Equal(got, figures(t, log)) {
			t.Errorf("%s: read %q", kind, got)
		}
	}
}

package llamacpp_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
)

var figures = []record.Field{
	record.PromptTokens, record.CachedTokens, record.OutputTokens, record.ContextTokens, record.PrefillS, record.DecodeS, record.TotalS,
	record.PrefillTPS, record.DecodeTPS, record.DraftTokens, record.DraftAccepted, record.DraftLength, record.OutputThroughput,
}

func isMeasurement(r record.Row) bool {
	return r.Kind() == record.Request || r.Kind() == record.Summary || r.Kind() == record.Progress
}

func measurements(t *testing.T, log string) []record.Row {
	t.Helper()
	return slices.DeleteFunc(slices.Collect(logtest.Rows(t, log).All()), func(r record.Row) bool { return !isMeasurement(r) })
}

// agrees reports whether whole has every figure of part, give or take a share.
func agrees(part, whole record.Row, slack float64) bool {
	return part.Kind() == whole.Kind() && !slices.ContainsFunc(figures, func(f record.Field) bool {
		got, has := part.Value(f).Num()
		want, wanted := whole.Value(f).Num()
		return has && (!wanted || got < want*(1-slack) || got > want*(1+slack))
	})
}

// In these, a line rightly says something else without the lines before it: a stream's early chunk,
// koboldcpp's closing line without its counters, llama-swap's line without the server's, and
// LM Studio's line, which begins with a number.
var startChangesMeaning = map[string]bool{"synthetic-api.txt": true, "synthetic-kobold.log": true, "synthetic-server-swap.log": true, "synthetic-studio-reply.txt": true}

func TestAPromptLineCutToEvalTimeIsStillPrefill(t *testing.T) {
	for _, name := range []string{"server-b9222-errors.log", "synthetic-server-compact.log", "synthetic-python.log", "synthetic-server-router.log"} {
		_, log, _ := strings.Cut(sample(t, name), "prompt eval time")
		first, want := measurements(t, "eval time"+log)[0], logtest.Rows(t, sample(t, name))
		for r := range want.All() {
			if r.Kind() == record.Request {
				if got, want := first.Value(record.PrefillTPS), r.Value(record.PrefillTPS); got != want {
					t.Errorf("%s: the prefill speed is %v, want %v", name, got, want)
				}
				break
			}
		}
	}
}

func TestARowCutInItsLastCellHasNoSpeed(t *testing.T) {
	log, _, _ := strings.Cut(sample(t, "bench-b9222-progress.log"), "04.63")
	expect(t, log, counts{"kind=summary": 0})
}

func TestACutLogGivesNoWrongFigure(t *testing.T) {
	const cuts = 16
	for _, name := range sampleNames(t) {
		log := sample(t, name)
		whole := measurements(t, log)
		for at := 1; at < len(log); at += len(log)/cuts | 1 {
			for _, part := range []string{log[:at], log[at:]} {
				for _, r := range measurements(t, part) {
					if r.Format() != whole[0].Format() || r.Status() == record.Unfinished || len(part) != at && startChangesMeaning[name] ||
						name == "synthetic-server-swap.log" && !r.Has(record.HTTPStatus) { // its total is the server's until the proxy's line comes
						continue
					}
					// A speed that was cut off is worked out from figures that were rounded.
					if !slices.ContainsFunc(whole, func(w record.Row) bool { return agrees(r, w, 0.03) }) {
						t.Fatalf("%s cut between %q and %q gives %s", name, log[max(at-60, 0):at], log[at:min(at+60, len(log))],
							new(record.Encoder).Append(nil, r))
					}
				}
			}
		}
	}
}

func TestOnePasteHoldsEverySample(t *testing.T) {
	var paste strings.Builder
	want := 0
	for _, name := range sampleNames(t) {
		paste.WriteString(sample(t, name) + "\n")
		want += len(measurements(t, sample(t, name)))
	}
	if got := len(measurements(t, paste.String())); got != want {
		t.Errorf("got %d measurements, and %d from the samples one by one", got, want)
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range sampleNames(f) {
		log := sample(f, name)
		f.Add(log[max(len(log)-2000, 0):])
	}
	f.Fuzz(checkFigures)
}

func checkFigures(t *testing.T, log string) {
	table := logtest.Read(t, log)
	for r := range record.All(table).All() {
		if r.Line() < 1 || r.Line() > table.Lines {
			t.Fatalf("a record is at line %d of %d", r.Line(), table.Lines)
		}
		for _, field := range figures {
			if v, _ := r.Value(field).Num(); v < 0 && r.Format() == "llama-server" {
				t.Fatalf("line %d gives %s = %g", r.Line(), field.Name(), v)
			}
		}
	}
}

// One read of many damaged lines reaches more states than the fuzzer does in a short run.
func TestDamagedLinesGiveNoImpossibleFigure(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fillers := []string{"", "", "-1", "0", "999999999999999999", "1e308", "|", "(", ")", " ", "nan"}
	var log strings.Builder
	for range 4 {
		for _, name := range sampleNames(t) {
			for line := range strings.Lines(sample(t, name)) {
				if from := random.IntN(len(line)); random.IntN(2) == 0 {
					to := min(from+random.IntN(1<<random.IntN(8)), len(line)-1)
					line = line[:from] + fillers[random.IntN(len(fillers))] + line[to:]
				}
				log.WriteString(line)
			}
		}
	}
	checkFigures(t, log.String())
}

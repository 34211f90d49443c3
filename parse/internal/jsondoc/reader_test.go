package jsondoc_test

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/vocabtest"
	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

// expect checks the records of a log, and that its problems hold the given words.
func expect(t *testing.T, log string, counts map[string]int, problems ...string) {
	t.Helper()
	table := logtest.Read(t, log)
	vocabtest.Expect(t, table, counts)
	if len(table.Problems) != len(problems) {
		t.Fatalf("problems %+v, want %q", table.Problems, problems)
	}
	for i, p := range table.Problems {
		if got := fmt.Sprintf("%d: %s", p.Line, p.Message); !strings.HasPrefix(got, problems[i]) {
			t.Errorf("problem %q, want %q", got, problems[i])
		}
	}
}

func TestReportInSections(t *testing.T) {
	report := logtest.Sample(t, "jsondoc/synthetic-power-report.json")
	for _, log := range []string{report, strings.ReplaceAll(report, "\n", ""), strings.ReplaceAll(report, ",", ",\n")} {
		expect(t, log, map[string]int{
			"kind=request section=long_reply num_predict=200":                                       2,
			"prefill_tps=1000 decode_tps=50 load_s=0.3":                                             1,
			"output_tokens=1 !decode_tps set_aside=1":                                               1,
			"kind=summary section=long_reply meter=gpus energy_j=1200 power_w_max=280.5 window_s=5": 1,
			"meter=card0 part_of=gpus meter_samples=6":                                              1,
			"meter=socket power_w=350 meter_changes=1 !part_of":                                     1,
			"kind=summary section=ttft ttft_s_median=0.5 ttft_s_p95=0.59":                           1,
			"kind=request section=ttft load_s>=0.3 !median_s":                                       2,
			"": 8,
		})
	}
}

func TestShapes(t *testing.T) {
	for name, c := range map[string]struct {
		log    string
		counts map[string]int
	}{
		"concatenated":       {`{"decode_tps":1}{"decode_tps":2} {"decode_tps":"3"}`, map[string]int{"decode_tps>=1": 3}},
		"not numbers":        {`[{"ttft_s":NaN,"decode_tps":-Infinity,"prefill_tps":5,"x":1e999},]`, map[string]int{"prefill_tps=5 !ttft_s !decode_tps": 1}},
		"escapes":            {`{"model":"a\u00e9\ud83d\ude00\/b","decode_tps":1}`, map[string]int{"model=aé😀/b": 1}},
		"rows under names":   {`{"small":{"decode_tps":9},"large":{"decode_tps":3}}`, map[string]int{"section=small decode_tps=9": 1, "": 2}},
		"phases of one run":  {`{"prefill":{"tok_s":900},"decode":{"tok_s":30}}`, map[string]int{"prefill_tps=900 decode_tps=30": 1, "": 1}},
		"runs of each phase": {`{"prefill":{"runs":[{"tokens":512,"tok_s":900}]},"decode":[{"tok_s":30}]}`, map[string]int{"prefill_tps=900 prompt_tokens=512": 1, "decode_tps=30": 1}},
		"a list of each":     {`{"model":"m","decode_tps":[5,7],"ttft_ms":[10,20],"mean_decode_tps":6}`, map[string]int{"kind=request model=m decode_tps=7 ttft_s=0.02": 1, "kind=summary decode_tps=6": 1, "": 3}},
		"gaps are not runs":  {`{"ttft_s":1,"itl_ms":[5,7,9]}`, map[string]int{"kind=request": 1, "": 1}},
		"messages are not":   {`{"ttft_s":1,"messages":[{"role":"user"},{"role":"bot"}]}`, map[string]int{"messages.1.role=bot": 1, "": 1}},
		"warm-ups apart":     {`{"warmup":[{"ttft_s":9}],"runs":[{"ttft_s":1}]}`, map[string]int{"role=warmup ttft_s=9 section=runs": 1, "role=measured section=runs": 1}},
		"warm against cold":  {`{"warm":[{"ttft_s":1}],"cold":[{"ttft_s":9}]}`, map[string]int{"role=measured": 2, "section=warm ttft_s=1": 1}},
		"a total is no mean": {`{"runs":[{"ttft_s":1}],"total_s":300,"prompt_tokens":9}`, map[string]int{"kind=request prompt_tokens=9 !total_s": 1, "": 1}},
		"any table":          {`{"shop":"a","items":[{"id":1},{"id":2}]}`, map[string]int{"kind=row shop=a section=items": 2, "": 2}},
		"after words":        {"10:00:01 result: {\"ttft_s\":2}\n10:00:02 body: {\"a\":1}\n", map[string]int{"format=json ttft_s=2": 1, "format=json": 1}},
		"a frame by column":  {`{"model":{"0":"a","1":"b"},"decode_tps":{"0":41.5,"1":55}}`, map[string]int{"model=b decode_tps=55": 1, "": 2}},
		"a split frame":      {`{"columns":["model","decode_tps"],"index":[0,1],"data":[["a",41.5],["b",55]]}`, map[string]int{"model=b decode_tps=55": 1, "": 2}},
		"python":             {`{'ttft_s': np.float64(0.5), 'warmup': True, 'note': None, 'by_size': {512: 1}}`, map[string]int{"ttft_s=0.5 role=warmup by_size.512=1": 1}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, c.log, c.counts) })
	}
}

func TestReportAmidChat(t *testing.T) {
	expect(t, logtest.Sample(t, "jsondoc/synthetic-report-in-chat.txt"), map[string]int{
		"kind=request model=qwen3-14b planned_runs=2":                        4,
		"kind=request section=results.long prompt_tokens=4000 decode_tps>33": 2,
		"kind=summary section=results.short ttft_s=0.081 ttft_s_p95>0.0818":  1,
		"kind=summary": 2,
	})
}

func TestApplicationLog(t *testing.T) {
	expect(t, logtest.Sample(t, "jsondoc/synthetic-app-log.jsonl"), map[string]int{
		"kind=event level=error message=boom err.type=E time_s=0": 1,
		"kind=row level=info time_s=1.2 !total_s":                 1,
	})
}

func TestCutInput(t *testing.T) {
	const start = "{\n\"model\": \"m\",\n\"runs\": [\n{\"decode_tps\": 11},\n{\"decode_tps\": 22},\n"
	for _, end := range []string{`{"decode_tps": 3`, `{"decode_tps": 3.`, `{"decode_t`, `{"decode_tps":`, "{"} {
		expect(t, start+end, map[string]int{"model=m decode_tps=11,22": 2, "": 2}, "6: The JSON document is cut off")
	}
	expect(t, start+"\nand that is all I have\n", map[string]int{"model=m": 2, "format=text": 1}, "5: The JSON document is cut off")
	expect(t, "{\n\"ttft_s\": 2,\n\"decode_tps\": 4", map[string]int{"ttft_s=2 !decode_tps": 1}, "3: The JSON document is cut off")
	expect(t, "{\n\"ttft_s\": 2,\n\"t\": 0.", map[string]int{"ttft_s=2 !t": 1}, "3: The JSON document is cut off")
	expect(t, "\"ttft_s\": 1,\n\"x\": 1\n},\n{\n\"ttft_s\": 2\n}\n]\n}\n", map[string]int{"ttft_s=2": 1, "": 1}, "1: The JSON starts part-way")
	expect(t, logtest.Sample(t, "jsondoc/synthetic-cut-lines.jsonl"), map[string]int{"request=a1 total_s=0.9": 1, "request=a3 status=failed": 1, "": 2},
		"1: The first line is the end", "3: A line of JSON is cut off")
	expect(t, "{\"ttft_s\": 1, \"decode_tps\": 4\n{\"ttft_s\": 2}\n", map[string]int{"ttft_s=2": 1, "": 1}, "1: A line of JSON is cut off")
}

func TestAStrayLineInADocument(t *testing.T) {
	expect(t, "[\n{\"ttft_s\": 1},\nWarning: low battery\n{\"ttft_s\": 2}\n]\n", map[string]int{"ttft_s>0": 2}, "3: A line inside a JSON document")
}

func TestNestingLimit(t *testing.T) {
	nested := func(depth int) string {
		return `{"a":` + strings.Repeat(`[`, depth-1) + `"]"` + strings.Repeat(`]`, depth-1) + `,"ttft_s":1}`
	}
	expect(t, nested(200), map[string]int{"ttft_s=1": 1})
	expect(t, nested(201), map[string]int{"ttft_s=1": 1}, "1: A JSON value nested more than 200 deep")
	expect(t, nested(100_000), map[string]int{"ttft_s=1": 1}, "1: A JSON value nested more than 200 deep")
}

func TestOneLongLineIsStreamed(t *testing.T) {
	const n = 62_000
	picture := strings.Repeat(`\\\"x`, 1<<20)
	log := `{"picture": "` + picture + `", "speed": {"runs": [` + runs(n, ",") + `], "mean_decode_tps": 265}, "host": "box"}`
	if len(log) <= text.MaxLine {
		t.Fatalf("the line has only %d bytes", len(log))
	}
	expect(t, log, map[string]int{
		"kind=request section=speed host=box output_tokens=128 decode_tps>=250": n,
		"kind=summary section=speed host=box decode_tps=265":                    1,
	})
}

func TestNoAllocationForEachLine(t *testing.T) {
	const lines = 20_000
	log := strings.Repeat(runs(100, "\n")+"\n", lines/100) // each new text, such as a timestamp, has to be stored
	allocations := func(log string) float64 { return testing.AllocsPerRun(1, func() { logtest.Read(t, log) }) }
	if n := allocations(log+log) - allocations(log); n > lines/4 {
		t.Errorf("%v allocations for %d lines", n, lines)
	}
}

func TestNamesPastTheLimit(t *testing.T) {
	var log strings.Builder
	for i := range record.MaxNames + 5 {
		fmt.Fprintf(&log, "{\"ttft_s\":1,\"k%d\":1}\n", i)
	}
	expect(t, log.String(), map[string]int{"ttft_s=1": record.MaxNames + 5}, "10000: The log has more than 10,000")
}

func FuzzRead(f *testing.F) { vocabtest.Fuzz(f, "jsondoc", "json") }

func TestJumbledLines(t *testing.T) {
	vocabtest.Jumble(t, "json", strings.Split("\n~\n~\n~ ~{~{~}~}~}~[~]~]~,~:~\"~'~\\~\\u12~1~2.5~null~...~//~x~é~data: ~event: ~"+
		`{"a":~{"runs":[~"ttft_s":~"decode_tps":[1,2]~"joules":3~"b":{~{"ttft_s":1}~"runs":[{"ttft_s":1}]~{}~[]~"":`, "~"))
}

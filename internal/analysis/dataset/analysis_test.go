package dataset_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/record"
)

func TestMeasuredTakesOneKind(t *testing.T) {
	rows := sweeptest.Rows(
		"role=warmup decode_tps=1 load_s=1",
		"decode_tps=2",
		"status=failed decode_tps=99",
		"kind=summary decode_tps=3 prefill_tps=3",
		"kind=progress decode_tps=4 prefill_tps=4 power_w=4",
		"kind=interval power_w=5",
		"kind=interval power_w=6",
	)
	for _, c := range []struct {
		value   string
		anyKind bool
		want    []float64
	}{
		{"decode_tps", false, []float64{2}},
		{"prefill_tps", false, []float64{3}},
		{"power_w", false, []float64{5, 6}},
		{"load_s", false, nil},
		{"unheard", false, nil},
		{"decode_tps", true, []float64{2, 3, 4}},
	} {
		if got := dataset.Numbers(dataset.Of(rows).Select(rows, dataset.Named{Kind: c.anyKind}).Measured(c.value).Runs, c.value); !slices.Equal(got, c.want) {
			t.Errorf("%s, any kind %v: got %v, want %v", c.value, c.anyKind, got, c.want)
		}
	}
}

func TestTabulate(t *testing.T) {
	lines := []string{"eng=z N=512 x=7", "N=8 x=1"}
	for x := 1; x <= 6; x++ {
		lines = append(lines, fmt.Sprintf("eng=z N=64 x=%d", 10*x))
	}
	table := dataset.Tabulate(dataset.Of(sweeptest.Rows(append(lines, "eng=a N=8 x=2")...)).Measured("x"), []string{"eng", "N"}, "x")
	want := `{"key":{"eng":"z","N":64},"n":6,"median":35,"mean":35,"min":10,"max":60,"p95":57.5,"low":10,"high":60}
{"key":{"eng":"z","N":512},"n":1,"median":7,"mean":7,"min":7,"max":7,"p95":7}
{"key":{"eng":"a","N":8},"n":1,"median":2,"mean":2,"min":2,"max":2,"p95":2}
{"key":{"N":8},"n":1,"median":1,"mean":1,"min":1,"max":1,"p95":1}
`
	if got := string(table.AppendJSONL(nil)); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	shown := table.Table()
	if row := shown.Rows[0]; len(row.Cells) != len(shown.Columns) || row.Cells[7].Text != "57.5" || row.At.Line != 3 {
		t.Errorf("first row: %+v", row)
	}
}

func designOf(runs record.Rows) dataset.Design {
	return dataset.Of(runs).Measured(dataset.Results(runs)[0]).Design()
}

func layout(d dataset.Design) string {
	return fmt.Sprintf("%v size=%s series=%s panel=%s", d.Names(), d.Size, d.Series, d.Panel)
}

func TestInferFindsASweepAmongItsBookkeeping(t *testing.T) {
	for _, n := range []int{120, 60_000} {
		runs := sweeptest.Sweep(n)
		d := designOf(runs)
		if got, want := layout(d), "[model eng N] size=N series=eng panel=model"; got != want {
			t.Fatalf("%d runs: got %s, want %s", n, got, want)
		}
		if size, _ := d.Setting("prompt_tokens"); size.Name != "N" || size.Title != "Prompt tokens" || size.SizeField != record.PromptTokens {
			t.Errorf("the size is %+v", size)
		}
		if engine, _ := d.Setting("prec"); engine.Name != "eng" {
			t.Errorf("prec belongs to %+v", engine)
		}
		if groups := d.Repeats(runs); len(groups) != 12 || groups[0].Rows.Len() != n/12 {
			t.Errorf("%d groups, the first of %d runs", len(groups), groups[0].Rows.Len())
		}
	}
}

// grid returns a line for every i below a and j below b.
func grid(a, b int, line func(i, j int) string) []string {
	var lines []string
	for i := range a {
		for j := range b {
			lines = append(lines, line(i, j))
		}
	}
	return lines
}

func TestInfer(t *testing.T) {
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"a table with one row a setting": {grid(2, 3, func(i, j int) string {
			return fmt.Sprintf("kind=summary fa=%d context_tokens=%d avg_ns=%d decode_tps=%d", i, 4096*j, 1000*(i+j+1), 50+i-j)
		}), "[fa context_tokens] size=context_tokens series=fa panel="},
		"a load test, whose totals follow the load": {grid(2, 3, func(i, j int) string {
			return fmt.Sprintf("kind=summary framework=f%d concurrency=%d total_input_tokens=%d prompt_tokens=%d output_throughput=%d", i, 3*j+3, 1000*j, 917*j+i+1, 90*j+i)
		}), "[framework concurrency] size=concurrency series=framework panel="},
		"small whole numbers that move the result": {grid(4, 3, func(i, j int) string {
			return fmt.Sprintf("k=%d take=%d decode_tps=%d", i+1, j+1, 100+30*i+j)
		}), "[k] size=k series= panel="},
		"rounds written as words": {grid(2, 3, func(i, j int) string {
			return fmt.Sprintf("flavour=f%c which=r%d heading=Trial_%d decode_tps=%d", 'a'+i, j+1, j+1, 50+i)
		}), "[flavour] size= series=flavour panel="},
		"replies that sometimes stop early": {grid(2, 8, func(i, j int) string {
			return fmt.Sprintf("model=m%d output_tokens=%d decode_tps=%d", i, 256-j/6*(17*j+i), 50+i)
		}), "[model] size= series=model panel="},
		"two requests whose lengths happen to be round": {
			[]string{"prompt_tokens=20 decode_tps=5", "prompt_tokens=8 decode_tps=6"}, "[] size= series= panel="},
		"replies that each have their own length": {grid(1, 5, func(_, j int) string {
			return fmt.Sprintf("output_tokens=%d eval_count=%[1]d decode_tps=40", 150+10*j)
		}), "[] size= series= panel="},
		"two lengths of 128 and more": {
			[]string{"prompt_tokens=128 decode_tps=5", "prompt_tokens=256 decode_tps=6"}, "[prompt_tokens] size=prompt_tokens series= panel="},
		"two lengths from just below": {
			[]string{"prompt_tokens=120 decode_tps=5", "prompt_tokens=256 decode_tps=6"}, "[] size= series= panel="},
		"consecutive numbers that move the result by over a tenth": {grid(2, 4, func(i, _ int) string {
			return fmt.Sprintf("k=%d decode_tps=%d", i+2, 1000+101*i)
		}), "[k] size= series=k panel="},
		"consecutive numbers that move it by less": {grid(2, 4, func(i, _ int) string {
			return fmt.Sprintf("k=%d decode_tps=%d", i+2, 1000+99*i)
		}), "[] size= series= panel="},
		"one straggler among five values": {grid(1, 17, func(_, j int) string {
			return fmt.Sprintf("k=%d decode_tps=50", 3+10*(j/4))
		}), "[k] size=k series= panel="},
		"one straggler among four": {grid(1, 13, func(_, j int) string {
			return fmt.Sprintf("k=%d decode_tps=50", 3+10*(j/4))
		}), "[] size= series= panel="},
		"a decimal that is run only twice": {grid(2, 2, func(i, j int) string {
			return fmt.Sprintf("gain=12.%d decode_tps=%d", 4+4*i, 40+j)
		}), "[] size= series= panel="},
		"a version of some software that is run once": {
			[]string{"cuda=12.4 decode_tps=40", "cuda=12.8 decode_tps=50"}, "[cuda] size= series=cuda panel="},
		"the time that some software took": {[]string{"cpu=3.1 cuda=1.4", "cpu=3.3 cuda=1.2"}, "[] size= series= panel="},
		"a decimal that is run three times, in turn": {grid(3, 2, func(i, j int) string {
			return fmt.Sprintf("gain=12.%d decode_tps=%d", 4+4*j, 40+i)
		}), "[gain] size= series=gain panel="},
		"rounds with the number first": {grid(1, 4, func(_, j int) string {
			return fmt.Sprintf("heading=%d_iteration decode_tps=40", j+1)
		}), "[] size= series= panel="},
		"a size that one record lacks": {
			[]string{"kind=summary output_tokens=128 decode_tps=5", "kind=summary decode_tps=6"}, "[] size= series= panel="},
		"a constant that only some sections log": {grid(2, 4, func(i, j int) string {
			return fmt.Sprintf("section=s%d %s decode_tps=%d", i, []string{"spare=0 how=streamed", ""}[i], 50+j)
		}), "[section] size= series=section panel="},
		"an option that is logged only when on": {grid(2, 4, func(i, j int) string {
			return fmt.Sprintf("%s decode_tps=%d", []string{"", "spec=ngram"}[i], 50+j)
		}), "[spec] size= series=spec panel="},
		"a decimal that is held for a stretch": {grid(2, 6, func(i, j int) string {
			return fmt.Sprintf("gain=%s run=%d decode_tps=%d", []string{"12.4", "12.81"}[i], j, 40+j)
		}), "[gain] size= series=gain panel="},
		"a coarse reading with decimals": {grid(1, 12, func(_, j int) string {
			return fmt.Sprintf("volts=1.%c decode_tps=%d", "121122212112"[j], 40+j)
		}), "[] size= series= panel="},
		"rows that differ by far more than their spread": {
			[]string{"kind=summary decode_tps=20 decode_tps_sd=0.2", "kind=summary decode_tps=30.1 decode_tps_sd=0.2"}, "[line] size= series=line panel="},
		"rows that differ by half": {
			[]string{"kind=summary decode_tps=20 decode_tps_sd=0.2", "kind=summary decode_tps=30 decode_tps_sd=0.2"}, "[] size= series= panel="},
		"noisy rows": {
			[]string{"kind=summary decode_tps=20 decode_tps_sd=3", "kind=summary decode_tps=45 decode_tps_sd=3"}, "[] size= series= panel="},
		"hashes and clocks under unknown names": {grid(2, 4, func(i, j int) string {
			return fmt.Sprintf("out=deadbeef0%d wann=10:2%d:00 decode_tps=%d", i, j, 50+j)
		}), "[] size= series= panel="},
	} {
		if got := layout(designOf(sweeptest.Rows(c.lines...))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAServersWorkIsNoSetting(t *testing.T) {
	lines := grid(2, 6, func(i, j int) string {
		return fmt.Sprintf("format=llama-server request=%d model=m%d prompt_tokens=%d n_batch=%d decode_tps=40", j, i, 512<<(j%2), j%2)
	})
	if d := designOf(sweeptest.Rows(lines...)); !d.Traffic || !slices.Equal(d.Names(), []string{"model"}) {
		t.Errorf("got %+v", d)
	}
}

func TestSampleMissesNoSource(t *testing.T) {
	rows := record.All(sweeptest.Sweep(20_000).At(0).Table(), sweeptest.Table("small.log", "x=1"))
	sample := dataset.Sample(rows, 100)
	if _, sources := sample.Codes("source"); len(sources) != 2 || sample.Len() > 110 {
		t.Errorf("%d records from %v", sample.Len(), sources)
	}
}

func TestResultsAndTheirDirections(t *testing.T) {
	rows := sweeptest.Rows("step=1 threads=2 odd=3 loss=0.5 total_s=2 decode_tps=9", "step=2 threads=4 odd=5 loss=0.4 total_s=3 decode_tps=8")
	if got, want := dataset.Results(rows), []string{"decode_tps", "total_s", "loss", "odd"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for name, want := range map[string]record.Direction{
		"total_s": record.LessIsBetter, "latencyMs": record.LessIsBetter, "tokens_per_sec": record.MoreIsBetter, "score": record.MoreIsBetter,
	} {
		if got, known := dataset.Better(name); got != want || known != (name == "total_s") {
			t.Errorf("%s: got %v, known %v", name, got, known)
		}
	}
	if err := dataset.CheckNames(rows, "loss", "los"); err == nil || !strings.Contains(err.Error(), "odd and loss") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkInfer(b *testing.B) {
	for runs := sweeptest.Sweep(1e6); b.Loop(); {
		designOf(runs)
	}
}

func BenchmarkTabulate(b *testing.B) {
	for runs := sweeptest.Sweep(1e6); b.Loop(); {
		dataset.Tabulate(dataset.Of(runs).Measured("decode_tps"), []string{"eng", "model", "N"}, "decode_tps")
	}
}

func TestARareSettingIsFoundAmongVeryManyRuns(t *testing.T) {
	b := record.NewBuilder("a.csv")
	for i := range 300_000 {
		d := b.Draft("table", record.Request, i+1)
		d.Set(record.DecodeTPS, float64(100+i%3))
		d.Put("engine", record.Str(map[bool]string{false: "old", true: "new"}[i/6 == 25_001]))
		b.Add(d)
	}
	if got := designOf(record.All(b.Finish())).Names(); !slices.Equal(got, []string{"engine"}) {
		t.Errorf("the settings are %v", got)
	}
}

func TestASettingHasOneEstimate(t *testing.T) {
	rows := sweeptest.Rows(grid(1, 3, func(_, j int) string {
		return fmt.Sprintf("format=llama-bench kind=summary decode_tps=%d decode_tps_sd=1", []int{100, 101, 130}[j])
	})...)
	e := dataset.EstimateOf(rows, "decode_tps")
	if m := e.Moments(); e.Median != 101 || m.Mean != 101 || m.N != 15 || m.SD < 14 || !e.Assumed {
		t.Errorf("got %+v", e)
	}
}

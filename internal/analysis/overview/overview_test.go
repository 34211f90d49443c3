package overview_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"testing"

	"pgregory.net/rapid"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/findings"
	"tokscope/internal/analysis/overview"
	"tokscope/internal/analysis/thin"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/synth"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/output/chart"
	"tokscope/parse"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// checkWhole holds a document to what every Overview promises.
func checkWhole(t rapid.TB, d doc.Document) {
	t.Helper()
	if _, err := json.Marshal(d); err != nil {
		t.Fatalf("a number is not finite: %v", err)
	}
	for _, c := range chartsOf(d) {
		if len(c.Tracks) > 0 {
			continue // the timeline has its own tests
		}
		if len(c.Series) == 0 || c.Title == "" || c.Y.Title == "" || c.X.Title == "" && c.X.Categories == nil {
			t.Errorf("chart %q is empty or untitled: %+v", c.Title, c)
		}
		for _, s := range c.Series {
			for _, p := range s.Points {
				if p.At.Line == 0 && s.Shape != doc.Band && !c.Sideways {
					t.Fatalf("a point of %q leads nowhere", c.Title)
				}
			}
		}
		chart.SVG(thin.Chart(c), chart.Options{})
	}
	for _, s := range d.Sections {
		for _, table := range s.Tables {
			for _, r := range table.Rows {
				if r.At.Line == 0 && d.Answer == nil || len(r.Cells) != len(table.Columns) {
					t.Fatalf("a row of %q is broken: %+v", table.Title, r)
				}
			}
		}
	}
}

func TestEverySampleAloneAndAllTogether(t *testing.T) {
	var tables []*record.Table
	for _, name := range logtest.Samples(t) {
		table := logtest.ReadAs(t, name, logtest.Sample(t, name), parse.Options{})
		tables = append(tables, table)
		t.Run(name, func(t *testing.T) { checkWhole(t, build(table)) })
	}
	checkWhole(t, build(tables...))
}

func TestAnyRecords(t *testing.T) {
	var measured []record.Field
	for _, f := range record.Fields() {
		if f > record.StatusField && f.Unit() != record.Words {
			measured = append(measured, f)
		}
	}
	value := rapid.SampledFrom([]float64{0, 0, 1, 2, 4, 0.5, 512, 4096, 1e-9, 1e12, -3, 1e308, 1e-310})
	word := rapid.SampledFrom([]string{"", "a", record.Decode, record.Prefill})
	rapid.Check(t, func(t *rapid.T) {
		var tables []*record.Table
		for _, name := range []string{"a", "b"} {
			s := newSource(name, "table")
			kinds := rapid.SliceOfN(rapid.IntRange(0, int(record.Event)), 1, 3).Draw(t, "kinds")
			fields := rapid.SliceOfN(rapid.SampledFrom(measured), 20, 70).Draw(t, "fields")
			labels := rapid.SliceOfN(rapid.SampledFrom([]record.Field{record.RequestID, record.Phase, record.Section, record.Model, record.Meter}), 0, 3).Draw(t, "labels")
			for i := range rapid.IntRange(0, 40).Draw(t, "rows") {
				d := s.draft(record.Kind(kinds[i%len(kinds)]), nil, nil)
				for _, f := range fields {
					d.Set(f, value.Draw(t, "value"))
				}
				for _, f := range labels {
					d.SetText(f, word.Draw(t, "word"))
				}
				d.Role, d.Status = record.Role(rapid.IntRange(0, 2).Draw(t, "role")), record.Status(rapid.IntRange(0, 3).Draw(t, "status"))
				s.Add(d)
			}
			tables = append(tables, s.table())
			overview.About(tables[len(tables)-1])
		}
		checkWhole(t, overviewOf(dataset.Of(record.All(tables...)), nil))
	})
}

func TestIsInference(t *testing.T) {
	for log, want := range map[string]bool{
		sweepLog(): true,
		"elapsed_s,power_w,temp_c\n1,40.5,60\n2,41.5,61\n3,42.5,61\n":                                  true,
		"2026-01-03 10:00:00 INFO started\n2026-01-03 10:00:01 ERROR no disk\n":                        false,
		"name,price\napple,1.5\npear,2.5\n":                                                            false,
		"level=info path=/a status=200 duration=12ms\nlevel=info path=/b status=200 duration=15ms\n":   false,
		`10.0.0.1 - - [03/Jan/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 512 "-" "curl/8" 0.012` + "\n": false,
	} {
		if got := dataset.IsInference(logtest.Rows(t, log)); got != want {
			t.Errorf("IsInference is %v for %.60q", got, log)
		}
	}
}

// BenchmarkBuild is the Overview of 100 MB of each kind of log.
func BenchmarkBuild(b *testing.B) {
	for _, kind := range synth.Kinds[:2] {
		b.Run(kind.Name, func(b *testing.B) {
			var log bytes.Buffer
			if err := kind.Write(&log, 100<<20); err != nil {
				b.Fatal(err)
			}
			rows := logtest.Rows(b, log.String())
			found := findings.Judge(dataset.Of(rows))
			b.ReportAllocs()
			for b.Loop() {
				overviewOf(dataset.Of(rows), found)
			}
			b.ReportMetric(float64(rows.Len()), "records")
		})
	}
}

func TestEachMeaningShowsOrSaysWhyNot(t *testing.T) {
	const log = "step,foo\n1,0.5\n2,0.25\n3,0.75\n"
	for _, f := range record.Fields() {
		if f <= record.StatusField {
			continue
		}
		table := logtest.ReadAs(t, "a.csv", log, parse.Options{Meanings: map[string]string{"foo": f.Name()}})
		var d doc.Document
		overview.AddNamedFields(&d, dataset.Of(record.All(table)))
		isNumber := f.Unit() != record.Words
		if len(d.Notes) == 0 && (len(d.Sections) == 0 || isNumber && len(d.Figures) == 0) {
			t.Errorf("foo as %s leaves no trace", f.Name())
		}
	}
}

func TestThroughputAloneGivesAFigure(t *testing.T) {
	table := logtest.ReadAs(t, "a.csv", "run,tps\n1,40\n2,42\n3,44\n", parse.Options{Meanings: map[string]string{"tps": "output_throughput"}})
	wantFigures(t, build(table), "Output throughput: 42.0 tok/s")
}

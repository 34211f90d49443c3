package timeline

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/parse"
)

func chartOf(t *testing.T, findings []doc.Finding, logs ...string) doc.Chart {
	t.Helper()
	charts := chartsOf(t, findings, logs...)
	if len(charts) != 1 {
		t.Fatalf("got %d charts", len(charts))
	}
	return charts[0]
}

func chartsOf(t *testing.T, findings []doc.Finding, logs ...string) []doc.Chart {
	t.Helper()
	var tables []*record.Table
	for i, log := range logs {
		tables = append(tables, logtest.ReadAs(t, fmt.Sprintf("%c.log", 'a'+i), log, parse.Options{}))
	}
	sections := Section(dataset.Of(record.All(tables...)), findings)
	if len(sections) != 1 {
		t.Fatalf("got %d sections", len(sections))
	}
	return sections[0].Charts
}

func titles(c doc.Chart) (all []string) {
	for _, t := range c.Tracks {
		all = append(all, t.Y.Title)
	}
	return all
}

// requests returns a llama-server log with no clock. Each request has 1 s of prefill and 2 s of decode.
func requests(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "slot launch_slot_: id  0 | task %d | processing task\nslot print_timing: id  0 | task %[1]d |\n", i)
		b.WriteString("prompt eval time =    1000.00 ms /   500 tokens (    2.00 ms per token,   500.00 tokens per second)\n")
		b.WriteString("       eval time =    2000.00 ms /    40 tokens (   50.00 ms per token,    20.00 tokens per second)\n")
		b.WriteString("      total time =    3000.00 ms /   540 tokens\n")
	}
	return b.String()
}

func TestRequestsWithNoClockLieEndToEnd(t *testing.T) {
	drop := doc.Finding{Severity: doc.Problem, At: doc.Ref{Source: "a.log", Line: 11}, Mark: doc.FindingMark{Label: "fell"}}
	c := chartOf(t, []doc.Finding{drop}, requests(4))
	if want := []string{"Requests", "Tokens in context", "Decode, tok/s"}; !slices.Equal(titles(c), want) || !c.X.Elapsed || c.X.Max != 12 {
		t.Fatalf("got %q on %+v", titles(c), c.X)
	}
	if p := c.Tracks[2].Series[0].Points[1]; p.X != 4 || p.To != 6 || p.Y != 20 {
		t.Errorf("the second decode is %+v", p)
	}
	if len(c.Marks) != 1 || c.Marks[0].From != 6 {
		t.Errorf("the marks are %+v", c.Marks)
	}
}

func TestManyRequestsAreBinned(t *testing.T) {
	c := chartOf(t, nil, requests(10*bins))
	for _, s := range c.AllSeries() {
		if len(s.Points) > bins {
			t.Errorf("%q has %d points", s.Name, len(s.Points))
		}
		if p := s.Points; s.Name == "prefill" && p[0].High <= 1 && fmt.Sprintf("%.2f", p[0].High-p[0].Low) != "0.33" {
			t.Errorf("prefill takes %+v of the first bin", p[0])
		}
	}
}

func TestAPlainLogSharesTheClockOfAnEngines(t *testing.T) {
	var engine, plain strings.Builder
	for i := range 6 {
		fmt.Fprintf(&engine, "INFO 03-09 14:18:%d0 [loggers.py:259] Engine 000: Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: 300.0 tokens/s, "+
			"Running: 6 reqs, Waiting: 0 reqs, GPU KV cache usage: 20.0%%, Prefix cache hit rate: 80.0%%\n", i)
		fmt.Fprintf(&plain, "Mar  9 14:18:%d5 rig proxy[7]: %s\n", i, []string{"sent a reply", "ERROR upstream closed"}[i%2])
	}
	c := chartOf(t, nil, engine.String(), plain.String())
	want := []string{"Output throughput, tok/s", "Running requests", "KV cache usage", "Lines in 344 ms, b.log", "Errors"}
	if !slices.Equal(titles(c), want) || c.X.Origin == nil {
		t.Fatalf("got %q on %+v", titles(c), c.X)
	}
	if got := time.Unix(int64(*c.X.Origin+c.Tracks[4].Series[0].Points[0].To), 0).UTC().Format(time.TimeOnly); got != "14:18:15" {
		t.Errorf("the first error is at %s", got)
	}
}

func TestASensorWithNoClockIsDrawnInOrder(t *testing.T) {
	c := chartOf(t, nil, "index, power.draw [W], utilization.gpu [%]\n0, 100 W, 9 %\n0, 150 W, 9 %\n0, 120 W, 9 %\n")
	if points := c.Tracks[0].Series[0].Points; c.X.Elapsed || len(points) != 3 || points[1].X != 2 || points[1].Y != 150 {
		t.Errorf("got %+v", c)
	}
}

func TestABenchmarkHasNoTimeline(t *testing.T) {
	log := strings.Repeat("engine=a prompt_tokens=512 decode_tps=40 total_s=3\nengine=b prompt_tokens=512 decode_tps=50 total_s=2\n", 4)
	if sections := Section(dataset.Of(logtest.Rows(t, log)), nil); sections != nil {
		t.Errorf("got %+v", sections)
	}
}

var noon = time.Date(2026, 3, 9, 12, 0, 0, 0, time.UTC)

// job returns n lines of a plain log, a second apart.
func job(start time.Time, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "%s INFO built a target\n", start.Add(time.Duration(i)*time.Second).Format(time.DateTime))
	}
	return b.String()
}

func linesDrawn(charts ...doc.Chart) (n float64) {
	for _, c := range charts {
		for _, s := range c.AllSeries() {
			for _, p := range s.Points {
				n += p.High - p.Low
			}
		}
	}
	return n
}

func TestAStrayDateIsLeftOffTheAxisAndNamed(t *testing.T) {
	old, future := job(noon.AddDate(-4, 0, 0), 1), job(noon.AddDate(1, 0, 0), 1)
	for log, note := range map[string]string{
		old + job(noon, 61):          "1 record dated far from the rest, such as line 1 of a.log",
		job(noon, 61) + old + old:    "2 records dated far from the rest, such as line 62 of a.log",
		job(noon, 61) + old + future: "2 records dated far from the rest, such as line 62 of a.log",
	} {
		if c := chartOf(t, nil, log); c.X.Max-c.X.Min != 60 || linesDrawn(c) != 61 || !strings.Contains(c.Note, note) {
			t.Errorf("%v lines lie on %+v, with the note %q", linesDrawn(c), c.X, c.Note)
		}
	}
}

func TestLogsThatRanFarApartEachFillTheirAxis(t *testing.T) {
	later, old := job(noon.Add(4*time.Hour), 61), job(noon.AddDate(-4, 0, 0), 1)
	for name, logs := range map[string][]string{
		"two logs":              {job(noon, 61), later},
		"one with a stray":      {job(noon, 61), later + old},
		"one begins on a stray": {job(noon, 61), old + later},
		"in one file":           {job(noon, 61) + later},
	} {
		charts := chartsOf(t, nil, logs...)
		if linesDrawn(charts...) != 122 || slices.ContainsFunc(charts, func(c doc.Chart) bool { return c.X.Max-c.X.Min != 60 }) {
			t.Errorf("%s: %v lines are drawn, the first on %+v", name, linesDrawn(charts...), charts[0].X)
		}
	}
}

func TestWhichPeriodsGetAChartOfTheirOwn(t *testing.T) {
	for _, c := range []struct {
		periods, lines int
		apart          time.Duration // from one start to the next
		want           int
	}{
		{2, 10, time.Hour + 10*time.Second, 2},
		{2, 10, time.Hour + 9*time.Second, 1},
		{2, 9, 2 * time.Hour, 1},
		{4, 10, 2 * time.Hour, 4},
		{5, 10, 2 * time.Hour, 1},
		{2, 185, 2 * time.Hour, 2},
		{2, 186, 2 * time.Hour, 1},
	} {
		var log string
		for i := range c.periods {
			log += job(noon.Add(time.Duration(i)*c.apart), c.lines)
		}
		if charts := chartsOf(t, nil, log); len(charts) != c.want || linesDrawn(charts...) != float64(c.periods*c.lines) {
			t.Errorf("%+v: got %d charts of %v lines", c, len(charts), linesDrawn(charts...))
		}
	}
}

func TestAFindingIsMarkedOnlyInItsOwnPeriod(t *testing.T) {
	found := doc.Finding{Severity: doc.Problem, At: doc.Ref{Source: "a.log", Line: 5}, Mark: doc.FindingMark{Label: "failed"}}
	charts := chartsOf(t, []doc.Finding{found}, job(noon, 20)+job(noon.AddDate(0, 1, 0), 20))
	if len(charts) != 2 || len(charts[0].Marks) != 1 || len(charts[1].Marks) != 0 {
		t.Errorf("got %+v", charts)
	}
}

func TestLinesWithNoTimeAreCounted(t *testing.T) {
	if c := chartOf(t, nil, "Checking the cache\nNothing is cached\n"+job(noon, 20)); !strings.Contains(c.Note, "2 lines with no time") {
		t.Errorf("the note is %q", c.Note)
	}
}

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
	var tables []*record.Table
	for i, log := range logs {
		tables = append(tables, logtest.ReadAs(t, fmt.Sprintf("%c.log", 'a'+i), log, parse.Options{}))
	}
	sections := Section(dataset.Of(record.All(tables...)), findings)
	if len(sections) != 1 {
		t.Fatalf("got %d sections", len(sections))
	}
	return sections[0].Charts[0]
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

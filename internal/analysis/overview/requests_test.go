package overview_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/overview"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

func (s *source) request(id int, n numbers) {
	s.add(record.Request, n, texts{record.RequestID: strconv.Itoa(id)})
}

func TestServerLog(t *testing.T) {
	s := newSource("a.log", "llama-server")
	s.request(0, numbers{
		record.TimeS: 70, record.CachedTokens: 0, record.PromptTokens: 3000, record.PrefillS: 2, record.OutputTokens: 400, record.DecodeS: 8,
		record.TotalS: 10, record.DraftTokens: 600, record.DraftAccepted: 300,
	})
	s.request(7, numbers{
		record.TimeS: 115, record.CachedTokens: 3000, record.PromptTokens: 2000, record.PrefillS: 3, record.OutputTokens: 600, record.DecodeS: 32,
		record.TotalS: 35, record.DraftTokens: 1400, record.DraftAccepted: 200,
	})
	table := s.table()
	d := overviewOf(dataset.Of(record.All(table)), nil)
	wantFigures(t, d, "Decode: 34.4 tok/s (median of 2 requests)", "Prefill: 1,000 tok/s (5,000 tokens in 5.00 s)",
		"Prompt cache: 37.5 % reused (3,000 of 8,000 tokens)", "Draft acceptance: 25 % (500 of 2,000 tokens)", "Requests: 2 (all completed)")
	wantTable(t, d, "Requests",
		"Request|Start|Cached|Prompt|Prefill tok/s|Output|Decode tok/s|Draft acceptance|Tokens per step|Step time|Total",
		"0|1:00|0|3,000|1,500|400|50.0|50%|4.00|80.0 ms|10.0 s")
	if p := chartNamed(t, d, "Where the time went").Series[1].Points[1]; p.Y != 32 || p.At.Line != 2 {
		t.Errorf("the second request's decode is %+v", p)
	}
	if got := overview.About(table); got != "2 requests · 2 lines" {
		t.Errorf("About: %s", got)
	}
}

func TestADropHeadsThePage(t *testing.T) {
	d := build(logtest.Read(t, logtest.Sample(t, "llamacpp/server-b9222-collapse.log")))
	wantFigures(t, d, "Decode: 49 → 10 tok/s (before and after it fell; mean 16.5)")
	c := d.Sections[0].Charts[0]
	if c.Title != "Decode speed within each request" || len(c.Marks) != 1 || c.Marks[0].To <= c.Marks[0].From {
		t.Fatalf("the first chart is %q with marks %+v", c.Title, c.Marks)
	}
	for _, p := range c.Series[0].Points {
		if p.X > c.Marks[0].From && p.Y > 20 {
			t.Errorf("%v tok/s at token %v is inside the mark", p.Y, p.X)
		}
	}
}

func TestALongLogStaysSmall(t *testing.T) {
	s := newSource("a.log", "llama-server")
	for i := range 20_000 {
		seconds := 2 + float64(i%7)/100
		if i == 12_345 {
			seconds = 50
		}
		s.request(i, numbers{record.DecodeTPS: 100 / seconds})
	}
	speck := doc.Finding{ID: "decode-drop", Severity: doc.Problem, At: doc.Ref{Source: "a.log", Line: 12_346},
		Mark: doc.FindingMark{Label: "50 → 2"}, Values: map[doc.ValueName]float64{"before_tps": 50, "after_tps": 2}}
	d := overviewOf(dataset.Of(record.All(s.table())), []doc.Finding{speck})
	wantFigures(t, d, "Decode: 49.3 tok/s")
	c := chartNamed(t, d, "Decode speed of each request")
	if dots := c.Series[0]; len(dots.Points) > 700 || slices.Min(heights(dots)) != 2 || c.Marks[0].From != 12_346 {
		t.Errorf("%d dots, the lowest at %v; marks %+v", len(dots.Points), slices.Min(heights(dots)), c.Marks)
	}
	if note := tableNamed(t, d, "Requests").Note; !strings.HasPrefix(note, "The first 60 of 20,000 requests") {
		t.Errorf("note: %s", note)
	}
}

func TestModelsAreNotAveraged(t *testing.T) {
	s := newSource("a.log", "llama-server")
	for i, model := range []string{"small", "large", "small", "large"} {
		s.add(record.Request, numbers{record.OutputTokens: 100, record.DecodeS: float64(1 + 4*(i%2))}, texts{record.Model: model, record.RequestID: strconv.Itoa(i)})
	}
	d := build(s.table())
	wantFigures(t, d, "Decode · small: 100.0 tok/s", "Decode · large: 20.0 tok/s")
	wantTable(t, d, "By model", "Model|Requests|Output|Decode tok/s", "small|2|200|100.0", "large|2|200|20.0")
}

func TestRequestsWithLatencyOnly(t *testing.T) {
	s := newSource("a.log", "ollama-server")
	for i, seconds := range []float64{1, 2, 3, 9, 0.001} {
		d := s.draft(record.Request, numbers{record.TimeS: 10 * float64(i+1), record.TotalS: seconds}, nil)
		if seconds < 1 {
			d.Status = record.Failed
		}
		s.Add(d)
	}
	d := build(s.table())
	wantFigures(t, d, "Total time: 2.50 s (median; at most 9.00 s)", "Requests: 5 (4 completed; 1 failed left out)")
	wantTable(t, d, "Requests", "Request|Start|Total|Outcome", "#1|0:09|1.00 s|completed")
	chartNamed(t, d, "Timeline")
}

func TestASingleRun(t *testing.T) {
	s := newSource("a.log", "ollama")
	s.add(record.Request, numbers{record.LoadS: 1, record.PromptTokens: 50, record.PrefillS: 0.5, record.OutputTokens: 80, record.DecodeS: 2, record.TotalS: 4}, nil)
	d := build(s.table())
	wantFigures(t, d, "Decode: 40.0 tok/s", "Prefill: 100.0 tok/s", "Total time: 4.00 s", "Load time: 1.00 s")
	var parts []float64
	for _, s := range chartNamed(t, d, "Where the time went").Series {
		parts = append(parts, heights(s)...)
	}
	if !slices.Equal(parts, []float64{1, 0.5, 2, 0.5}) {
		t.Errorf("load, prefill, decode and the rest: %v", parts)
	}
}

func TestAccessLinesDoNotDoubleTheRequests(t *testing.T) {
	s := newSource("a.log", "llama-server")
	for i := range 2 {
		s.format = "llama-server"
		s.request(i, numbers{record.PromptTokens: 10, record.PrefillS: 1, record.TotalS: 1})
		s.format = "ollama-server"
		s.add(record.Request, numbers{record.TotalS: 1.2}, nil)
	}
	table := s.table()
	table.Formats = append(table.Formats, record.Claim{Format: "llama-server"})
	d := build(table)
	wantFigures(t, d, "Requests: 2")
	if len(d.Notes) != 1 {
		t.Errorf("notes: %q", d.Notes)
	}
}

func TestSetupCard(t *testing.T) {
	s := newSource("a.log", "llama-server")
	for start := range 2 {
		*s.NewSetup("llama.cpp", 1).Setup() = record.Setup{
			Line: 1, Engine: "llama.cpp", Build: "b1", Model: "m-8B-it", DraftModel: "m-8B-eagle", Layers: 33, Context: 8192, KeyType: "q8_0", ValueType: "f16", LoadS: float64(2 + start),
			Memory: []record.Allocation{{Device: "CUDA0", Use: "weights", Bytes: 4e9}, {Device: "CUDA0", Use: "KV cache", Bytes: 5e8}},
		}
	}
	table := s.table()
	var got []string
	for _, c := range build(table).Cards {
		for _, f := range c.Facts {
			got = append(got, f.Label+": "+f.Value)
		}
	}
	want := []string{
		"Engine: llama.cpp b1", "Model: m-8B-it", "Draft: m-8B-eagle", "Layers on the GPU: 0 of 33", "Context: 8,192 tokens", "KV cache: K q8_0, V f16",
		"Memory on CUDA0: 4.50 GB: weights 4.00 GB, KV cache 500 MB", "Load time: 2.00 s", "Started: 2 times",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := overview.About(table); got != "m-8B-it · draft eagle · context 8,192 · 0 lines" {
		t.Errorf("About: %s", got)
	}
}

func TestALongLogDrawsItsLongestRequests(t *testing.T) {
	s := newSource("a.log", "llama-server")
	for i := range 3000 {
		points := 1
		if i%1000 == 500 {
			points = 10 + i/1000
		}
		for k := 1; k <= points; k++ {
			s.add(record.Progress, numbers{record.OutputTokens: 150 * float64(k), record.DecodeTPS: 50}, texts{record.RequestID: strconv.Itoa(i), record.Phase: record.Decode})
		}
		s.request(i, numbers{record.OutputTokens: 150 * float64(points), record.DecodeTPS: 50, record.PromptTokens: 100, record.PrefillTPS: 900})
	}
	c := chartNamed(t, build(s.table()), "Decode speed within each request")
	var long []string
	for _, line := range c.Series {
		if len(line.Points) >= 10 {
			long = append(long, line.Name)
		}
	}
	if want := []string{"request 500", "request 1500", "request 2500"}; !slices.Equal(long, want) || !strings.HasPrefix(c.Note, "Of 3,000 requests") {
		t.Errorf("drawn: %q; note: %q", long, c.Note)
	}
}

func TestAnImpossiblePrefillIsMarked(t *testing.T) {
	s := newSource("a.json", "ollama")
	s.add(record.Request, numbers{record.PromptTokens: 3000, record.PrefillS: 0.025, record.OutputTokens: 100, record.DecodeS: 2}, nil)
	wantFigures(t, build(s.table()), "Prefill: 120,000 tok/s (3,000 tokens in 25.0 ms; includes 1 impossible speed)")
}

func TestANormalNoteBecomesItsChartsCaption(t *testing.T) {
	s := newSource("a.log", "llama-server")
	for i := range 4 {
		s.request(i, numbers{record.ContextTokens: 1000 * float64(i+1), record.DecodeTPS: 50 - float64(i)})
	}
	found := []doc.Finding{{ID: doc.IDDecodeDepth, Normal: true, Title: "Decode slows with depth"}, {ID: doc.IDConcurrency, Normal: true}}
	d := overviewOf(dataset.Of(record.All(s.table())), found)
	if note := chartNamed(t, d, "Decode speed against context depth").Note; note != "Decode slows with depth. This is normal." || len(d.Findings) != 1 {
		t.Errorf("the caption is %q, and the findings %+v", note, d.Findings)
	}
}

func TestADropHeadsALongLogOnlyIfItCostEnough(t *testing.T) {
	for _, c := range []struct {
		requests int
		lostS    float64
		want     string
	}{{50, 0.1, "50 → 10"}, {51, 2, "50.0"}, {51, 2.1, "50 → 10"}} {
		s := newSource("a.log", "llama-server")
		for i := range c.requests {
			s.request(i, numbers{record.OutputTokens: 100, record.DecodeS: 2})
		}
		drop := doc.Finding{ID: doc.IDDecodeDrop, Severity: doc.Problem, At: doc.Ref{Source: "a.log", Line: 9},
			Values: map[doc.ValueName]float64{doc.ValueBeforeTPS: 50, doc.ValueAfterTPS: 10, doc.ValueLostS: c.lostS}}
		wantFigures(t, overviewOf(dataset.Of(record.All(s.table())), []doc.Finding{drop}), "Decode: "+c.want+" tok/s")
	}
}

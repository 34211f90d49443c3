package findings_test

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/findings"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

type (
	nums   = map[record.Field]float64
	texts  = map[record.Field]string
	values = map[doc.ValueName]float64
)

// A log builds records, one to a line.
type log struct {
	*record.Builder
	format   string
	scope    *record.Scope
	line     int
	requests int
	silentS  float64 // if above 0, the log is being followed
}

var traits = map[string]record.Traits{
	"llama-server":  {Engine: record.EngineLlamaCpp, Class: record.Server},
	"llama-bench":   {Engine: record.EngineLlamaCpp, Class: record.Benchmark, Repeats: 5},
	"llama-benchy":  {Class: record.Benchmark},
	"bench-serve":   {Class: record.Benchmark},
	"ollama":        {Engine: record.EngineOllama, Class: record.ClientApp},
	"ollama-server": {Engine: record.EngineOllama, Class: record.Server},
	"mlx":           {Engine: record.EngineMLX, Class: record.ClientApp},
	"vllm":          {Engine: record.EngineVLLM, Class: record.Server},
}

func newLog() *log {
	l := &log{Builder: record.NewBuilder("test.log"), format: "llama-server"}
	for format, t := range traits {
		l.Declare(format, t)
	}
	return l
}

func (l *log) draft(kind record.Kind, n nums, t texts) *record.Draft {
	l.line++
	d := l.Draft(l.format, kind, l.line)
	d.Scope = l.scope
	for f, v := range n {
		d.Set(f, v)
	}
	for f, v := range t {
		d.SetText(f, v)
	}
	return d
}

func (l *log) add(kind record.Kind, n nums, t texts) { l.Add(l.draft(kind, n, t)) }

// start begins a server.
func (l *log) start(u record.Setup) {
	l.line++
	l.scope = l.NewSetup("", l.line)
	u.Line = l.line
	*l.scope.Setup() = u
}

// id is that of the request that has not ended yet.
func (l *log) id() texts { return texts{record.RequestID: strconv.Itoa(l.requests)} }

// request ends a server's request.
func (l *log) request(n nums) { l.end(record.OK, n) }

func (l *log) end(status record.Status, n nums) {
	d := l.draft(record.Request, n, l.id())
	d.Status = status
	l.Add(d)
	l.requests++
}

func (l *log) event(topic string, n nums) {
	t := l.id()
	t[record.Topic], t[record.Level] = topic, record.Warning
	l.add(record.Event, n, t)
}

// points adds a decode point every 3 s, after so many tokens, and returns the tokens by then.
func (l *log) points(tokens, streams float64, speeds []float64) float64 {
	for _, tps := range speeds {
		tokens += 3 * tps
		d := l.draft(record.Progress, nil, nil)
		d.SetText(record.RequestID, strconv.Itoa(l.requests))
		d.SetText(record.Phase, record.Decode)
		d.Set(record.OutputTokens, tokens)
		d.Set(record.ContextTokens, 100+tokens)
		d.Set(record.DecodeTPS, tps)
		d.Set(record.Concurrency, streams)
		l.Add(d)
	}
	return tokens
}

// generate adds a request with a point at each speed.
func (l *log) generate(speeds []float64) {
	l.request(nums{record.OutputTokens: l.points(0, 1, speeds), record.DecodeS: 3 * float64(len(speeds)), record.ContextTokens: 100})
}

// serve adds a request of 100 tokens at each speed.
func (l *log) serve(depth float64, speeds []float64) {
	for _, tps := range speeds {
		l.request(nums{record.ContextTokens: depth, record.OutputTokens: 100, record.DecodeTPS: tps})
	}
}

// runs adds a harness's run of a model at each speed.
func (l *log) runs(model string, speeds []float64) {
	l.format = "key-value"
	for _, tps := range speeds {
		l.add(record.Request, nums{record.OutputTokens: 100, record.DecodeTPS: tps}, texts{record.Model: model})
	}
}

// level returns n speeds within 1% of tps.
func level(n int, tps float64) []float64 {
	speeds := make([]float64, n)
	for i := range speeds {
		speeds[i] = tps * (1 + 0.01*[]float64{0, 1, -1, -0.5, 0.5}[i%5])
	}
	return speeds
}

func (l *log) findings() []doc.Finding {
	table := l.Finish()
	table.Growing, table.SilentS = l.silentS > 0, l.silentS
	table.Formats = []record.Claim{{Format: l.format, Lines: l.line, Traits: traits[l.format]}}
	return findings.Judge(dataset.Of(record.All(table)))
}

func withID(all []doc.Finding, id doc.FindingID) []doc.Finding {
	var kept []doc.Finding
	for _, f := range all {
		if f.ID == id {
			kept = append(kept, f)
		}
	}
	return kept
}

// A want describes a finding. What is left zero is not checked.
type want struct {
	severity doc.Severity
	line     int
	values   values // within 2%
	says     string // a part of the title, detail or advice
}

// A ruleCase is a log and the findings of one id that it must get: none, if want is empty.
type ruleCase struct {
	name  string
	build func(l *log)
	want  []want
}

func check(t *testing.T, id doc.FindingID, cases []ruleCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(string(id)+"/"+c.name, func(t *testing.T) {
			l := newLog()
			c.build(l)
			got := withID(l.findings(), id)
			if len(got) != len(c.want) {
				t.Fatalf("got %d findings, want %d: %+v", len(got), len(c.want), got)
			}
			for i, w := range c.want {
				w.check(t, got[i])
			}
		})
	}
}

func (w want) check(t *testing.T, f doc.Finding) {
	t.Helper()
	checkForm(t, f)
	if w.severity != "" && f.Severity != w.severity || w.line != 0 && f.At.Line != w.line {
		t.Errorf("got a %s at line %d, want %+v", f.Severity, f.At.Line, w)
	}
	for name, v := range w.values {
		if got, ok := f.Values[name]; !ok || math.Abs(got-v) > 0.02*v {
			t.Errorf("%s is %v, want %v", name, got, v)
		}
	}
	if text := f.Title + " " + f.Detail + " " + f.Advice; !strings.Contains(text, w.says) {
		t.Errorf("%q is not in %q", w.says, text)
	}
}

// checkForm holds for every finding.
func checkForm(t *testing.T, f doc.Finding) {
	t.Helper()
	if f.Title == "" || f.Advice == "" || f.At.Line < 1 || f.At.Source == "" || f.EndLine != 0 && f.EndLine < f.At.Line {
		t.Errorf("incomplete finding: %+v", f)
	}
	for _, bad := range []string{"%!", "NaN", "Inf ", "+Inf"} {
		if strings.Contains(f.Title+" "+f.Detail, bad) {
			t.Errorf("%q in %+v", bad, f)
		}
	}
}

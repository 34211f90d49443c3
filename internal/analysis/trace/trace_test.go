package trace_test

import (
	"math"
	"slices"
	"testing"

	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/record"
)

type log struct {
	*record.Builder
	scope *record.Scope
	line  int
}

func newLog() *log { return &log{Builder: record.NewBuilder("test.log")} }

func (l *log) draft(kind record.Kind, id string) *record.Draft {
	l.line++
	d := l.Draft("llama-server", kind, l.line)
	d.Scope = l.scope
	d.SetText(record.RequestID, id)
	return d
}

func (l *log) request(id string, status record.Status) {
	d := l.draft(record.Request, id)
	d.Status = status
	l.Add(d)
}

func (l *log) point(id, phase string, soFar, tps float64) {
	d := l.draft(record.Progress, id)
	d.SetText(record.Phase, phase)
	tokens, speed := record.OutputTokens, record.DecodeTPS
	if phase == record.Prefill {
		tokens, speed = record.PromptTokens, record.PrefillTPS
	}
	d.Set(tokens, soFar)
	d.Set(speed, tps)
	l.Add(d)
}

func (l *log) join() []trace.Trace { return trace.Join(record.All(l.Finish())) }

func TestJoinKeepsRequestsApart(t *testing.T) {
	l := newLog()
	l.scope = l.NewSetup("llama.cpp", 1)
	l.point("0", record.Prefill, 512, 100) // line 1
	l.point("1", record.Decode, 100, 30)
	l.point("0", record.Decode, 100, 30)
	l.point("1", record.Decode, 200, 30)
	l.request("0", record.OK) // line 5
	l.request("9", record.OK)
	l.point("0", record.Decode, 100, 30) // the id is used again
	l.request("0", record.Cancelled)
	l.scope = l.NewSetup("llama.cpp", 9)
	l.request("1", record.Unfinished) // line 9, before its points
	l.point("1", record.Decode, 100, 30)

	type shape struct {
		id                           string
		requestLine, prefill, decode int
	}
	var got []shape
	for _, tr := range l.join() {
		s := shape{tr.ID, 0, tr.Prefill.Len(), tr.Decode.Len()}
		if tr.HasRequest() {
			s.requestLine = tr.Request.Line()
		}
		got = append(got, s)
	}
	if want := []shape{{"0", 5, 1, 1}, {"1", 0, 0, 2}, {"0", 8, 0, 1}, {"1", 9, 0, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPrefillCurveMergesShortBatches(t *testing.T) {
	l := newLog()
	l.point("0", record.Prefill, 2000, 1000)
	l.point("0", record.Prefill, 4000, 1000)
	l.point("0", record.Prefill, 4050, 100)
	l.point("0", record.Prefill, 6050, 500)
	want := [][2]float64{{2000, 1000}, {4050, 2050 / 2.5}, {6050, 500}}
	curve := l.join()[0].PrefillCurve()
	if len(curve) != len(want) {
		t.Fatalf("got %d steps, want %d", len(curve), len(want))
	}
	for i, s := range curve {
		if s.Depth() != want[i][0] || math.Abs(s.TPS()-want[i][1]) > 1e-9 {
			t.Errorf("step %d: %v tok/s at %v, want %v", i, s.TPS(), s.Depth(), want[i])
		}
	}
}

func TestFirstPointOfACutLogIsNoStep(t *testing.T) {
	l := newLog()
	l.point("0", record.Decode, 5000, 30)
	l.point("0", record.Decode, 5090, 30)
	steps := l.join()[0].AppendDecodeSteps(nil)
	if len(steps) != 1 || steps[0].Tokens != 90 || steps[0].Seconds != 3 {
		t.Errorf("got %v, want one step of 90 tokens in 3 s", steps)
	}
}

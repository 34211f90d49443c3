package slowest_test

import (
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/findings"
	"tokscope/internal/analysis/slowest"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// A turn is a request of a chat. Whatever is 0 is as usual: 200 new tokens at 1,000 tok/s, and 100 generated at 50.
type turn struct {
	added, output, cached, matched float64
	prefillTPS, decodeTPS          float64
	queue, load, streams           float64
}

func or(v, usual float64) float64 {
	if v == 0 {
		return usual
	}
	return v
}

// chat returns twenty usual turns, with the given ones after them.
func chat(last ...turn) *dataset.Dataset {
	b := record.NewBuilder("chat.log")
	b.Declare("server", record.Traits{Class: record.Server})
	scope := b.NewSetup(record.EngineLlamaCpp, 1)
	held := 10_000.0
	for i, t := range append(make([]turn, 20), last...) {
		whole := held + or(t.added, 200)
		cached := or(t.cached, held)
		d := b.Draft("server", record.Request, i+1)
		d.Scope = scope
		d.SetText(record.RequestID, fmt.Sprint(i))
		d.Set(record.CachedTokens, cached)
		d.Set(record.MatchedTokens, or(t.matched, cached))
		d.Set(record.PromptTokens, whole-cached)
		d.Set(record.OutputTokens, or(t.output, 100))
		d.Set(record.PrefillTPS, or(t.prefillTPS, 1000))
		d.Set(record.DecodeTPS, or(t.decodeTPS, 50))
		d.Set(record.QueueS, t.queue)
		d.Set(record.LoadS, t.load)
		d.Set(record.Concurrency, or(t.streams, 1))
		b.Add(d)
		held = whole + or(t.output, 100) - 1
	}
	return dataset.Of(record.All(b.Finish()))
}

func TestCauses(t *testing.T) {
	for _, c := range []struct {
		turn turn
		want slowest.Cause
		says string
	}{
		{turn{output: 5000}, slowest.LongReply, "5,000 tokens"},
		{turn{added: 9000}, slowest.LongPrompt, "9,000 tokens"},
		{turn{cached: 1331}, slowest.PromptChanged, "at token 1,331 of 15,980"},
		{turn{cached: 1, matched: 15_980}, slowest.CacheMiss, "15,980 tokens matched"},
		{turn{queue: 9}, slowest.Queue, "9.00 s"},
		{turn{load: 9}, slowest.Load, "load"},
		{turn{decodeTPS: 10}, slowest.SlowDecode, "10.0 tok/s, where 50.0"},
		{turn{prefillTPS: 20}, slowest.SlowPrefill, "20.0 tok/s"},
		{turn{decodeTPS: 15, streams: 4}, slowest.Shared, "3 other requests"},
		{turn{output: 110}, slowest.Unknown, "Nothing unusual"},
		// A fault outranks the length from a quarter of the time.
		{turn{output: 1490, queue: 10.1}, slowest.Queue, ""},
		{turn{output: 1490, queue: 9.9}, slowest.LongReply, ""},
		// A speed is slow from two thirds of the usual.
		{turn{output: 1000, decodeTPS: 33}, slowest.SlowDecode, ""},
		{turn{output: 1000, decodeTPS: 34}, slowest.LongReply, ""},
		// The tokens beyond the usual must take a fifth of the time.
		{turn{output: 130}, slowest.LongReply, ""},
		{turn{output: 125}, slowest.Unknown, ""},
		// A much shorter prompt is a new conversation.
		{turn{added: -10_000, cached: 500}, slowest.LongPrompt, ""},
	} {
		e := slowest.Rank(chat(c.turn), nil, "").At(0)
		if e.Request.Line() != 21 || e.Cause != c.want || !strings.Contains(e.Detail, c.says) {
			t.Errorf("%+v: line %d is %s (%s), want %s (%s)", c.turn, e.Request.Line(), e.Cause, e.Detail, c.want, c.says)
		}
	}
}

func rankSample(t *testing.T, name, opened string) slowest.Ranking {
	t.Helper()
	data := dataset.Of(logtest.Rows(t, logtest.Sample(t, name)))
	return slowest.Rank(data, findings.Judge(data), opened)
}

func TestAFallWithinARequestOutranksItsLength(t *testing.T) {
	if e := rankSample(t, "llamacpp/server-b9222-collapse.log", "").At(0); e.Cause != slowest.SlowDecode || !strings.HasPrefix(e.Detail, "Decode fell") {
		t.Errorf("got %s: %s", e.Cause, e.Detail)
	}
}

func TestARowOpensItsRequest(t *testing.T) {
	const name = "llamacpp/synthetic-server-prompt-diff.log"
	opens := rankSample(t, name, "").Sections()[0].Tables[0].Rows[0].Opens
	opened := rankSample(t, name, opens.Value).Sections()[1]
	if !strings.Contains(opened.Text, "changed at token 210 of 30,000") || strings.Contains(opened.Text, "SLOTS_DEBUG") {
		t.Errorf("the text is %q", opened.Text)
	}
	if got := opened.Tables[1].Rows[1].Cells[1].Text; got != "The time is now 10: | 44 on Monday" {
		t.Errorf("the new text is %q", got)
	}
	if lines := opened.Lines[0].Lines; len(lines) != 10 {
		t.Errorf("it shows the lines %v", lines)
	}
}

func TestAChangeWithoutItsTextSaysHowToGetIt(t *testing.T) {
	opened, _ := slowest.Rank(chat(turn{cached: 1331}), nil, "20").Opened()
	if !strings.Contains(opened.Text, "LLAMA_SERVER_SLOTS_DEBUG=1") {
		t.Errorf("the text is %q", opened.Text)
	}
}

func TestARequestThatIsGoneIsSaidToBe(t *testing.T) {
	if opened, _ := slowest.Rank(chat(), nil, "1:999").Opened(); opened.Controls[0].Mistake == "" {
		t.Errorf("got %+v", opened)
	}
}

func TestWhereTheTimeWent(t *testing.T) {
	for want, data := range map[string]*dataset.Dataset{
		"2 long replies took 80% ": chat(turn{output: 4000}, turn{output: 5000}),
		"Decode took 91% ":         chat(),
	} {
		if a := slowest.Rank(data, nil, "").Offer(); a.Verdict != doc.Unjudged || !strings.HasPrefix(a.Text, want) {
			t.Errorf("got %q, want %q", a.Text, want)
		}
	}
}

func TestTheTableGoesOnToFaults(t *testing.T) {
	long := turn{output: 5000}
	rows := slowest.Rank(chat(long, long, long, long, long, long, turn{queue: 9}), nil, "").Sections()[0].Tables[0].Rows
	if len(rows) != 6 || rows[5].At.Line != 27 {
		t.Errorf("got %d rows, the last at %v", len(rows), rows[len(rows)-1].At)
	}
}

func TestAWaitForTheOnlySlot(t *testing.T) {
	const log = `time=2026-03-03T10:00:00.000Z level=INFO source=server.go:1 msg="starting llama server" cmd="runner --model m --ctx-size 4096 --parallel 1"
[GIN] 2026/03/03 - 10:01:40 | 200 | 1m30s | ::1 | POST     "/api/chat"
[GIN] 2026/03/03 - 10:02:00 | 200 | 1m40s | ::1 | POST     "/api/chat"
`
	ranking := slowest.Rank(dataset.Of(logtest.Rows(t, log)), nil, "")
	if second, first := ranking.At(0), ranking.At(1); second.Cause != slowest.Queue || first.Cause != slowest.Unknown {
		t.Errorf("got %s (%s) and %s", second.Cause, second.Detail, first.Cause)
	}
}

package explore_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/explore"
	"tokscope/internal/analysis/filter"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/sweeptest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

func lines(n int, line func(i int) string) record.Rows {
	all := make([]string, n)
	for i := range all {
		all[i] = line(i)
	}
	return sweeptest.Rows(all...)
}

func accessLog() record.Rows {
	return lines(600, func(i int) string {
		return fmt.Sprintf("kind=row time_s=%d path=/p%d fields.status=%d size=%d took=%g", 6*i, i%50, 200+i%10/9*300, i*7919%5000+1, float64(i*37%100)/1000)
	})
}

func trainingLog() record.Rows {
	return lines(300, func(i int) string {
		return fmt.Sprintf("kind=row epoch=%d step=%d loss=%.3f", i/100, 10*i, 4/float64(i+1))
	})
}

func ask(t *testing.T, rows record.Rows, q view.Question) doc.Exploration {
	t.Helper()
	e := explore.Ask(dataset.Of(rows), q)
	if e.Empty != "" {
		t.Fatalf("%+v: %s", q, e.Empty)
	}
	return e
}

func tableOf(e doc.Exploration) doc.Table { return e.Document.Sections[0].Tables[0] }

func text(e doc.Exploration) string {
	var rows []string
	for _, row := range tableOf(e).Rows {
		var cells []string
		for _, c := range row.Cells {
			cells = append(cells, c.Text)
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	return strings.Join(rows, "; ")
}

func TestProposals(t *testing.T) {
	server := sweeptest.Rows("kind=progress time_s=1 decode_tps=5", "kind=progress time_s=2 decode_tps=5", "kind=progress time_s=3 decode_tps=5",
		"time_s=4 decode_tps=5", "time_s=9 decode_tps=6")
	for _, c := range []struct {
		rows record.Rows
		q    view.Question
		want string // x, y, colour, panels, summary and chart
	}{
		{sweeptest.Sweep(120), view.Question{}, "N decode_tps eng model median line"},
		{sweeptest.Sweep(120), view.Question{X: "eng", Y: "total_s"}, "eng total_s model  median bar"},
		{sweeptest.Sweep(120), view.Question{X: "loadb", Y: "total_s", Colour: explore.None, Panels: explore.None}, "loadb total_s - - median scatter"},
		{sweeptest.Sweep(120), view.Question{X: "decode_tps"}, "decode_tps    count histogram"},
		{server, view.Question{}, "time_s decode_tps kind  median scatter"},
		{sweeptest.Rows("kind=summary time_s=1 decode_tps=5", "kind=summary time_s=2 prefill_tps=50", "kind=summary time_s=3 prefill_tps=60"),
			view.Question{}, "time_s prefill_tps   median line"},
		{accessLog(), view.Question{}, "time_s  fields.status  count bar"},
		{accessLog(), view.Question{X: "status"}, "fields.status    count bar"},
		{accessLog(), view.Question{X: "path", Summary: "p95"}, "path took   p95 bar"},
		{trainingLog(), view.Question{}, "step loss   median line"},
	} {
		q := ask(t, c.rows, c.q).Chosen
		if got := strings.Join([]string{q.X, q.Y, q.Colour, q.Panels, q.Summary, q.Chart}, " "); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.q, got, c.want)
		}
	}
}

func TestSummaries(t *testing.T) {
	rows := sweeptest.Rows("kind=row g=a v=1", "kind=row g=a v=2", "kind=row g=a v=9", "kind=row g=b v=5")
	for summary, want := range map[string]string{
		"count": "a|3; b|1", "sum": "a|3|12; b|1|5", "mean": "a|3|4; b|1|5", "median": "a|3|2; b|1|5", "p75": "a|3|5.50; b|1|5", "max": "a|3|9; b|1|5",
	} {
		if got := text(ask(t, rows, view.Question{X: "g", Y: "v", Summary: summary})); got != want {
			t.Errorf("%s: got %s, want %s", summary, got, want)
		}
	}
	box := ask(t, rows, view.Question{X: "g", Y: "v", Chart: "box"}).Document.Sections[0].Charts[0].Series[0].Points[0]
	if got := []float64{box.Min, box.Low, box.Y, box.High, box.Max}; !slices.Equal(got, []float64{1, 1.5, 2, 5.5, 9}) {
		t.Errorf("the box is %v", got)
	}
}

func TestKindsAndRolesAreNotPooledUnasked(t *testing.T) {
	rows := sweeptest.Rows("g=a role=warmup decode_tps=1", "g=a decode_tps=10", "g=a kind=summary decode_tps=50")
	e := ask(t, rows, view.Question{X: "g", Y: "decode_tps"})
	if text(e) != "a|1|10.0" || !strings.Contains(e.Document.Notes[0], "1 warm-up run and 1 summary row") {
		t.Errorf("got %s, with %v", text(e), e.Document.Notes)
	}
	for colour, want := range map[string]string{"role": "warmup|a|1|1.00; measured|a|1|10.0", "kind": "request|a|1|10.0; summary|a|1|50.0"} {
		if got := text(ask(t, rows, view.Question{X: "g", Y: "decode_tps", Colour: colour})); got != want {
			t.Errorf("by %s: got %s, want %s", colour, got, want)
		}
	}
	if got := text(ask(t, rows.Slice(0, 1), view.Question{X: "g", Y: "decode_tps"})); got != "a|1|1.00" {
		t.Errorf("filtered to warm-ups: got %s", got)
	}
}

func TestAnAnswerSaysWhatItLeftOutOrPooled(t *testing.T) {
	for _, c := range []struct {
		rows record.Rows
		q    view.Question
		want string
	}{
		{accessLog(), view.Question{X: "path"}, "Only the 30 commonest of the 50 values of path are shown, which leaves out 240 records."},
		{accessLog(), view.Question{X: "time_s", Colour: "path"}, "Only the 8 commonest"},
		{accessLog(), view.Question{X: "time_s", Panels: "path"}, "Only the 12 commonest"},
		{accessLog(), view.Question{X: "took", LogX: true}, "6 records were left out"},
		{sweeptest.Sweep(120), view.Question{X: "eng", Y: "decode_tps"}, "pools runs that differ in N"},
	} {
		if notes := strings.Join(ask(t, c.rows, c.q).Document.Notes, " "); !strings.Contains(notes, c.want) {
			t.Errorf("%+v: %q is not in %q", c.q, c.want, notes)
		}
	}
}

func selected(t *testing.T, rows record.Rows, terms string) int {
	t.Helper()
	f, err := filter.Parse(terms)
	if err == nil {
		rows, err = f.Apply(rows)
	}
	if err != nil {
		t.Fatal(err)
	}
	return rows.Len()
}

func TestARowsFilterSelectsItsRecords(t *testing.T) {
	rows := accessLog()
	for _, q := range []view.Question{{}, {X: "took"}, {X: "size", LogX: true}, {X: "path", Colour: "took"}} {
		for _, row := range tableOf(ask(t, rows, q)).Rows {
			if got, want := selected(t, rows, row.Filter), int(*row.Cells[len(row.Cells)-1].Exact); got != want {
				t.Errorf("%s selects %d records, not %d", row.Filter, got, want)
			}
		}
	}
}

func TestADenseScatterKeepsItsOutlier(t *testing.T) {
	rows := lines(8000, func(i int) string {
		return fmt.Sprintf("kind=row a=%d b=%d", i%1000, 1+99*(1-min(1, (i-4321)*(i-4321))))
	})
	dots := ask(t, rows, view.Question{X: "a", Y: "b", Chart: "scatter"}).Document.Sections[0].Charts[0].Series[0].Points
	if len(dots) > 200 || !slices.ContainsFunc(dots, func(p doc.Point) bool { return p.Y == 100 && p.At.Line == 4322 }) {
		t.Errorf("%d dots, perhaps without the outlier", len(dots))
	}
}

func TestAChoiceThatDoesNotFitResetsOnlyItself(t *testing.T) {
	fitting := view.Question{X: "path", Y: "size", Colour: "fields.status", Summary: "p95", Chart: "line"}
	for want, spoil := range map[string]func(q *view.Question){
		"Panels is no longer “model”":     func(q *view.Question) { q.Panels = "model" },
		"The chart is no longer “pie”":    func(q *view.Question) { q.Chart = "pie" },
		"The summary is no longer “p101”": func(q *view.Question) { q.Summary = "p101" },
	} {
		q := fitting
		spoil(&q)
		e := ask(t, accessLog(), q)
		if got := e.Chosen; got.X != "path" || got.Y != "size" || got.Colour != "fields.status" || got == q || !strings.HasPrefix(e.Document.Notes[0], want) {
			t.Errorf("%s: chose %+v, with the notes %q", want, got, e.Document.Notes)
		}
	}
}

func TestTextCannotBeSummarised(t *testing.T) {
	if got := explore.Ask(dataset.Of(accessLog()), view.Question{Y: "path"}).Empty; !strings.Contains(got, "has a number in path") {
		t.Errorf("got %q", got)
	}
}

func TestFailedRunsGiveNoFiguresButAreCounted(t *testing.T) {
	rows := sweeptest.Rows("g=a total_s=5", "g=a total_s=0.1 status=failed", "g=a total_s=0.1 status=failed")
	e := ask(t, rows, view.Question{X: "g", Y: "total_s"})
	if text(e) != "a|1|5.00 s" || !strings.Contains(e.Document.Notes[0], "2 failed requests") {
		t.Errorf("got %s, with %v", text(e), e.Document.Notes)
	}
	if got := text(ask(t, rows, view.Question{X: "g", Summary: "count"})); got != "a|3" {
		t.Errorf("counted %s", got)
	}
}

func TestFields(t *testing.T) {
	rows := accessLog()
	profiles := map[string]doc.FieldProfile{}
	for _, p := range explore.Fields(rows) {
		profiles[p.Name] = p
		for _, top := range p.Top {
			if got := selected(t, rows, top.Filter); got != top.Count {
				t.Errorf("%s selects %d records, not %d", top.Filter, got, top.Count)
			}
		}
	}
	if p := profiles["fields.status"]; p.Type != "number" || p.Distinct != 2 || p.Range != "200 to 500" || p.Top[0].Count != 540 {
		t.Errorf("got %+v", p)
	}
	if p := profiles["time_s"]; p.Type != "time" || p.Present != 1 || p.Histogram[0] != 30 || p.Top != nil {
		t.Errorf("got %+v", p)
	}
	if _, listed := profiles["role"]; listed || profiles["path"].Distinct != 50 || len(profiles["path"].Top) != 6 {
		t.Errorf("got %+v", profiles)
	}
	if p := explore.Fields(sweeptest.Sweep(200_000))[0]; !strings.Contains(p.Range, "estimated from") || p.Top[0].Count != 200_000 {
		t.Errorf("a large log's profile: %+v", p)
	}
}

func TestAnyQuestionGetsAFiniteAnswerOrAReason(t *testing.T) {
	rng := rand.New(rand.NewPCG(21, 22))
	odd := []string{"0", "-1", "1e-320", "1.7e308", "-1.7e308", "1e15", "1000000000000001", "word", "0.1"}
	logs := []record.Rows{accessLog(), lines(90, func(i int) string {
		return fmt.Sprintf("kind=row a=%s b=%de%d c=%d time=%de14 d=%de-320", odd[i%len(odd)], i-9, 3*i, 1<<52+i, i, i)
	})}
	logs = slices.Repeat(logs, 30)
	for _, name := range logtest.Samples(t) {
		logs = append(logs, logtest.Rows(t, logtest.Sample(t, name)))
	}
	pick := func(options ...string) string {
		return []string{"", options[rng.IntN(len(options))]}[min(rng.IntN(3), 1)]
	}
	for _, rows := range logs {
		names := append(rows.Names(), "line")
		for range 15 {
			q := view.Question{
				X: pick(names...), Y: pick(names...), Colour: pick(names...), Panels: pick(names...), LogX: rng.IntN(3) == 0, LogY: rng.IntN(3) == 0,
				Summary: pick("count", "sum", "mean", "p99"), Chart: pick("line", "bar", "scatter", "box", "histogram"),
			}
			e := explore.Ask(dataset.Of(rows), q)
			if _, err := json.Marshal(e); err != nil || (e.Empty == "") == (len(e.Document.Sections) == 0) {
				t.Fatalf("%+v: %v, %q", q, err, e.Empty)
			}
		}
	}
}

func BenchmarkAsk(b *testing.B) {
	rows := sweeptest.Sweep(1e6)
	for name, q := range map[string]view.Question{
		"sweep":   {},
		"time":    {X: "time_s", Y: "decode_tps", Colour: "eng", Panels: explore.None, Summary: "p95"},
		"scatter": {X: "prefill_tps", Y: "decode_tps", Colour: "eng", Panels: explore.None},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				explore.Ask(dataset.Of(rows), q)
			}
		})
	}
}

func BenchmarkFields(b *testing.B) {
	for rows := sweeptest.Sweep(1e6); b.Loop(); {
		explore.Fields(rows)
	}
}

func TestALineForEachRequestShowsItsProgress(t *testing.T) {
	rows := sweeptest.Rows("kind=progress request=a context_tokens=10 decode_tps=9", "kind=progress request=a context_tokens=20 decode_tps=3",
		"request=a context_tokens=5 decode_tps=6")
	if lead := ask(t, rows, view.Question{X: "context_tokens", Y: "decode_tps", Colour: "request"}).Document.Lead; lead != "From 2 progress points." {
		t.Errorf("got %q", lead)
	}
}

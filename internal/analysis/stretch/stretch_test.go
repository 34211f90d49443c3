package stretch_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stretch"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

var routes = []string{"/", "/search", "/login", "/checkout", "/static/app.js"}

// A hit is a request to a site.
type hit struct {
	at, seconds float64
	route       string
	status      int
}

// site returns 40 minutes of requests, of which one in 200 fails, after change has had its way with each.
func site(seed uint64, change func(*hit, *rand.Rand)) *dataset.Dataset {
	random := rand.New(rand.NewPCG(seed, 1))
	b := record.NewBuilder("access.log")
	for line, at := 1, 0.0; at < 2400; line, at = line+1, at+random.ExpFloat64()*2 {
		route := random.IntN(len(routes))
		h := hit{at, 0.05 * float64(route+1) * math.Exp(random.NormFloat64()*0.7), routes[route], 200}
		if random.IntN(200) == 0 {
			h.status = 500
		}
		change(&h, random)
		d := b.Draft("text", record.Other, line)
		if h.status >= 500 {
			d.Kind = record.Event
		}
		d.Set(record.TimeS, h.at)
		d.Set(record.TotalS, h.seconds)
		d.Set(record.HTTPStatus, float64(h.status))
		d.SetText(record.Route, h.route)
		d.SetText(record.Client, fmt.Sprint("192.0.2.", random.IntN(30)))
		b.Add(d)
	}
	return dataset.Of(record.All(b.Finish()))
}

func during(h *hit) bool { return h.at >= 1200 && h.at < 1500 }

func TestIncidentsOnASite(t *testing.T) {
	const logs = 40
	for name, c := range map[string]struct {
		change      func(*hit, *rand.Rand)
		symptom     stretch.Symptom
		says        string
		least, most int
	}{
		"nothing": {change: func(*hit, *rand.Rand) {}},
		"failing all along": {change: func(h *hit, random *rand.Rand) {
			if random.IntN(5) == 0 {
				h.status = 502
			}
		}},
		"missing pages are no failure": {change: func(h *hit, _ *rand.Rand) {
			if during(h) {
				h.status = 404
			}
		}},
		"one route is down": {func(h *hit, _ *rand.Rand) {
			if during(h) && h.route == "/checkout" {
				h.status = 502
			}
		}, stretch.Failures, "failures for /checkout", logs - 2, logs},
		"all is slow": {func(h *hit, _ *rand.Rand) {
			if during(h) {
				h.seconds *= 10
			}
		}, stretch.Latency, "total time", logs - 2, logs},
	} {
		found := 0
		for seed := range uint64(logs) {
			data := site(seed, c.change)
			for _, in := range stretch.Incidents(data.Systems()[0]) {
				summary := stretch.Summary(stretch.Changes(data, data.All, in.Span))
				if c.most == 0 || in.Symptom == c.symptom && math.Abs(in.Span.From-1200) < 120 && strings.Contains(summary, c.says) {
					found++
				}
			}
		}
		if found < c.least || found > c.most {
			t.Errorf("%s: found in %d of %d logs", name, found, logs)
		}
	}
}

// server returns 300 windows of 10 s, in some of which, from the hundredth on, requests wait and the input is five times the usual.
func server(windows int, waiting float64) *dataset.Dataset {
	b := record.NewBuilder("vllm.log")
	for i := range 300 {
		d := b.Draft("vllm", record.Interval, i+1)
		d.Set(record.TimeS, float64(10*i))
		d.Set(record.Running, 20)
		d.Set(record.Waiting, 0)
		d.Set(record.InputThroughput, float64(1000+i%7))
		d.Set(record.CacheHitRate, 0.62)
		if i >= 100 && i < 100+windows {
			d.Set(record.Waiting, waiting)
			d.Set(record.InputThroughput, float64(5000+i%7))
			d.Set(record.CacheHitRate, 0.12)
		}
		b.Add(d)
	}
	return dataset.Of(record.All(b.Finish()))
}

func TestTheThresholdsOfAQueue(t *testing.T) {
	for _, c := range []struct {
		windows int
		waiting float64
		want    int
	}{{5, 5, 1}, {4, 5, 0}, {20, 4, 0}, {150, 30, 1}, {151, 30, 0}} {
		if got := stretch.Incidents(server(c.windows, c.waiting).Systems()[0]); len(got) != c.want {
			t.Errorf("%+v: got %d incidents", c, len(got))
		}
	}
}

func TestWhatChanged(t *testing.T) {
	data := server(20, 30)
	const want = "Against the rest of the log: waiting requests 0 → 30; prefix cache hit rate 62% → 12%; input throughput 5.0×."
	if got := stretch.Section(data, view.Span{From: 1000, To: 1190}).Text; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for _, span := range []view.Span{{From: 0, To: 200}, {From: 0, To: 9999}, {From: 5000, To: 6000}} {
		if changes := stretch.Changes(data, data.All, span); len(changes) > 0 {
			t.Errorf("%v: got %+v", span, changes)
		}
	}
}

func TestWhatChangedWithNoClock(t *testing.T) {
	b := record.NewBuilder("server.log")
	for i := range 60 {
		d := b.Draft("llama-server", record.Request, i+1)
		d.Set(record.TotalS, 10)
		d.Set(record.DecodeTPS, 40)
		if i >= 20 && i < 26 {
			d.Set(record.DecodeTPS, 10)
		}
		b.Add(d)
	}
	const want = "Against the rest of the log: decode speed 40.0 tok/s → 10.0 tok/s."
	if got := stretch.Section(dataset.Of(record.All(b.Finish())), view.Span{From: 205, To: 255}).Text; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

package stretch_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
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
	}{{5, 9, 1}, {4, 9, 0}, {20, 8, 0}, {150, 30, 1}, {151, 30, 0}} {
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

// queue returns two hours of windows from a server with so many slots, whose requests come at random and take about 15 s.
// load is the share of its capacity that they use, and burstLoad the same for five minutes in the middle.
func queue(seed uint64, slots int, load, burstLoad float64) *dataset.Dataset {
	const meanS, spread = 15, 0.8
	random := rand.New(rand.NewPCG(seed, 2))
	free := make([]float64, slots) // when each slot is
	var running, waiting [720]float64
	count := func(windows []float64, from, to float64) {
		for i := int(math.Ceil(from / 10)); i < len(windows) && float64(10*i) < to; i++ {
			windows[i]++
		}
	}
	for at := 0.0; at < 7200; {
		slot := slices.Index(free, slices.Min(free))
		start := max(at, free[slot])
		free[slot] = start + meanS*math.Exp(random.NormFloat64()*spread-spread*spread/2)
		count(waiting[:], at, start)
		count(running[:], start, free[slot])
		now := load
		if at >= 3600 && at < 3900 {
			now = burstLoad
		}
		at += random.ExpFloat64() * meanS / (now * float64(slots))
	}
	b := record.NewBuilder("vllm.log")
	for i := range running {
		d := b.Draft("vllm", record.Interval, i+1)
		d.Set(record.TimeS, float64(10*i))
		d.Set(record.Running, running[i])
		d.Set(record.Waiting, waiting[i])
		b.Add(d)
	}
	return dataset.Of(record.All(b.Finish()))
}

func TestABurstIsAnIncidentAndSteadyTrafficIsNot(t *testing.T) {
	const logs = 50
	for _, slots := range []int{1, 4, 32} {
		for _, load := range []float64{0.3, 0.5, 0.7} {
			alarms, found := 0, 0
			for seed := range uint64(logs) {
				alarms += min(len(stretch.Incidents(queue(seed, slots, load, load).Systems()[0])), 1)
				found += min(len(stretch.Incidents(queue(seed, slots, load, 2).Systems()[0])), 1)
			}
			// With one slot the burst is 20 requests, which chance also brings.
			if alarms > logs/50 || slots > 1 && found < logs {
				t.Errorf("%d slots at a load of %g: %d false alarms, and %d bursts found, in %d logs", slots, load, alarms, found, logs)
			}
		}
	}
}

func TestABusyServersOwnQueuesAreNoIncident(t *testing.T) {
	const logs, load = 100, 0.85
	alarms, found := 0, 0
	for seed := range uint64(logs) {
		for _, slots := range []int{1, 4, 32} {
			alarms += min(len(stretch.Incidents(queue(seed, slots, load, load).Systems()[0])), 1)
		}
		found += min(len(stretch.Incidents(queue(seed, 32, load, 2).Systems()[0])), 1)
	}
	if alarms > 3*logs/50 || found < logs*9/10 {
		t.Errorf("%d false alarms in %d logs, and %d bursts found in %d", alarms, 3*logs, found, logs)
	}
}

package prometheus

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	maxTargets = 1024
	maxSamples = 1 << 16 // of one scrape
)

type reader struct {
	sink    *format.Sink
	models  dialect.Models
	targets []*target
	seen    map[string]bool // the samples of this scrape; one that comes again begins the next
	stamp   clock.Stamp     // of this scrape
	coming  clock.Stamp     // the time on a line of its own, for the next scrape
	clockAt int             // the last such line
	within  bool            // the last line was one of a scrape
}

// A target is one engine, or one data-parallel rank of it.
type target struct {
	engine, model, rank string
	scope               *record.Scope

	interval *record.Draft // of this scrape, or nil
	now      totals

	// The scrape before.
	last      totals
	lastStamp clock.Stamp
	lastLine  int
}

func newReader(sink *format.Sink) format.Reader { return &reader{sink: sink, seen: map[string]bool{}} }

// Blank notes a line that held only a time, which was peeled as a prefix.
func (r *reader) Blank(l *text.Line) {
	if l.InnerTime.Form != clock.None {
		r.coming, r.clockAt = l.InnerTime, l.Number
	}
}

func (r *reader) Line(l *text.Line) bool {
	if scan.HasAnyPrefix(l.Text, "# HELP ", "# TYPE ") {
		r.within = true
		return true
	}
	s, ok := readSample(l)
	if !ok || s.engine == "" && !r.within {
		r.within = false
		return r.clockLine(l)
	}
	r.within = true
	if s.engine == "" || !s.valid || s.repeatsRank() {
		return true
	}
	if r.seen[string(s.id)] {
		r.endScrape()
	}
	if len(r.seen) == 0 {
		r.stamp, r.coming = cmp.Or(s.stamp, r.coming, l.Time), clock.Stamp{}
	}
	if len(r.seen) < maxSamples {
		r.seen[string(s.id)] = true
		r.add(l, s)
	}
	return true
}

// clockLine reads a time that someone's script printed above a scrape, and reports whether l was that.
func (r *reader) clockLine(l *text.Line) bool {
	b := bytes.Trim(l.Text, "#=- ")
	stamp, n := clock.Parse(b)
	if n == 0 {
		stamp, n = clock.Unix(b)
	}
	if n == 0 || n != len(b) {
		return false
	}
	r.coming, r.clockAt = stamp, l.Number
	return true
}

func (r *reader) add(l *text.Line, s sample) {
	field, isGauge := gauges[string(s.metric)]
	c, isCounter := counters[string(s.metric)]
	base, part := cutPart(string(s.metric))
	h := slices.IndexFunc(histograms, func(h histogramMetric) bool { return h.name == base })
	if !isGauge && !isCounter && h < 0 {
		return
	}
	t := r.target(l, s)
	if t == nil {
		return
	}
	t.interval.Cite(l.Number)
	switch {
	case isGauge:
		t.interval.Set(field, s.value)
		t.interval.Put(string(s.metric), record.Num(s.value))
	case isCounter: // a counter may be split by further labels
		t.now.counts[c] += s.value
		t.now.has[c] = true
		t.interval.Put(string(s.metric), record.Num(t.now.counts[c]))
	case part == "sum":
		t.now.histogram(h).sum += s.value
	case part == "count":
		t.now.histogram(h).count += s.value
	case part == "bucket":
		bound, ok := scan.Number(s.label("le"))
		if !ok {
			bound = math.Inf(1)
		}
		t.now.histogram(h).buckets[bound] += s.value
	}
}

// cutPart splits a name at its last underscore.
func cutPart(metric string) (base, part string) {
	i := strings.LastIndexByte(metric, '_')
	return metric[:max(i, 0)], metric[i+1:]
}

// target returns the engine that a sample is about, with its record of this scrape begun; or nil past the limit.
func (r *reader) target(l *text.Line, s sample) *target {
	model, rank := dialect.ModelName(s.label("model_name", "model")), s.label("engine", "dp_rank")
	i := slices.IndexFunc(r.targets, func(t *target) bool { return t.engine == s.engine && t.model == model && t.rank == rank })
	if i < 0 && len(r.targets) == maxTargets {
		r.sink.Problem(l.Number, "The metrics are of more than 1,024 engines; further ones were dropped.")
		return nil
	}
	if i < 0 {
		scope := r.sink.NewScope(r.models.Scope(r.sink, s.engine, model, l.Number))
		i = len(r.targets)
		r.targets = append(r.targets, &target{engine: s.engine, model: model, rank: rank, scope: scope})
		r.nameRanks()
	}
	t := r.targets[i]
	if t.interval == nil {
		t.interval = r.sink.Draft(name, record.Interval, l.Number)
		t.interval.Scope = t.scope
		t.interval.Cite(r.clockAt)
		t.interval.Stamp(r.stamp)
	}
	return t
}

// nameRanks makes each rank an instance, once there is one other than 0, which a lone engine has too.
func (r *reader) nameRanks() {
	if !slices.ContainsFunc(r.targets, func(t *target) bool { return t.rank != "" && t.rank != "0" }) {
		return
	}
	for _, t := range r.targets {
		if t.rank != "" {
			t.scope.Set(record.Instance, record.Str(r.sink.InstanceWith("DP"+t.rank)))
		}
	}
}

func (r *reader) endScrape() {
	for _, t := range r.targets {
		if t.interval != nil {
			r.addInterval(t)
		}
	}
	clear(r.seen)
}

func (r *reader) addInterval(t *target) {
	defer dialect.GoBackTo(r.sink, t.interval.Line).Restore()
	d := t.interval
	preempted := t.now.count(preemptions)
	if added, ok := t.now.since(t.last); ok && t.lastLine > 0 {
		added.fill(d)
		added.fillDrafts(d)
		preempted = added.count(preemptions)
		if window := r.stamp.Seconds - t.lastStamp.Seconds; window > 0 && t.lastStamp.Form != clock.None {
			d.Set(record.WindowS, window)
			d.Set(record.InputThroughput, added.count(promptTokens)/window)
			d.Set(record.OutputThroughput, added.count(outputTokens)/window)
		}
	}
	if preempted > 0 {
		message := "The count of preempted requests rose by " + record.Num(preempted).String() + "."
		event := dialect.Remark(r.sink, name, d.Line, t.scope, record.Warning, record.TopicKVFull, message)
		event.Stamp(r.stamp)
		r.sink.Add(event)
	}
	t.last, t.lastStamp, t.lastLine = t.now, r.stamp, d.Line
	t.now, t.interval = totals{}, nil
	r.sink.Add(d)
}

// Close adds each engine's means since it started.
func (r *reader) Close() {
	r.endScrape()
	for _, t := range r.targets {
		position := dialect.GoBackTo(r.sink, t.lastLine)
		d := r.sink.Draft(name, record.Summary, t.lastLine)
		d.Scope = t.scope
		t.last.fill(d)
		if slices.ContainsFunc([]record.Field{record.TTFTS, record.TotalS, record.ITLS, record.DecodeTPS}, d.Has) {
			t.last.fillDrafts(d)
			r.sink.Add(d)
		} else {
			r.sink.Drop(d)
		}
		position.Restore()
	}
}

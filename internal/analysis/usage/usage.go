// Package usage adds up what servers did: requests, tokens, busy time and peaks of load.
// Replicas that ran at the same time add up; separate runs follow one another.
package usage

import (
	"cmp"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// Totals are the usage of one group of the shown records. A Value is absent where the log does not tell.
type Totals struct {
	Key []record.Value
	At  doc.Ref // the first record

	Requests, Failed           record.Value
	PromptTokens, OutputTokens record.Value
	BusyS                      record.Value // the time in which any instance worked
	BusyShare                  record.Value // of the time that the logs cover
	// The peaks. Running and Waiting are summed over replicas; KVUsage is the fullest one's.
	Running, Waiting, KVUsage record.Value
	// MeanRunning is the requests that one instance ran at a time, while it was busy.
	MeanRunning record.Value
}

// InputThroughput returns the prompt tokens of each busy second.
func (t Totals) InputThroughput() record.Value { return ratio(t.PromptTokens, t.BusyS) }

// OutputThroughput returns the output tokens of each busy second.
func (t Totals) OutputThroughput() record.Value { return ratio(t.OutputTokens, t.BusyS) }

func number(v record.Value) float64 {
	x, _ := v.Num()
	return x
}

func ratio(a, b record.Value) record.Value {
	if !a.Present() {
		return a
	}
	return record.Num(number(a) / number(b))
}

// A sum is a total that may never have been added to.
type sum struct {
	value float64
	known bool
}

func (s *sum) add(x float64) { s.value, s.known = s.value+x, true }

// raise keeps the greatest of some numbers, and passes over NaN.
func (s *sum) raise(x float64) {
	if x >= s.value {
		s.value, s.known = x, true
	}
}

func (s sum) result() record.Value {
	if !s.known {
		return record.Value{}
	}
	return record.Num(s.value)
}

// An account collects one group's Totals.
type account struct {
	key   []record.Value
	first record.Row
	// bucket is the group's hour or day on the shared clock, or else all time.
	bucket dataset.Period

	requests, failed, prompt, output, busy, elapsed sum
	running, waiting, kvUsage                       sum
	runningSeconds, windowSeconds                   sum
	// busyUnknown says that instances with no clock share the group, so their work may or may not overlap.
	busyUnknown bool

	// Of the deployment being read:
	work    []dataset.Work
	loads   []load
	systems int
	last    *dataset.System
}

// A load is one instance's count of requests at a moment. It holds until its next, or until it expires.
type load struct {
	system           int
	at, expires      float64
	running, waiting float64
}

// Of returns the totals of some deployments together.
func Of(data *dataset.Dataset, deployments ...[]*dataset.System) Totals {
	if rows := total(data, deployments, nil); len(rows) > 0 {
		return rows[0]
	}
	return Totals{}
}

// By returns the totals of each group of the shown records. A name is a field's, or hour or day.
func By(data *dataset.Dataset, names ...string) []Totals {
	return total(data, data.Deployments(), names)
}

func total(data *dataset.Dataset, deployments [][]*dataset.System, names []string) []Totals {
	book := newLedger(data, names)
	for _, deployment := range deployments {
		for i, s := range deployment {
			book.addRequests(s)
			book.addWork(s, phase(s, deployment))
			book.addLoads(s, i)
		}
		covered := coveredPeriod(data, deployment)
		for _, a := range book.accounts {
			a.settle(covered)
		}
	}
	rows := make([]Totals, len(book.accounts))
	for i, a := range book.accounts {
		rows[i] = a.totals()
	}
	slices.SortStableFunc(rows, func(a, b Totals) int { return slices.CompareFunc(a.Key, b.Key, record.Value.Compare) })
	return rows
}

func (l *ledger) addRequests(s *dataset.System) {
	for _, requests := range s.Served() {
		for i := range requests.Len() {
			r := requests.At(i)
			if a := l.account(s, r); a != nil {
				a.requests.add(1)
				a.failed.add(0)
				if r.Status() == record.Failed {
					a.failed.add(1)
				}
			}
		}
	}
}

func (l *ledger) addWork(s *dataset.System, phase float64) {
	for _, w := range s.Work() {
		a := l.account(s, w.At)
		if a == nil {
			continue
		}
		if w.Input > 0 || w.At.Has(record.PromptTokens) || w.At.Has(record.InputThroughput) {
			a.prompt.add(w.Input)
		}
		if w.Output > 0 || w.At.Has(record.OutputTokens) || w.At.Has(record.OutputThroughput) {
			a.output.add(w.Output)
		}
		if running, ok := w.At.Num(record.Running); ok && w.Output > 0 {
			a.runningSeconds.add(running * w.Length())
			a.windowSeconds.add(w.Length())
		}
		if a.last != s {
			a.last = s
			a.systems++
			if len(l.names) == 0 {
				a.work = slices.Grow(a.work, len(s.Work()))
			}
		}
		a.busyUnknown = a.busyUnknown || a.systems > 1 && !s.HasClock()
		w.From -= phase
		w.To -= phase
		a.work = append(a.work, w)
	}
}

// phase returns the seconds by which a replica's windows end after the earliest one's. Each engine prints on its own
// beat, and without this the stagger would count as busy time.
func phase(s *dataset.System, deployment []*dataset.System) float64 {
	if len(deployment) == 1 || s.Intervals.Len() == 0 || len(s.Work()) == 0 {
		return 0
	}
	earliest := s.Work()[0].To
	for _, peer := range deployment {
		if work := peer.Work(); len(work) > 0 {
			earliest = min(earliest, work[0].To)
		}
	}
	return math.Mod(s.Work()[0].To-earliest, usualLength(s.Work()))
}

// usualLength is the median length of some work, and at least a second.
func usualLength(work []dataset.Work) float64 {
	const looked = 256
	lengths := make([]float64, min(len(work), looked))
	for i := range lengths {
		lengths[i] = work[i].Length()
	}
	return max(stats.Median(lengths), 1)
}

// loadLife is for how many usual windows a count of requests holds. An idle engine stops printing.
const loadLife = 1.5

func (l *ledger) addLoads(s *dataset.System, index int) {
	rows, runningField := s.Intervals, record.Running
	if rows.Len() == 0 {
		rows, runningField = s.Completed.Having(record.Concurrency), record.Concurrency
	}
	life, hasPeers := loadLife*usualLength(s.Work()), len(s.Peers()) > 0
	usages, running, waiting := dataset.Column(rows, record.KVUsage.Name()), dataset.Column(rows, runningField.Name()), dataset.Column(rows, record.Waiting.Name())
	for i := range rows.Len() {
		r := rows.At(i)
		a := l.account(s, r)
		if a == nil {
			continue
		}
		a.kvUsage.raise(usages[i])
		a.running.raise(running[i])
		a.waiting.raise(waiting[i])
		if !hasPeers {
			continue
		}
		if at, timed := s.Time(r); timed {
			a.loads = append(a.loads, load{index, at, at + life, r.Or(runningField, 0), r.Or(record.Waiting, 0)})
		}
	}
}

// coveredPeriod returns the time from a deployment's first shown window or request to its last. It is empty with no clock.
func coveredPeriod(data *dataset.Dataset, deployment []*dataset.System) dataset.Period {
	covered := dataset.Period{From: math.Inf(1), To: math.Inf(-1)}
	include := func(from, to float64) {
		covered = dataset.Period{From: min(covered.From, from), To: max(covered.To, to)}
	}
	for _, s := range deployment {
		if !s.HasClock() {
			continue
		}
		shift := phase(s, deployment)
		for _, w := range s.Work() {
			include(w.From-shift, w.To-shift)
		}
		if times := data.Times(s.Intervals); len(times) > 0 {
			from, to := times.RangeOfTimes()
			include(from-shift, to-shift)
		}
	}
	if zoom := data.View.Time; zoom != nil {
		covered = dataset.Period{From: max(covered.From, zoom.From), To: min(covered.To, zoom.To)}
	}
	return covered
}

// settle adds what the instances of one deployment did at the same time.
func (a *account) settle(covered dataset.Period) {
	for _, busy := range dataset.BusyPeriods(a.work, 0) {
		a.busy.add(busy.Length())
	}
	if seconds := covered.Overlap(a.bucket); len(a.work) > 0 && seconds > 0 {
		a.elapsed.add(seconds)
	}
	slices.SortStableFunc(a.loads, func(x, y load) int { return cmp.Compare(x.at, y.at) })
	var current []load
	for i, now := range a.loads {
		current = slices.DeleteFunc(current, func(l load) bool { return l.system == now.system || l.expires < now.at })
		current = append(current, now)
		if i+1 < len(a.loads) && a.loads[i+1].at == now.at {
			continue
		}
		var running, waiting float64
		for _, l := range current {
			running += l.running
			waiting += l.waiting
		}
		a.running.value, a.waiting.value = max(a.running.value, running), max(a.waiting.value, waiting)
	}
	a.work, a.loads, a.systems = a.work[:0], a.loads[:0], 0
}

func (a *account) totals() Totals {
	whole := func(s sum) record.Value { return sum{math.Round(s.value), s.known}.result() }
	t := Totals{
		Key: a.key, At: doc.RefTo(a.first), Requests: a.requests.result(), Failed: a.failed.result(),
		PromptTokens: whole(a.prompt), OutputTokens: whole(a.output),
		Running: a.running.result(), Waiting: a.waiting.result(), KVUsage: a.kvUsage.result(),
		MeanRunning: ratio(a.runningSeconds.result(), a.windowSeconds.result()),
	}
	if a.busy.value > 0 && !a.busyUnknown {
		t.BusyS = record.Num(math.Round(a.busy.value*1e6) / 1e6)
	}
	if t.BusyS.Present() && a.elapsed.known {
		t.BusyShare = record.Num(min(a.busy.value/a.elapsed.value, 1))
	}
	return t
}

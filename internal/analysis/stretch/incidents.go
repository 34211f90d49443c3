package stretch

import (
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// A Symptom is the way in which an incident was bad.
type Symptom uint8

// The symptoms.
const (
	Failures Symptom = iota // requests failed
	Queueing                // requests waited
	Latency                 // a site answered slowly
)

// An Incident is a stretch in which a symptom was far commoner than in the rest of the log.
type Incident struct {
	Symptom     Symptom
	Span        view.Span
	First, Last record.Row // with the symptom
	// Bad counts the records with the symptom, out of All in the stretch. UsualShare is their share outside it.
	Bad, All   int
	UsualShare float64
}

// The thresholds of an incident.
const (
	ShortestS      = 30   // its length in seconds
	FewestBad      = 5    // its records with the symptom
	LeastFactor    = 10   // its share of those, over the share in the rest
	LongestShare   = 0.5  // of the log's records
	LeastWaiting   = 5    // requests that make a queue
	WaitingShare   = 0.25 // of those running, which a queue must also reach
	PeakFactor     = 9    // its longest queue, over the mean of the queues in the rest
	RiseDeviations = 4.3  // its queue's steepest rise, in standard deviations of a random walk with the steps of the other queues
	SlowFactor     = 5    // over the median of its route, from which a reply is slow
	leastSlowS     = 0.2
	serverError    = 500
	mostIncidents  = 3
	fewestCalm     = 30   // records before or after it, to tell what is usual
	leastEvidence  = 20   // the logarithm of how much likelier it is than chance
	leastUsualRate = 1e-3 // what a log with no other bad record is given credit for
)

// Incidents returns a system's incidents, for each symptom the clearest first.
func Incidents(system *dataset.System) []Incident {
	requests := served(system)
	busy := system.Intervals.Having(record.Waiting).Having(record.TimeS).Where(func(r record.Row) bool {
		return r.Or(record.Running, 0)+r.Or(record.Waiting, 0) > 0
	})
	// A model's replies are long or short by design, so only a site's durations are judged.
	timed := requests.Where(func(r record.Row) bool { return r.Kind() != record.Request }).Having(record.TotalS)
	found := search(system, Failures, requests, marked(requests, hasFailed))
	queues := beyondChance(search(system, Queueing, busy, marked(busy, hasQueue)), system, busy)
	for _, more := range slices.Concat(queues, search(system, Latency, timed, slowReplies(timed))) {
		if !slices.ContainsFunc(found, func(known Incident) bool { return known.Span.From <= more.Span.To && more.Span.From <= known.Span.To }) {
			found = append(found, more)
		}
	}
	return found
}

// served returns the requests to a server or a site that have a time. Where none can have failed or be a site's, it returns none.
func served(system *dataset.System) record.Rows {
	if system.Failed.Len() == 0 && !system.Rows.MayHave(record.HTTPStatus) {
		return system.Rows.Slice(0, 0)
	}
	return system.Rows.Having(record.TimeS).Where(func(r record.Row) bool {
		if r.Kind() == record.Request {
			return r.Traits().Class == record.Server
		}
		return r.Has(record.HTTPStatus)
	})
}

// hasFailed reports whether a request failed through the server's fault, or for want of room.
func hasFailed(r record.Row) bool {
	const tooManyRequests = 429
	if status, ok := r.Num(record.HTTPStatus); ok {
		return (status >= serverError || status == tooManyRequests) && r.Status() != record.Cancelled
	}
	return r.Status() == record.Failed
}

func hasQueue(r record.Row) bool {
	return r.Or(record.Waiting, 0) >= max(LeastWaiting, WaitingShare*r.Or(record.Running, 0))
}

// beyondChance drops the queues that steady traffic builds now and then. Those last for many windows, so they look like
// incidents. But they are seldom many times as long as the log's other queues, and they grow no faster than a random walk.
func beyondChance(queues []Incident, system *dataset.System, windows record.Rows) []Incident {
	waiting := windows.Nums(record.Waiting)
	within := make([]int, len(waiting)) // an index into queues, or -1
	lengths := []float64{1}             // a log with no other queue is given one of one request
	var squaredSteps []float64
	for i, n := range waiting {
		at, _ := system.Time(windows.At(i))
		within[i] = slices.IndexFunc(queues, func(q Incident) bool { return q.Span.From <= at && at <= q.Span.To })
		if within[i] >= 0 || n == 0 {
			continue
		}
		lengths = append(lengths, n)
		if i > 0 && within[i-1] < 0 {
			squaredSteps = append(squaredSteps, (n-waiting[i-1])*(n-waiting[i-1]))
		}
	}
	peaks, rises := make([]float64, len(queues)), make([]float64, len(queues))
	for i, q := range within {
		for lag := 1; q >= 0 && lag <= i; lag *= 2 {
			peaks[q] = max(peaks[q], waiting[i])
			rises[q] = max(rises[q], (waiting[i]-waiting[i-lag])/math.Sqrt(float64(lag)))
		}
	}
	var kept []Incident
	for i, q := range queues {
		if peaks[i] >= PeakFactor*stats.Mean(lengths) && rises[i] >= RiseDeviations*math.Sqrt(stats.Mean(squaredSteps)) {
			kept = append(kept, q)
		}
	}
	return kept
}

func marked(rows record.Rows, isBad func(record.Row) bool) []bool {
	bad := make([]bool, rows.Len())
	for i := range bad {
		bad[i] = isBad(rows.At(i))
	}
	return bad
}

func slowReplies(rows record.Rows) []bool {
	if rows.Len() == 0 {
		return nil
	}
	routes, names := rows.Codes(record.Route.Name())
	limits := make([]float64, len(names))
	for i, route := range rows.Split(routes, len(names)) {
		if route.Len() > 0 {
			limits[i] = max(SlowFactor*stats.Median(route.Nums(record.TotalS)), leastSlowS)
		}
	}
	bad := make([]bool, rows.Len())
	for i, seconds := range rows.Nums(record.TotalS) {
		bad[i] = seconds > limits[routes[i]]
	}
	return bad
}

// A run is the records from one index up to another, of which some are bad.
type run struct {
	from, to, bad int
	evidence      float64
}

// search finds the runs in which bad records are likeliest to have come at a higher rate. Each is
// judged against what is left once all are set aside, so that one incident does not hide another.
func search(system *dataset.System, symptom Symptom, rows record.Rows, bad []bool) []Incident {
	restAll, restBad := len(bad), 0
	for _, isBad := range bad {
		if isBad {
			restBad++
		}
	}
	var runs []run
	for len(runs) < mostIncidents && restBad >= FewestBad {
		next := clearestRun(bad, runs, restBad, restAll)
		if next.bad < FewestBad || next.evidence < leastEvidence {
			break
		}
		runs = append(runs, next)
		restAll, restBad = restAll-(next.to-next.from), restBad-next.bad
	}
	if restAll < fewestCalm || float64(restAll) < (1-LongestShare)*float64(len(bad)) {
		return nil
	}
	var incidents []Incident
	for _, r := range runs {
		in := Incident{
			Symptom: symptom, First: rows.At(r.from), Last: rows.At(r.to - 1),
			Bad: r.bad, All: r.to - r.from, UsualShare: float64(restBad) / float64(restAll),
		}
		in.Span.From, _ = system.Time(in.First)
		in.Span.To, _ = system.Time(in.Last)
		if in.Span.To-in.Span.From >= ShortestS && float64(in.Bad)/float64(in.All) >= LeastFactor*in.UsualShare {
			incidents = append(incidents, in)
		}
	}
	return incidents
}

// clearestRun tries a few rates for the incident, and returns the run with the most evidence, outside those taken.
func clearestRun(bad []bool, taken []run, restBad, restAll int) run {
	usual := float64(restBad) / float64(restAll)
	var best run
	for _, rate := range []float64{0.03, 0.1, 0.3, 0.9} {
		if rate <= usual {
			continue
		}
		r := likeliestRun(bad, taken, math.Log(rate/usual), math.Log((1-rate)/(1-usual)))
		r.evidence = evidence(r.bad, r.to-r.from, restBad-r.bad, restAll-(r.to-r.from))
		if r.evidence > best.evidence {
			best = r
		}
	}
	return best
}

// likeliestRun is Kadane's search for the run with the greatest sum, given what a bad and a good record add.
func likeliestRun(bad []bool, taken []run, gain, loss float64) run {
	var best, current run
	for i, isBad := range bad {
		switch {
		case slices.ContainsFunc(taken, func(r run) bool { return r.from <= i && i < r.to }):
			current.evidence = 0
		case isBad:
			current.bad++
			current.evidence += gain
		default:
			current.evidence += loss
		}
		current.to = i + 1
		if current.evidence <= 0 {
			current = run{from: i + 1}
		} else if current.evidence > best.evidence {
			best = current
		}
	}
	return best
}

// evidence is the log-likelihood ratio of a run's own rate against that of the other records.
func evidence(bad, all, otherBad, otherAll int) float64 {
	rate := float64(bad) / float64(max(all, 1))
	usual := max(float64(otherBad+1)/float64(otherAll+2), leastUsualRate)
	if rate <= usual {
		return 0
	}
	sum := float64(bad) * math.Log(rate/usual)
	if bad < all {
		sum += float64(all-bad) * math.Log((1-rate)/(1-usual))
	}
	return sum
}

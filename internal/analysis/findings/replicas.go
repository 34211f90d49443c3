package findings

import (
	"fmt"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	minReplicaRecords = 5    // windows or requests, on each side
	oddSpeedRatio     = 1.5  // the peers' speed over this one's, at equal load
	oddLoadRatio      = 2    // between this one's running requests, or count of requests, and the peers'
	minOddLoad        = 4    // running requests, on the busier side
	minOddRequests    = 30   // requests, on the busier side
	oddFullness       = 0.8  // median KV cache usage
	oddFullnessRatio  = 2    // of that to the peers'
	oddFailureShare   = 0.1  // of its requests
	oddFailureRatio   = 4    // of that to the peers'
	equalLoadRatio    = 1.25 // a load this near to one that a peer had is equal to it
	maxPeers          = 16   // that one replica is held against
	oddSpeedSample    = 2000 // records
)

func init() {
	register(rule{
		id: doc.IDOddInstance, section: speedRules, check: oddInstance, label: "One instance is off",
		manual: manual{
			sentence: fmt.Sprintf("One replica differs from most of its peers, over %v windows or requests.", minReplicaRecords),
			example:  "chat-c3 is 4.00× slower than its 2 peers at equal load.",
			thresholds: []string{
				fmt.Sprintf("A problem if it is %v times slower, or fails %v of its requests and %v times as often.",
					oddSpeedRatio, human.WholePercent(oddFailureShare), oddFailureRatio),
				fmt.Sprintf("A warning if its load differs %v times, from %v running or %v in all; or if its KV cache is %v full and %v times fuller.",
					oddLoadRatio, minOddLoad, minOddRequests, human.WholePercent(oddFullness), oddFullnessRatio),
			},
			values:     []doc.ValueName{doc.ValueRatio},
			blindSpots: "Only servers of one model are compared.",
		},
	})
}

// oddInstance reports the first way in which a replica differs from most of its peers.
func oddInstance(s *source) []doc.Finding {
	peers := slices.DeleteFunc(s.Peers(), func(peer *dataset.System) bool { return !dataset.ServeOneModel(s.System, peer) })
	if len(peers) == 0 {
		return nil
	}
	peers = peers[:min(len(peers), maxPeers)]
	for _, check := range []func([]*dataset.System) *report{s.oddFailures, s.oddSpeed, s.oddShare, s.oddFullness} {
		if f := check(peers); f != nil {
			return f.done()
		}
	}
	return nil
}

// peerFigures returns the figure of each peer that has one.
func peerFigures(peers []*dataset.System, of func(*dataset.System) (float64, bool)) []float64 {
	var figures []float64
	for _, peer := range peers {
		if x, ok := of(peer); ok {
			figures = append(figures, x)
		}
	}
	return figures
}

// mostHold reports whether more than half of the figures pass a test.
func mostHold(figures []float64, test func(float64) bool) bool {
	passing := slices.DeleteFunc(slices.Clone(figures), func(x float64) bool { return !test(x) })
	return 2*len(passing) > len(figures)
}

func itsPeers(n int) string {
	if n == 1 {
		return "its peer"
	}
	if n == maxPeers {
		return "its peers"
	}
	return "its " + human.Plural(n, "peer")
}

func (s *source) reportOdd(severity doc.Severity, rows record.Rows, ratio float64) *report {
	f := s.report(doc.IDOddInstance, severity, rows.At(0))
	f.endAt(last(rows))
	f.Values[doc.ValueRatio] = ratio
	return f
}

// speedRecords returns the records that tell a system's speed, and their fields for speed and load.
func speedRecords(s *dataset.System) (rows record.Rows, speed, load record.Field) {
	if s.Intervals.Len() > 0 {
		return s.SteadyWindows(), record.OutputThroughput, record.Running
	}
	return s.Completed.Having(record.DecodeTPS), record.DecodeTPS, record.Concurrency
}

func (s *source) oddSpeed(peers []*dataset.System) *report {
	own, speed, load := speedRecords(s.System)
	own = dataset.Sample(own, oddSpeedSample)
	slowdowns := peerFigures(peers, func(peer *dataset.System) (float64, bool) {
		theirs, theirSpeed, _ := speedRecords(peer)
		alike := withinRangeOf(withinRangeOf(own, theirs, load), theirs, record.ContextTokens)
		if theirSpeed != speed || min(theirs.Len(), alike.Len()) < minReplicaRecords {
			return 0, false
		}
		return 1 / stats.Median(dataset.FitSpeed(theirs, speed).Relative(alike)), true
	})
	if !mostHold(slowdowns, func(ratio float64) bool { return ratio >= oddSpeedRatio }) {
		return nil
	}
	ratio, tps := stats.Median(slowdowns), stats.Median(own.Nums(speed))
	f := s.reportOdd(doc.Problem, own, ratio)
	f.title("%s is %s slower than %s at equal load", s.Name, human.Ratio(ratio), itsPeers(len(slowdowns)))
	running := ""
	if n := stats.Median(own.Nums(load)); n > 1 {
		running = " with " + human.Plural(math.Round(n), "request") + " running"
	}
	f.say("It makes %s tok/s%s, against %s for a peer.", human.Number(tps), running, human.Number(tps*ratio))
	f.advise(tips("Take it out of the pool. Then compare it with a peer: its GPU's clock and temperature, other processes on its node, and its start-up options.")...)
	return f
}

// withinRangeOf keeps the rows whose value of a field is about one that the others had.
func withinRangeOf(rows, others record.Rows, f record.Field) record.Rows {
	values := others.Nums(f)
	if len(values) == 0 {
		return rows
	}
	least, most := slices.Min(values)/equalLoadRatio, slices.Max(values)*equalLoadRatio
	return rows.Where(func(r record.Row) bool { return r.Or(f, least) >= least && r.Or(f, most) <= most })
}

func requestCount(s *dataset.System) (float64, bool) {
	n := s.Completed.Len() + s.Failed.Len() + s.Cancelled.Len()
	return float64(n), n > 0
}

func failureShare(s *dataset.System) (float64, bool) {
	n, _ := requestCount(s)
	return float64(s.Failed.Len()) / n, n >= minReplicaRecords
}

func (s *source) oddFailures(peers []*dataset.System) *report {
	own, _ := failureShare(s.System)
	theirs := peerFigures(peers, failureShare)
	if s.Failed.Len() < minReplicaRecords || own < oddFailureShare || !mostHold(theirs, func(share float64) bool { return share <= own/oddFailureRatio }) {
		return nil
	}
	f := s.reportOdd(doc.Problem, s.Failed, own/stats.Median(theirs))
	f.title("%s fails %s of its requests, against %s for %s", s.Name, human.WholePercent(own), human.WholePercent(stats.Median(theirs)), itsPeers(len(theirs)))
	f.say("%s failed on it.", human.Plural(s.Failed.Len(), "request"))
	f.advise(tips("Take it out of the pool. Then read its own log around the first failure.")...)
	return f
}

// windowMedian returns a system's usual value of a field, idle windows included.
func windowMedian(f record.Field) func(*dataset.System) (float64, bool) {
	return func(s *dataset.System) (float64, bool) {
		values := s.Intervals.Having(record.OutputThroughput).Nums(f)
		return stats.Median(values), len(values) >= minReplicaRecords
	}
}

func (s *source) oddShare(peers []*dataset.System) *report {
	measure, rows, fewest, words := windowMedian(record.Running), s.Intervals, float64(minOddLoad), "It usually runs %s, against %s for a peer."
	if rows.Len() == 0 {
		measure, rows, fewest, words = requestCount, s.Completed, minOddRequests, "It got %s, against %s for a peer."
		peers = slices.DeleteFunc(slices.Clone(peers), func(peer *dataset.System) bool { return !ranAsLong(s.System, peer) })
	}
	own, ok := measure(s.System)
	theirs := peerFigures(peers, measure)
	more := mostHold(theirs, func(n float64) bool { return own >= max(oddLoadRatio*n, fewest) })
	// Of two, the busier is named.
	less := len(theirs) > 1 && mostHold(theirs, func(n float64) bool { return n >= max(oddLoadRatio*own, fewest) })
	if !ok || rows.Len() == 0 || !more && !less {
		return nil
	}
	f := s.reportOdd(doc.Warning, rows, own/stats.Median(theirs))
	amount := "more"
	if less {
		amount = "less"
	}
	f.title("%s gets far %s of the load than %s", s.Name, amount, itsPeers(len(theirs)))
	f.say(words, human.Plural(math.Round(own), "request"), human.Count(stats.Median(theirs)))
	f.advise(tips("Check the load balancer: its weights, its health checks, and sticky or long-lived connections.")...)
	return f
}

// ranAsLong reports whether two systems' logs cover about the same time, so that their counts can be compared.
func ranAsLong(a, b *dataset.System) bool {
	span := func(s *dataset.System) float64 {
		first, _ := s.Time(s.Rows.At(0))
		end, _ := s.Time(last(s.Rows))
		return end - first
	}
	return a.Rows.Len() > 0 && b.Rows.Len() > 0 && max(span(a), span(b)) <= equalLoadRatio*min(span(a), span(b))
}

func (s *source) oddFullness(peers []*dataset.System) *report {
	measure := windowMedian(record.KVUsage)
	own, ok := measure(s.System)
	theirs := peerFigures(peers, measure)
	if !ok || own < oddFullness || !mostHold(theirs, func(usage float64) bool { return usage <= own/oddFullnessRatio }) {
		return nil
	}
	f := s.reportOdd(doc.Warning, s.Intervals, own/stats.Median(theirs))
	f.title("%s has a far fuller KV cache than %s", s.Name, itsPeers(len(theirs)))
	f.say("It is usually %s full, against %s for a peer.", human.WholePercent(own), human.WholePercent(stats.Median(theirs)))
	f.advise(tips("Compare the size of its KV cache at start-up with a peer's. If they are equal, it gets the longer prompts.")...)
	return f
}

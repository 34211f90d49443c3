package findings

import (
	"fmt"
	"math"
	"math/cmplx"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// A speed is part of a dip if the usual one is dipRatio times as high. Dips pull the median down, so the usual is usualQuantile.
	dipRatio, usualQuantile = 1.35, 0.6
	// A cycle has fewestDips dips and fewestSlow slow speeds.
	fewestDips, fewestSlow = 3, 6
	// The slow part of a cycle holds coveredShare of the slow speeds, and at least slowShareInside of its speeds are slow.
	coveredShare, slowShareInside = 0.9, 0.6
)

func init() {
	register(rule{
		id: doc.IDPeriodic, section: speedRules, check: periodicDips, label: "Slowdowns", mark: "dips begin",
		advice: tips("Look for something on the machine that runs at that interval, such as a scheduled job, a backup or another client. " +
			"Heat can do it too, if the chip throttles, cools and speeds up again."),
		manual: manual{
			sentence: "Speed dips at regular intervals.",
			example:  "Decode falls 2.0× about every 10 min.",
			thresholds: []string{
				fmt.Sprintf("%v dips, with %v speeds in all, are %v times slower. One part of the period holds %v of them, and %v of that part is slow.",
					fewestDips, fewestSlow, dipRatio, human.WholePercent(coveredShare), human.WholePercent(slowShareInside)),
			},
			values:     []doc.ValueName{doc.ValuePeriodS, doc.ValueCount, doc.ValueLostS},
			blindSpots: "The log needs a clock.",
		},
	})
}

// A cycle is a dip in speed that recurs.
type cycle struct {
	phase            phase
	periodS, lengthS float64
	dips             int
	ratio, lostS     float64
	first, end       record.Row // the first and last slow records
}

func (c cycle) isLike(other cycle) bool {
	const tolerance = 0.1
	return c.first.Setup() == other.first.Setup() && math.Abs(c.periodS/other.periodS-1) < tolerance
}

func (s *source) cycleOf(h *history) (cycle, bool) {
	if !h.modelled {
		return cycle{}, false
	}
	c, ok := s.findCycle(h.level, h.steps)
	c.phase = h.phase
	return c, ok
}

func (s *source) cycleWithin(t trace.Trace, drops []*drop) (cycle, bool) {
	if len(drops) < fewestDips {
		return cycle{}, false
	}
	steps := t.AppendDecodeSteps(nil)
	c, ok := s.findCycle(steps, steps)
	c.phase = decodePhase
	return c, ok
}

// findCycle takes the steps with their conditions levelled, and as they were printed.
func (s *source) findCycle(level, printed []trace.Step) (cycle, bool) {
	const looked = 2000 // steps that the period is taken from
	if !level[0].At.Has(record.TimeS) {
		return cycle{}, false
	}
	speeds, times := make([]float64, len(level)), make([]float64, len(level))
	for i, step := range level {
		speeds[i] = step.TPS()
		times[i] = s.time(step.At) - printed[i].Seconds/2
	}
	usual := stats.Quantile(speeds, usualQuantile)
	var c cycle
	var slowSpeeds []float64
	slow := make([]bool, len(level))
	for i, tps := range speeds {
		if tps*dipRatio > usual {
			continue
		}
		if len(slowSpeeds) == 0 {
			c.first = level[i].At
		}
		slow[i] = true
		slowSpeeds = append(slowSpeeds, tps)
		c.end = level[i].At
		c.lostS += printed[i].Seconds * (1 - tps/usual)
	}
	if len(slowSpeeds) < fewestSlow {
		return cycle{}, false
	}
	n := min(len(level), looked)
	period, centre := strongestPeriod(times[:n], slow[:n])
	if period == 0 {
		return cycle{}, false
	}
	c.periodS, c.ratio = period, usual/stats.Median(slowSpeeds)
	var ok bool
	c.lengthS, c.dips, ok = foldDips(times[:n], slow[:n], period, centre)
	return c, ok
}

// strongestPeriod returns the period at which the slow times line up best, and a time in the middle of a dip.
// It returns 0 unless they line up well.
func strongestPeriod(times []float64, slow []bool) (period, centre float64) {
	const leastAlignment, cycleStep, pointsPerCycle, mostCycles = 0.7, 0.05, 4, 200
	var slowTimes []float64
	for i, t := range times {
		if slow[i] {
			slowTimes = append(slowTimes, t)
		}
	}
	span, best := times[len(times)-1]-times[0], leastAlignment*float64(len(slowTimes))
	if span <= 0 {
		return 0, 0
	}
	for cycles := fewestDips - 0.75; cycles <= float64(min(len(times)/pointsPerCycle, mostCycles)); cycles += cycleStep {
		var sum complex128
		for _, t := range slowTimes {
			sum += cmplx.Rect(1, 2*math.Pi*t*cycles/span)
		}
		if cmplx.Abs(sum) > best {
			best, period = cmplx.Abs(sum), span/cycles
			centre = cmplx.Phase(sum) / (2 * math.Pi) * period
		}
	}
	return period, centre
}

// foldDips lays the cycles over each other. It returns the length of their slow part, how many had a dip,
// and whether that part holds the slow speeds and little else.
func foldDips(times []float64, slow []bool, period, centre float64) (lengthS float64, dips int, ok bool) {
	const shortestShare = 0.1
	distance := func(t float64) float64 { return math.Abs(math.Remainder(t-centre, period)) }
	var distances []float64
	for i, t := range times {
		if slow[i] {
			distances = append(distances, distance(t))
		}
	}
	reach := max(stats.Quantile(distances, coveredShare), shortestShare*period/2)
	var inside, slowInside float64
	dipped := map[float64]bool{}
	for i, t := range times {
		if distance(t) > reach {
			continue
		}
		inside++
		if slow[i] {
			slowInside++
			dipped[math.Round((t-centre)/period)] = true
		}
	}
	ok = len(dipped) >= fewestDips && slowInside >= slowShareInside*inside
	return 2 * reach / coveredShare, len(dipped), ok
}

func periodicDips(s *source) []doc.Finding {
	var all []doc.Finding
	for i, c := range s.slowdowns.cycles {
		if i > 0 && c.phase == prefillPhase && c.isLike(s.slowdowns.cycles[i-1]) {
			all[len(all)-1].Detail += " Prefill dips with it."
			continue
		}
		f := s.report(doc.IDPeriodic, doc.Warning, c.first)
		f.endAt(c.end)
		f.cost(c.lostS)
		f.Values[doc.ValuePeriodS] = c.periodS
		f.Values[doc.ValueCount] = float64(c.dips)
		f.title("%s falls %s about every %s", c.phase.title, fallSize(c.ratio), human.RoughSeconds(c.periodS))
		f.say("It dipped %s for about %s, first%s, which cost about %s in all.", times(c.dips), human.RoughSeconds(c.lengthS), s.at(c.first), human.RoughSeconds(c.lostS))
		all = append(all, f.Finding)
	}
	return all
}

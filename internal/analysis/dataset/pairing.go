package dataset

import (
	"math"
	"slices"

	"tokscope/internal/model/clock"
)

const (
	// minMeterOverlap is the share of the shorter log that a sensor and the work it measured have in common.
	minMeterOverlap = 0.25
	zoneStep        = hour / 2
	maxZones        = 28 // steps each way
	// Two clocks are taken to be in different zones where power then follows work with at least minZoneFit, and
	// by minZoneGain better than in one zone; or where they otherwise never meet, and then nearly coincide.
	minZoneFit      = 0.5
	minZoneGain     = 0.2
	minZoneCoverage = 0.8
	// maxOverlapLoss keeps a zone from fitting only because it moves some readings outside the log, where nothing is known.
	maxOverlapLoss = 0.05
)

// A pairing looks for the work that one sensor measured.
type pairing struct {
	sensor *System
	power  Power
	read   Period // on the sensor's own clock
}

// A candidateWork is some engines that the sensor may have measured.
type candidateWork struct {
	systems []*System
	busy    integral // of the share of time in which they worked
	worked  Period
	shift   float64 // puts the sensor's clock on theirs, if dated
	dated   bool    // both print a wall clock
}

func newPairing(sensor *System, power Power) pairing {
	p := pairing{sensor: sensor, power: power}
	if times := sensor.dataset.Times(sensor.Samples); sensor.HasClock() {
		p.read.From, p.read.To = times.RangeOfTimes()
	} else if len(power) > 0 {
		p.read = Period{0, slices.Max(power[0].times)}
	}
	return p
}

func (p pairing) candidate(systems []*System) (candidateWork, bool) {
	c := candidateWork{systems: systems}
	periods := BusyPeriods(workOf(systems), 0)
	if len(periods) == 0 {
		return c, false
	}
	for _, busy := range periods {
		c.busy.extend(busy.From, 0)
		c.busy.extend(busy.To, 1)
	}
	c.worked = Period{periods[0].From, periods[len(periods)-1].To}
	own := systems[0].clock()
	c.shift, c.dated = p.sensor.clock().shiftTo(own)
	c.shift += own.offset
	return c, true
}

func (p pairing) meter(c candidateWork, shift float64, basis Basis) *Meter {
	return &Meter{Sensor: p.sensor, Of: c.systems, Shift: shift, Basis: basis, power: p.power}
}

// pair returns a Meter for each candidate that the sensor measured, or else why there is none.
func (p pairing) pair(lists [][]*System, singledOut bool) ([]*Meter, Unpaired) {
	unpaired := Unpaired{Sensor: p.sensor, Apart: math.Inf(1)}
	var candidates, dated []candidateWork
	for _, systems := range lists {
		if c, ok := p.candidate(systems); ok {
			candidates = append(candidates, c)
		}
	}
	dated = slices.DeleteFunc(slices.Clone(candidates), func(c candidateWork) bool { return !c.dated })
	zone := p.zone(dated)
	var meters []*Meter
	for _, c := range dated {
		read := p.read.shifted(c.shift + zone)
		unpaired.Apart = min(unpaired.Apart, max(-read.Overlap(c.worked), 0))
		if read.overlapShare(c.worked) >= minMeterOverlap {
			m := p.meter(c, c.shift+zone, ByClocks)
			m.Zone = zone
			meters = append(meters, m)
		}
	}
	// Logs of different dates are of different runs, and no fit should hide that.
	datesDiffer := len(dated) > 0 && min(p.sensor.clock().first.Form, dated[0].systems[0].clock().first.Form) > clock.TimeOfDay
	switch {
	case len(meters) > 0 || datesDiffer:
	case !p.sensor.HasClock() && len(p.power) == 0:
		unpaired.Why = NoPeriod
	case len(lists) > 0 && len(candidates) == 0:
		unpaired.Why = NoWorkTime
	case !singledOut || len(candidates) == 0:
		unpaired.Why = Ambiguous
	default:
		meters = []*Meter{p.meter(candidates[0], p.bestFit(candidates[0]), ByFit)}
	}
	return meters, unpaired
}

// withOffset gives the first pair the user's offset. Where there is none, it pairs the sensor with the first deployment.
func (p pairing) withOffset(meters []*Meter, deployments [][]*System, offset float64) []*Meter {
	if len(meters) == 0 {
		c, ok := p.candidate(deployments[0])
		if !ok {
			return nil
		}
		meters = []*Meter{p.meter(c, c.shift, ByUser)}
	}
	change := offset - meters[0].Shift
	for _, m := range meters {
		m.Shift += change
		m.Basis = ByUser
	}
	return meters
}

// zone returns the whole number of half hours by which the sensor's clock differs from the engines'. Logs seldom name their zone.
func (p pairing) zone(candidates []candidateWork) float64 {
	bothZoned := func(c candidateWork) bool {
		return p.sensor.clock().first.Zoned && c.systems[0].clock().first.Zoned
	}
	if len(candidates) == 0 || slices.ContainsFunc(candidates, bothZoned) {
		return 0
	}
	sameZoneFit, sameZoneShare := p.bestCorrelation(candidates, 0)
	var zones []float64
	for steps := 1.0; steps <= maxZones; steps++ {
		zones = append(zones, steps*zoneStep, -steps*zoneStep)
	}
	best, bestFit := 0.0, max(minZoneFit, sameZoneFit+minZoneGain)
	coinciding := slices.DeleteFunc(slices.Clone(zones), func(zone float64) bool { return !p.coincides(candidates, zone) })
	if sameZoneShare == 0 && len(coinciding) > 0 {
		zones, best = coinciding, coinciding[0]
	}
	for _, zone := range zones {
		if fit, share := p.bestCorrelation(candidates, zone); fit > bestFit && share >= sameZoneShare-maxOverlapLoss {
			best, bestFit = zone, fit
		}
	}
	return best
}

// coincides reports whether, in a zone, the sensor began and ended about when some candidate's work did.
func (p pairing) coincides(candidates []candidateWork, zone float64) bool {
	return slices.ContainsFunc(candidates, func(c candidateWork) bool {
		return p.read.shifted(c.shift+zone).Overlap(c.worked) >= minZoneCoverage*max(p.read.Length(), c.worked.Length())
	})
}

// bestCorrelation returns how well power follows the work of any candidate that the sensor overlaps in a zone, and the largest overlap.
func (p pairing) bestCorrelation(candidates []candidateWork, zone float64) (fit, overlap float64) {
	for _, c := range candidates {
		if share := p.read.shifted(c.shift + zone).overlapShare(c.worked); share >= minMeterOverlap {
			fit, overlap = max(fit, p.correlation(c, c.shift+zone)), max(overlap, share)
		}
	}
	return fit, overlap
}

// correlation is Pearson's, of mean power and busy share over equal stretches of the work and some idle time around it.
func (p pairing) correlation(c candidateWork, shift float64) float64 {
	const stretches, margin = 200, 0.25
	read := p.read.shifted(shift)
	from := max(read.From, c.worked.From-margin*c.worked.Length())
	step := (min(read.To, c.worked.To+margin*c.worked.Length()) - from) / stretches
	var n, x, y, xx, xy, yy float64
	for i := range stretches {
		stretch := Period{from + float64(i)*step, from + float64(i+1)*step}
		joules, seconds := p.power.Energy(stretch.shifted(-shift))
		if seconds <= 0 {
			continue
		}
		busy, _ := c.busy.over(stretch)
		share, watts := busy/step, joules/seconds
		n++
		x += share
		y += watts
		xx += share * share
		xy += share * watts
		yy += watts * watts
	}
	const roundingError = 1e-9
	varianceX, varianceY := n*xx-x*x, n*yy-y*y
	if !(varianceX > roundingError*n*xx && varianceY > roundingError*n*yy) {
		return 0
	}
	return (n*xy - x*y) / math.Sqrt(varianceX*varianceY)
}

// bestFit searches for the shift that puts the most energy inside the busy periods, where one log lies about within the other.
func (p pairing) bestFit(c candidateWork) float64 {
	const tries, passes, maxPeriods = 200, 3, 300
	starts, ends := c.worked.From-p.read.From, c.worked.To-p.read.To
	margin := min(p.read.Length(), c.worked.Length()) / 4
	low, high := min(starts, ends)-margin, max(starts, ends)+margin
	edges := c.busy.times
	var best, most float64
	for range passes {
		step := (high - low) / tries
		for i := range tries + 1 {
			shift, joules := low+float64(i)*step, 0.0
			for k := 0; k < len(edges); k += 2 * (1 + len(edges)/2/maxPeriods) {
				j, _ := p.power.Energy(Period{edges[k], edges[k+1]}.shifted(-shift))
				joules += j
			}
			if joules > most*(1+1e-9) {
				best, most = shift, joules
			}
		}
		low, high = best-step, best+step
	}
	return math.Round(best*10) / 10
}

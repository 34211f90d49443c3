package dataset

import (
	"math"
	"slices"
)

const (
	zoneStep = hour / 2
	maxZones = 28 // steps each way
	// Two clocks are taken to be in different zones where power then follows work with at least minZoneFit, and
	// by minZoneGain better than in one zone; or where they otherwise never meet, and then nearly coincide.
	minZoneFit      = 0.5
	minZoneGain     = 0.2
	minZoneCoverage = 0.8
	// maxOverlapLoss keeps a zone from fitting only because it moves some readings outside the log, where nothing is known.
	maxOverlapLoss = 0.05
)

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

package timeline

import (
	"fmt"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// Work that was done in a few short periods, far apart, would leave one axis all but empty. Each period then gets a chart.
const (
	shortestPause = 3600 // seconds
	// The periods must fill less than this share of the one axis, and a pause must be more than it.
	sparseShare = 0.05
	mostPeriods = 4
	// fewestInPeriod are the records that are worth a chart of their own.
	fewestInPeriod = 10
)

// timesOfSystem returns when the system's drawn records were printed, or its requests began.
func (b *builder) timesOfSystem(s *system) dataset.Vector {
	times := slices.Concat(b.times(s.lines), b.times(s.windows), b.times(s.samples))
	times = slices.Grow(times, len(s.requests))
	for i := range s.requests {
		times = append(times, s.requests[i].start)
	}
	return times
}

// within returns a copy of s with only the records of a period, and the records that it leaves out.
func (b *builder) within(s *system, p dataset.Period) (part *system, left []record.Row) {
	isOutside := func(t float64) bool { return t < p.From || t > p.To }
	part = new(*s)
	part.requests = nil
	for _, r := range s.requests {
		if isOutside(r.start) {
			left = append(left, r.row)
		} else {
			part.requests = append(part.requests, r)
		}
	}
	for _, rows := range []*record.Rows{&part.lines, &part.windows, &part.samples} {
		var kept []int32
		for i, t := range b.times(*rows) {
			if isOutside(t) {
				left = append(left, rows.At(i))
			} else {
				kept = append(kept, int32(i))
			}
		}
		*rows = rows.Pick(kept)
	}
	return part, left
}

// dropStrays takes out the records whose times lie far from the rest of their log's. It returns
// them, and the times that are left.
func (b *builder) dropStrays() (strays []record.Row, times dataset.Vector) {
	for i, s := range b.systems {
		own := b.timesOfSystem(s)
		first, last := own.RangeOfTimes()
		if least, most := own.Range(); least < first || most > last {
			var left []record.Row
			b.systems[i], left = b.within(s, dataset.Period{From: first, To: last})
			strays = append(strays, left...)
			own = b.timesOfSystem(b.systems[i])
		}
		times = append(times, own...)
	}
	return strays, times
}

// strayNote says which records dropStrays took out.
func strayNote(strays []record.Row) string {
	first := strays[0]
	return fmt.Sprintf("%s dated far from the rest, such as line %d of %s", human.Plural(len(strays), "record"), first.Line(), first.Source())
}

// byPeriod returns a builder for each period of work, or only b where one axis will do.
func (b *builder) byPeriod(times dataset.Vector) []*builder {
	periods := distantPeriods(times)
	if periods == nil {
		return []*builder{b}
	}
	var parts []*builder
	for _, p := range periods {
		part := &builder{data: b.data, scale: b.scale}
		for _, s := range b.systems {
			if in, _ := b.within(s, p); in.size() > 0 {
				part.systems = append(part.systems, in)
			}
		}
		if !part.findRange() {
			return []*builder{b}
		}
		parts = append(parts, part)
	}
	return parts
}

// A cluster is some times that lie together.
type cluster struct {
	dataset.Period
	count int
}

// distantPeriods returns the periods that hold the times, or nil unless they are few, short and far apart.
func distantPeriods(times dataset.Vector) []dataset.Period {
	first, last := times.Range()
	if last-first <= shortestPause || last-first >= longestAxis {
		return nil
	}
	pause := max(shortestPause, sparseShare*(last-first))
	var clusters []cluster
	for _, c := range binned(times, first, last) {
		if n := len(clusters); n > 0 && c.From-clusters[n-1].To <= pause {
			clusters[n-1].To = c.To
			clusters[n-1].count += c.count
		} else {
			clusters = append(clusters, c)
		}
	}
	var periods []dataset.Period
	filled := 0.0
	for _, c := range clusters {
		if c.count < fewestInPeriod {
			return nil
		}
		periods = append(periods, c.Period)
		filled += c.Length()
	}
	if len(periods) > mostPeriods || filled >= sparseShare*(last-first) {
		return nil
	}
	return periods
}

// binned returns a cluster for each bin that holds some of the times, in order. That spares sorting them.
func binned(times dataset.Vector, first, last float64) []cluster {
	clusters := make([]cluster, bins+1)
	for _, t := range times {
		if math.IsNaN(t) {
			continue
		}
		c := &clusters[int((t-first)/(last-first)*bins)]
		if c.count == 0 || t < c.From {
			c.From = t
		}
		if c.count == 0 || t > c.To {
			c.To = t
		}
		c.count++
	}
	return slices.DeleteFunc(clusters, func(c cluster) bool { return c.count == 0 })
}

package overview

import (
	"math"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const secondsInDay = 86400

// epoch is the wall clock at which a record's time_s was 0. Unless dated, only its time of day means anything.
func epoch(r record.Row) (at float64, dated, ok bool) {
	elapsed := r.Or(record.TimeS, 0)
	if wall, ok := r.Num(record.Time); ok {
		return wall - elapsed, true, r.Has(record.TimeS)
	}
	if r.Table().LineText == nil || !r.Has(record.TimeS) {
		return 0, false, false
	}
	// A record has no wall clock where its line has no year, but the line's time of day is enough here.
	const prefixBytes = 100
	line := []byte(r.Table().LineText(r.Line()))
	for i := range min(len(line), prefixBytes) {
		if i > 0 && line[i-1] != ' ' && line[i-1] != '[' {
			continue
		}
		if stamp, n := clock.Parse(line[i:]); n > 0 {
			return stamp.Seconds - elapsed, false, true
		}
	}
	return 0, false, false
}

// An period of time on one log's clock.
type period struct{ from, to float64 }

func (i period) length() float64 { return i.to - i.from }

func spanOf(rows record.Rows) period {
	return period{rows.At(0).Or(record.TimeS, 0), rows.At(rows.Len()-1).Or(record.TimeS, 0)}
}

func (j joined) propose(samples record.Rows) (offset float64, basis string) {
	if samples.At(0).Table() == j.jobs[0].at.Table() {
		return 0, "since they are one log"
	}
	read := spanOf(samples)
	worked := period{j.busy[0].from, j.busy[len(j.busy)-1].to}
	if offset, basis, ok := byClocks(samples.At(0), j.jobs[0].at, read, worked); ok {
		return math.Round(offset*1000) / 1000, basis
	}
	starts, ends := worked.from-read.from, worked.to-read.to
	if offset, ok := j.bestFit(min(starts, ends), max(starts, ends), min(read.length(), worked.length())); ok {
		return offset, "a guess that puts the most power where the engine was busy"
	}
	return 0, "as if both logs began together"
}

// byClocks matches the two wall clocks. Logs seldom name their zone, so the clocks may differ by some half hours.
func byClocks(sample, work record.Row, read, worked period) (offset float64, basis string, ok bool) {
	const zoneStep, furthestZone = 1800, 14 * 3600
	sensor, sensorDated, sensorOK := epoch(sample)
	engine, engineDated, engineOK := epoch(work)
	if !sensorOK || !engineOK {
		return 0, "", false
	}
	shared := func(offset float64) float64 {
		return (min(read.to+offset, worked.to) - max(read.from+offset, worked.from)) / min(read.length(), worked.length())
	}
	centred := (worked.from + worked.to - read.from - read.to) / 2
	dated := sensorDated && engineDated
	offset = sensor - engine
	if !dated {
		offset = centred + math.Remainder(offset-centred, secondsInDay)
	}
	zone := math.Round((offset-centred)/zoneStep) * zoneStep
	if shared(offset) < 0.6 && math.Abs(zone) <= furthestZone && shared(offset-zone) > max(shared(offset)+0.2, 0.5) {
		return offset - zone, "by the two clocks, taken to be " + human.Seconds(math.Abs(zone)) + " apart", true
	}
	// Logs of different dates are of different runs, and no fit should hide that.
	return offset, "by the two clocks", dated || shared(offset) > 0
}

// bestFit searches for the offset that puts the most energy inside the busy periods. From lo to hi one
// log lies wholly within the other; the search goes a little beyond.
func (j joined) bestFit(lo, hi, shorter float64) (float64, bool) {
	const tries, maxPeriods = 200, 300
	sample := j
	sample.busy = nil
	for i := 0; i < len(j.busy); i += 1 + len(j.busy)/maxPeriods {
		sample.busy = append(sample.busy, j.busy[i])
	}
	lo, hi = lo-shorter/4, hi+shorter/4
	var best, most float64
	for range 3 {
		step := (hi - lo) / tries
		for i := range tries + 1 {
			sample.offset = lo + float64(i)*step
			if e := sample.energy(); e.joules > most*(1+1e-9) {
				best, most = sample.offset, e.joules
			}
		}
		lo, hi = best-step, best+step
	}
	return math.Round(best*10) / 10, most > 0
}

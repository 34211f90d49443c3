package dataset

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
)

// minMeterOverlap is the share of the shorter log that a sensor and the work it measured have in common.
const minMeterOverlap = 0.25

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
	if sensor.HasClock() {
		p.read.From, p.read.To = sensor.dataset.Times(sensor.Samples).RangeOfTimes()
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
	var candidates []candidateWork
	for _, systems := range lists {
		if c, ok := p.candidate(systems); ok {
			candidates = append(candidates, c)
		}
	}
	dated := slices.DeleteFunc(slices.Clone(candidates), func(c candidateWork) bool { return !c.dated })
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

func (d *Dataset) pairMeters() {
	for _, s := range d.Systems() {
		switch {
		case s.Samples.Len() < 2 || len(d.Deployments()) == 0:
		case s.IsMeter():
			d.pairSensor(s)
		case len(workOf([]*System{s})) > 0:
			d.logs.meters = append(d.logs.meters, &Meter{Sensor: s, Of: []*System{s}, power: d.PowerOf(s.Samples)})
		}
	}
}

func (d *Dataset) pairSensor(sensor *System) {
	p := newPairing(sensor, d.PowerOf(sensor.Samples))
	meters, unpaired := p.pair(d.candidatesFor(sensor))
	isFirst := len(d.logs.meters)+len(d.logs.unpaired) == 0
	if offset := d.View.SensorOffset; offset != nil && isFirst && record.Num(*offset).Present() {
		meters = p.withOffset(meters, d.Deployments(), *offset)
	}
	if d.Input(MeterInput) == NoMeter {
		meters, unpaired = nil, Unpaired{Sensor: sensor, Why: Declined}
	}
	if len(meters) == 0 {
		d.logs.unpaired = append(d.logs.unpaired, unpaired)
		return
	}
	d.logs.meters = append(d.logs.meters, meters...)
	for _, part := range sensor.streams {
		part.clock.offset += meters[0].Shift
	}
}

// candidatesFor returns the work that a sensor may have measured, and whether the user or a name singles it out.
// Where replicas in separate files each have a sensor, only a name can tell which is whose.
func (d *Dataset) candidatesFor(sensor *System) (candidates [][]*System, singledOut bool) {
	deployments := d.Deployments()
	if n, err := strconv.Atoi(d.Input(MeterInput)); err == nil && n >= 1 && n <= len(deployments) {
		return deployments[n-1 : n], true
	}
	sensors := 0
	for _, s := range d.Systems() {
		if s.IsMeter() {
			sensors++
		}
	}
	var named [][]*System
	for _, deployment := range deployments {
		units := [][]*System{deployment}
		if sensors > 1 && len(deployment) > 1 && deployment[0].Tables[0] != deployment[1].Tables[0] {
			units = slices.Collect(slices.Chunk(deployment, 1))
		} else {
			candidates = append(candidates, deployment)
		}
		for _, unit := range units {
			if sensors > 1 && isNamedAfter(sensor.Name, unit[0].Tables[0].Source) {
				named = append(named, unit)
			}
		}
	}
	if len(named) == 1 {
		return named, true
	}
	return candidates, len(deployments) == 1
}

// isNamedAfter reports whether a sensor's file is named after an engine's, as before-gpu.csv is after before.log, or is in its folder.
func isNamedAfter(sensor, engine string) bool {
	stem, _, _ := strings.Cut(path.Base(engine), ".")
	rest, ok := strings.CutPrefix(path.Base(sensor), stem)
	hasStem := ok && rest != "" && strings.ContainsAny(rest[:1], ".-_")
	return path.Dir(sensor) == path.Dir(engine) && (hasStem || path.Dir(sensor) != ".")
}

package dataset

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// The user's inputs about sensors.
const (
	// MeterInput says which deployment the sensors measured: its place among them, from 1, or NoMeter.
	MeterInput view.Input = "meter-of"
	// PeriodInput is the seconds between the samples of a sensor that prints no clock.
	PeriodInput view.Input = "period"
)

// NoMeter is the value of MeterInput that pairs no sensor with any log.
const NoMeter = "none"

// A Meter is a sensor's log, paired with the engines whose work it measured.
type Meter struct {
	Sensor *System
	Of     []*System // a deployment, or one of its replicas
	// Shift is added to the sensor's time_s to put it on the engines' clock.
	Shift float64
	Basis Basis
	Zone  float64 // the seconds by which the two clocks were taken to differ

	power Power // on the sensor's own clock
}

// A Basis says how a sensor's clock was matched with an engine's.
type Basis uint8

// The bases.
const (
	SameLog  Basis = iota // one log holds both
	ByClocks              // by their wall clocks
	ByFit                 // a guess, which puts the most energy where the engine was busy
	ByUser
)

// An Unpaired is a sensor's log that measures none of the loaded work.
type Unpaired struct {
	Sensor *System
	Why    Mismatch
	Apart  float64 // for OtherTime, the seconds between it and the nearest work
}

// A Mismatch is why a sensor was not paired.
type Mismatch uint8

// The mismatches.
const (
	OtherTime  Mismatch = iota
	NoPeriod            // it has no clock, and the user has given no period
	NoWorkTime          // the engine's log does not say when it worked
	Ambiguous           // no clock or name tells which of several logs it measured
	Declined            // the user said so
)

// Meters returns the pairs of a sensor and the work that it measured.
func (d *Dataset) Meters() []*Meter { return d.logs.meters }

// UnpairedSensors returns the sensors' logs that are loaded beside some work, and measure none of it.
func (d *Dataset) UnpairedSensors() []Unpaired { return d.logs.unpaired }

// Meters returns the sensors that measured the system, alone or with its replicas.
func (s *System) Meters() []*Meter {
	return slices.DeleteFunc(slices.Clone(s.dataset.Meters()), func(m *Meter) bool { return !slices.Contains(m.Of, s) })
}

// ParsePeriod reads a value of PeriodInput. It returns 0 for one that is no period.
func ParsePeriod(text string) float64 {
	seconds, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(text, "s")), 64)
	if err != nil || !(seconds > 0 && seconds <= day) {
		return 0
	}
	return seconds
}

// SampleTimes is Times for one device's samples. Where they have no clock, they are the user's period apart.
func (d *Dataset) SampleTimes(samples record.Rows) Vector {
	period := ParsePeriod(d.Input(PeriodInput))
	if period == 0 || samples.Any(record.TimeS) {
		return d.Times(samples)
	}
	times := make(Vector, samples.Len())
	for i := range times {
		times[i] = float64(i)*period + d.offset(samples.At(i))
	}
	return times
}

func workOf(systems []*System) []Work {
	var work []Work
	for _, s := range systems {
		if s.HasClock() || s.Requests().Runs.Len() == 0 {
			work = append(work, s.Work()...)
		}
	}
	return slices.DeleteFunc(work, func(w Work) bool { return w.Length() <= 0 || w.At.Status() != record.OK })
}

// A Use is what was spent and made while an engine was busy and its sensor was read.
type Use struct {
	Model                   string // where the engines ran several, one at a time
	Work                    []Work
	Joules, Seconds, Output float64
}

// maxSharedTime is the share of the busy time in which two models may run at once, and still be metered apart.
const maxSharedTime = 0.05

// Uses returns the energy of the measured work, for each model. It leaves out work that made no tokens while the sensor was read.
func (m *Meter) Uses() []Use {
	all := m.use(workOf(m.Of))
	uses := []Use{all}
	modelOf := func(w Work) string { return w.At.Text(record.Model) }
	if byModel := groupBy(all.Work, modelOf); len(byModel) > 1 {
		var apart []Use
		var seconds float64
		for _, work := range byModel {
			u := m.use(work)
			u.Model = modelOf(work[0])
			seconds += u.Seconds
			apart = append(apart, u)
		}
		if seconds <= (1+maxSharedTime)*all.Seconds {
			uses = apart
		}
	}
	return slices.DeleteFunc(uses, func(u Use) bool { return !(u.Output >= 1 && u.Joules > 0 && u.Joules < math.MaxFloat64) })
}

// use counts work that the readings cover only in part in proportion.
func (m *Meter) use(work []Work) Use {
	u := Use{Work: work}
	for _, busy := range BusyPeriods(work, 0) {
		joules, seconds := m.power.Energy(busy.shifted(-m.Shift))
		u.Joules += joules
		u.Seconds += seconds
	}
	for _, w := range work {
		_, seconds := m.power.Energy(w.shifted(-m.Shift))
		u.Output += w.Output * seconds / w.Length()
	}
	return u
}

// Samples returns the sensor's samples in a period of the engines' clock.
func (m *Meter) Samples(p Period) record.Rows {
	d := m.Sensor.dataset
	p = p.shifted(m.Sensor.clock().offset - m.Shift)
	return m.Sensor.Samples.Where(func(r record.Row) bool {
		t, ok := d.Time(r)
		return ok && t >= p.From && t <= p.To
	})
}

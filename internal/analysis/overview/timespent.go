package overview

import (
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A stage is a part of a request's time. It looks the same in every chart.
type stage struct {
	name   string
	colour int
	pale   bool
}

// stages are in the order that a request goes through them.
var stages = [...]stage{{"queued", 3, true}, {"load", 1, false}, {"prefill", 0, true}, {"decode", 0, false}, {"the rest", 7, true}}

const theRest = len(stages) - 1

// A stageTimes holds the times of some requests: of each stage, and in place of the rest, of the whole.
type stageTimes [len(stages)]dataset.Vector

func newStageTimes(requests record.Rows) (c stageTimes) {
	for k, f := range [...]record.Field{record.QueueS, record.LoadS, record.PrefillS, record.DecodeS, record.TotalS} {
		c[k] = dataset.VectorOf(requests, f)
	}
	return c
}

// times returns what request i spent in each stage.
func (c *stageTimes) times(i int) (times [len(stages)]float64) {
	known := 0.0
	for k := range theRest {
		if seconds := c[k].Or(i, 0); seconds > 0 {
			times[k], known = seconds, known+seconds
		}
	}
	if rest := c[theRest].Or(i, 0) - known; rest > known/200 { // less is rounding
		times[theRest] = rest
	}
	return times
}

func stageSeries(shape doc.Shape) []doc.Series {
	series := make([]doc.Series, len(stages))
	for i, st := range stages {
		series[i] = doc.Series{Name: st.name, Shape: shape, Colour: st.colour, Pale: st.pale}
	}
	return series
}

const maxTimelineRows = 24

func (s traffic) timeSpent() []doc.Chart {
	staged := s.all.Any(record.PrefillS) || s.all.Any(record.DecodeS)
	timed := s.all.Where(func(r record.Row) bool { return r.Role() == record.Measured && dataset.Duration(r) > 0 })
	var c doc.Chart
	switch n := timed.Len(); {
	case n == 0 || !staged && (n == 1 || n > maxTimelineRows):
		return nil
	case n > maxTimelineRows:
		c = s.binnedTime(timed)
	default:
		c = s.timeline(timed)
	}
	c.Title = "Where the time went"
	if !staged {
		c.Series[theRest].Name, c.Series[theRest].Colour, c.Series[theRest].Pale = "whole request", 0, false
	}
	return ifEnough(c, 2)
}

// timeline gives each request a row: on the log's clock if the requests can be seen on it, else from zero.
func (s traffic) timeline(timed record.Rows) doc.Chart {
	c := doc.Chart{Sideways: true, Stacked: true, Y: doc.Axis{Title: "time taken", Unit: record.Seconds}, Series: stageSeries(doc.Bars)}
	onClock := s.fillsItsClock(timed)
	if onClock {
		c.Stacked, c.Y, c.Series = false, elapsedAxis, stageSeries(doc.Spans)
	}
	all, several := slices.Collect(s.all.Slice(0, min(s.all.Len(), 1000)).All()), len(dataset.BySource(timed)) > 1
	clock := newStageTimes(timed)
	for i := range timed.Len() {
		r := timed.At(i)
		name := s.noun + " " + idOf(r, max(slices.Index(all, r), i))
		if several {
			name = r.Source() + ", " + name
		}
		c.X.Categories = append(c.X.Categories, name)
		at, _ := s.data.Start(r)
		for k, seconds := range clock.times(i) {
			if seconds <= 0 {
				continue
			}
			p := doc.Point{X: float64(i), Y: seconds, At: doc.RefTo(r)}
			if onClock {
				p.Low, p.High = at, at+seconds
			}
			c.Series[k].Points = append(c.Series[k].Points, p)
			at += seconds
		}
	}
	return c
}

// fillsItsClock reports whether the requests share a clock, and are not mere slivers on it.
func (s traffic) fillsItsClock(rows record.Rows) bool {
	first, last, longest := math.Inf(1), math.Inf(-1), 0.0
	const longEnough = 10 // seconds, beside which a clock's whole seconds are fine enough
	for r := range rows.All() {
		start, ok := s.data.Start(r)
		if !ok || start < -1 {
			return false
		}
		first, last, longest = min(first, start), max(last, start+dataset.Duration(r)), max(longest, dataset.Duration(r))
	}
	return rows.Len() > 1 && s.data.Relation() != dataset.Alternatives && s.runsForward(rows) && longest*40 > last-first &&
		(longest >= longEnough || !inWholeSeconds(firstRows(rows)))
}

// binnedTime adds up the stages of the requests in each stretch of the log.
func (s traffic) binnedTime(timed record.Rows) doc.Chart {
	noun := s.noun
	const maxBins = 60
	axis := s.timeAxis(timed, noun+"s")
	if s.data.Relation() == dataset.Alternatives {
		axis = inOrder(noun + "s")
	}
	places := axis.x.all(timed)
	least, most := places.Range()
	width, each := (most-least)/maxBins, ""
	if axis.Elapsed {
		each = "the " + noun + "s that ended in " + human.Seconds(width)
	} else {
		width, least = math.Ceil((most-least+1)/maxBins), least-0.5
		each = human.Plural(width, noun)
	}
	c := doc.Chart{X: axis.Axis, Y: doc.Axis{Title: "time taken", Unit: record.Seconds}, Stacked: true, Series: stageSeries(doc.Bars)}
	if !(width > 0 && width < 1e300) {
		return c
	}
	if axis.Elapsed || width > 1 {
		c.Note = "Each bar adds up " + each + "."
	}
	var sums [maxBins][len(stages)]float64
	var firsts [maxBins]doc.Ref
	clock := newStageTimes(timed)
	for k, x := range places {
		if !places.Has(k) {
			continue
		}
		b := min(int((x-least)/width), maxBins-1)
		for i, seconds := range clock.times(k) {
			sums[b][i] += seconds
		}
		if firsts[b].Line == 0 {
			firsts[b] = doc.RefTo(timed.At(k))
		}
	}
	for i := range c.Series {
		c.Series[i].Width = width
		for b := range sums {
			if sums[b][i] > 0 {
				c.Series[i].Points = append(c.Series[i].Points, doc.Point{X: least + (float64(b)+0.5)*width, Y: sums[b][i], At: firsts[b]})
			}
		}
	}
	return c
}

package chart

import (
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

const (
	trackHeight = 72
	trackMargin = 54 // for the ticks of Y; the same in every track, so that they line up
	trackGap    = 14
	stripHeight = 18 // of a track whose Y has no unit
)

// A trackPlace says where in a timeline the track being drawn lies. The zero value is an ordinary chart.
type trackPlace struct {
	inTimeline, last bool
	flagged          bool // it carries the labels of the marks
}

// tracks draws a timeline: each track as a chart of its own, with the ticks of X only under the last.
func (p *picture) tracks(o Options) {
	whole := p.chart
	top := p.height
	flagged := slices.IndexFunc(whole.Tracks, func(t doc.Track) bool { return t.Y.Unit != record.Plain })
	for i, t := range whole.Tracks {
		p.track = trackPlace{inTimeline: true, flagged: i == flagged, last: i == len(whole.Tracks)-1}
		p.chart = doc.Chart{X: whole.X, Y: t.Y, Series: t.Series, Marks: whole.Marks}
		p.chart.Series = shown(p.chart, o.State.Hidden)
		p.layOut(o.State.Zoom)
		p.axes()
		p.plot()
	}
	p.chart, p.top = whole, top
}

// isStrip reports whether the track being drawn shows only when something happened, and not how much.
func (p *picture) isStrip() bool { return p.track.inTimeline && p.chart.Y.Unit == record.Plain }

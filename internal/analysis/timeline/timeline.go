// Package timeline puts all that happened in the loaded logs on one axis: requests, a server's
// windows, sensor readings, the lines of plain logs, errors and findings.
package timeline

import (
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// bins is how many stretches the axis is cut into, where there is too much to draw one by one.
	bins = 160
	// fewestRecords are needed for a timeline to show more than a table does.
	fewestRecords = 3
	mostSystems   = 8
	// sameClock is the seconds by which the origins of two logs on one clock may differ.
	sameClock = 2
	// longestAxis is in seconds. More is a clock that was misread.
	longestAxis = 1e10
)

// A system is the shown records of one system, by how they are drawn.
type system struct {
	name   string // empty where it is the only one of its sort
	colour int
	rows   record.Rows
	of     *dataset.System

	requestRows record.Rows
	requests    []request // those of requestRows that are drawn
	windows     record.Rows
	samples     record.Rows
	lines       record.Rows // of a plain log
}

// A builder holds what the tracks share.
type builder struct {
	data     *dataset.Dataset
	systems  []*system
	scale    scale
	from, to float64
}

// Section returns the timeline of the shown records, or nothing where they have no order in time.
func Section(data *dataset.Dataset, findings []doc.Finding) []doc.Section {
	b := &builder{data: data}
	left := b.collect()
	if !b.chooseScale() {
		return nil
	}
	var undrawn []string
	if left > 0 {
		undrawn = append(undrawn, human.Plural(left, "more log"))
	}
	if n := b.untimedLines(); n > 0 {
		undrawn = append(undrawn, human.Plural(n, "line")+" with no time")
	}
	periods := []*builder{b}
	if b.scale == byClock && data.View.Time == nil {
		strays, times := b.dropStrays()
		if len(strays) > 0 {
			undrawn = append(undrawn, strayNote(strays))
		}
		periods = b.byPeriod(times)
	}
	marks := b.marks(findings)
	var charts []doc.Chart
	for i, period := range periods {
		if c, ok := period.chart(marks); ok {
			if len(periods) > 1 {
				c.Title = fmt.Sprintf("Timeline, period %d of %d", i+1, len(periods))
			}
			charts = append(charts, c)
		}
	}
	if len(charts) == 0 {
		return nil
	}
	last := &charts[len(charts)-1]
	last.Note = scaleNotes[b.scale]
	if len(undrawn) > 0 {
		last.Note += " Not drawn: " + strings.Join(undrawn, "; ") + "."
	}
	return []doc.Section{{Charts: charts}}
}

var scaleNotes = [...]string{
	byClock:   "Drag over a stretch to see what changed in it.",
	endToEnd:  "The log has no clock, so the requests lie end to end. Drag over a stretch to see what changed in it.",
	restarted: "The log's clock starts again with each start of the server, so the requests lie end to end. Drag to zoom.",
	inOrder:   "The log has no clock. Drag to zoom.",
}

// chart draws the systems, and reports whether there was anything to draw.
func (b *builder) chart(marks []doc.Mark) (doc.Chart, bool) {
	if !b.findRange() {
		return doc.Chart{}, false
	}
	c := doc.Chart{Title: "Timeline", Size: doc.Full, X: b.axis(), Marks: b.onAxis(marks)}
	c.Tracks = slices.Concat(b.requestTracks(), b.windowTracks(), b.sensorTracks(), b.lineTracks(), b.errorTrack())
	c.Tracks = slices.DeleteFunc(c.Tracks, isEmpty)
	return c, len(c.Tracks) > 0
}

func isEmpty(t doc.Track) bool {
	return !slices.ContainsFunc(t.Series, func(s doc.Series) bool {
		return slices.ContainsFunc(s.Points, func(p doc.Point) bool { return p.Y != 0 || p.High != 0 })
	})
}

// collect sorts the shown records by system, and returns how many systems there was no room for.
func (b *builder) collect() (left int) {
	shares := b.data.BySystem(b.data.Shown())
	metered := slices.ContainsFunc(shares, func(s dataset.Share) bool { return s.System.IsMeter() })
	for _, share := range shares {
		s := &system{
			name: share.System.Name, rows: share.Rows, of: share.System,
			windows: share.Rows.OfKind(record.Interval),
			samples: share.Rows.OfKind(record.Sample),
		}
		isTraffic := slices.ContainsFunc(share.System.Groups(), func(g *dataset.Group) bool { return g.Kind == dataset.Traffic })
		if !dataset.IsInference(record.All(share.System.Tables...)) {
			s.lines = share.Rows.Having(record.TimeS)
		} else if isTraffic || metered {
			s.readRequests()
		}
		switch {
		case s.size() == 0:
		case len(b.systems) == mostSystems:
			left++
		default:
			s.colour = len(b.systems)
			b.systems = append(b.systems, s)
		}
	}
	b.dropNeedlessNames()
	b.colourMeters()
	return left
}

func (s *system) size() int {
	n := s.windows.Len() + s.samples.Len() + s.lines.Len()
	for i := range s.requests {
		n += max(1, len(s.requests[i].steps))
	}
	return n
}

// dropNeedlessNames leaves a system unnamed where no other shares its tracks.
func (b *builder) dropNeedlessNames() {
	sortOf := func(s *system) [2]bool { return [2]bool{s.of.IsMeter(), s.lines.Len() > 0} }
	count := map[[2]bool]int{}
	for _, s := range b.systems {
		count[sortOf(s)]++
	}
	for _, s := range b.systems {
		if count[sortOf(s)] == 1 && (s.lines.Len() == 0 || len(b.systems) == 1) {
			s.name, s.colour = "", 0
		}
	}
}

// colourMeters gives each sensor the colour of the engine that it measured.
func (b *builder) colourMeters() {
	colours := map[*dataset.System]*int{}
	for _, s := range b.systems {
		colours[s.of] = &s.colour
	}
	for _, m := range b.data.Meters() {
		if sensor, engine := colours[m.Sensor], colours[m.Of[0]]; sensor != nil && engine != nil {
			*sensor = *engine
		}
	}
}

// titled names a track after its system, where there are several.
func (s *system) titled(title string) string {
	if s.name == "" {
		return title
	}
	return title + ", " + s.name
}

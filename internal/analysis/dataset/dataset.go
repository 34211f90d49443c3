// Package dataset decides, once for each selection, what every view needs to know of the records:
//
//   - which logs are one System, and how their clocks relate;
//   - which records are like work, a Group, and which settings were varied in it, its Design;
//   - which runs count, and the one Estimate that they give;
//   - which starts of an engine have the same setup.
//
// What happened is judged on the whole log. A filter or a zoom only chooses what is shown.
// Results are worked out on first use and kept, so a Dataset is not safe for concurrent use.
package dataset

import (
	"slices"
	"sync"

	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// A Dataset is the loaded records, and the part of them that the user has selected.
type Dataset struct {
	// All is every record, with the roles that the user gave. The parts of a log come oldest first, and
	// what two of them hold is there once. Each source is in the order of its lines.
	All record.Rows
	// Matched is the records that pass the filter and the zoom.
	Matched record.Rows
	// View holds the user's inputs and marks.
	View view.View

	named    Named
	logs     *logs
	shown    func() record.Rows
	layout   func() layout
	extent   func() extent
	shownSet func() map[record.Row]bool
	measured map[measuredKey]*Group
}

// Named says which of the dataset's own choices a filter has made, by naming that field.
type Named struct{ Kind, Role, Status bool }

// New returns the dataset that shows all the records.
func New(all record.Rows, v view.View) *Dataset {
	d := &Dataset{View: v}
	d.All = d.relate(all)
	return d.Select(d.All, Named{})
}

// Of returns the dataset of rows for a user who has chosen nothing.
func Of(rows record.Rows) *Dataset { return New(rows, view.View{}) }

// Select returns the dataset that shows only some of d.All. The two share their systems.
func (d *Dataset) Select(matched record.Rows, named Named) *Dataset {
	s := &Dataset{All: d.All, Matched: matched, View: d.View, named: named, logs: d.logs, measured: map[measuredKey]*Group{}}
	s.shown = sync.OnceValue(s.findShown)
	s.shownSet = sync.OnceValue(s.findShownSet)
	s.extent = sync.OnceValue(s.findExtent)
	s.layout = sync.OnceValue(s.findLayout)
	return s
}

// Filtered reports whether some records are hidden.
func (d *Dataset) Filtered() bool { return d.Matched.Len() < d.All.Len() }

// Input returns the value that the user gave an input, or "".
func (d *Dataset) Input(input view.Input) string { return d.View.Inputs[input] }

// Systems returns the systems of the whole log, in the order of their sources.
func (d *Dataset) Systems() []*System { return d.logs.systems }

// Shown returns the matched records, with the progress points and events of each request among them.
func (d *Dataset) Shown() record.Rows { return d.shown() }

// Groups returns the shown records as groups of like work, which may span sources.
func (d *Dataset) Groups() []*Group { return d.layout().groups }

// Omissions says, in a sentence each, which shown records belong to no group, and why.
func (d *Dataset) Omissions() []string { return d.layout().omissions }

func (d *Dataset) findLayout() layout {
	if systems := d.Systems(); len(systems) == 1 && !d.Filtered() && slices.IsSorted(systems[0].streams[0].positions) {
		return systems[0].layout()
	}
	return classify(d.Shown(), d.Relation() == Parts)
}

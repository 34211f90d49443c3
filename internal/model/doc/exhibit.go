package doc

import (
	"slices"
	"strings"
)

// Exhibits are the charts and tables of a document, each of which can be saved alone.
type Exhibits struct {
	Charts []Chart
	Tables []Table
}

// Exhibits lists d's charts and tables in order.
func (d Document) Exhibits() Exhibits {
	var x Exhibits
	for _, s := range d.Sections {
		x.Charts = append(x.Charts, s.Charts...)
		x.Tables = append(x.Tables, s.Tables...)
	}
	return x
}

// Key tells c from the other charts of its document, and stays the same when the filter changes.
func (c Chart) Key() string {
	return strings.Join([]string{"chart", c.Title, c.Y.Title, c.X.Title}, "|")
}

// Key tells t from the other tables of its document.
func (t Table) Key() string {
	parts := []string{"table", t.Title}
	for _, c := range t.Columns {
		parts = append(parts, c.Title)
	}
	return strings.Join(parts, "|")
}

// AllSeries returns c's series, and those of its tracks.
func (c Chart) AllSeries() []Series {
	all := slices.Clip(c.Series)
	for _, t := range c.Tracks {
		all = append(all, t.Series...)
	}
	return all
}

// SeriesNames returns the name of each of AllSeries.
func (c Chart) SeriesNames() []string {
	var names []string
	for _, s := range c.AllSeries() {
		names = append(names, s.Name)
	}
	return names
}

// Package view is everything that the user has chosen, as one serialisable value. With the
// sources' text it is enough to rebuild any screen, so links and saved work hold just these.
// Its JSON names are a stored format: add to them, and change none.
package view

import (
	"maps"

	"tokscope/internal/model/human"
)

// A Tab is one of the page's screens.
type Tab string

// The tabs.
const (
	Overview Tab = ""
	Records  Tab = "records"
	Compare  Tab = "compare"
	Explore  Tab = "explore"
	Log      Tab = "log"
)

// A View is the user's choices. The zero View is the Overview of everything.
type View struct {
	Tab    Tab    `json:"tab,omitempty"`
	Filter string `json:"filter,omitempty"`
	// Time keeps the records whose time_s lies in it, and the lines between them.
	Time *Span `json:"time,omitempty"`
	// Warmup and Discard are filters; the records that they select get that role.
	Warmup  string `json:"warmup,omitempty"`
	Discard string `json:"discard,omitempty"`
	// SensorOffset is added to a sensor log's time_s to put it on the engine log's clock.
	// Nil means the proposed one.
	SensorOffset *float64 `json:"sensorOffset,omitempty"`
	// Inputs are the values of the controls in documents. Whatever is missing is proposed from the data.
	Inputs map[Input]string `json:"inputs,omitempty"`

	// Charts holds what the user has done to each chart, under its key.
	Charts map[string]ChartState `json:"charts,omitempty"`

	Records  Listing    `json:"records,omitzero"`
	Compare  Comparison `json:"compare,omitzero"`
	Question Question   `json:"explore,omitzero"`
	Log      Place      `json:"log,omitzero"`
}

// A Span is a stretch of elapsed seconds or of an axis, both ends included.
type Span struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
	// Origin is the time of day, in seconds, that the log printed when no time had elapsed. It only names the span.
	Origin float64 `json:"origin,omitzero"`
}

// Times names a span of elapsed seconds as the timeline's axis does: "14:48:53 to 14:58:59".
func (s Span) Times() string {
	if s.Origin == 0 {
		return human.Clock(s.From) + " to " + human.Clock(s.To)
	}
	return human.TimeOfDay(s.Origin+s.From) + " to " + human.TimeOfDay(s.Origin+s.To)
}

// A ChartState is a chart's zoom and the series that its legend has switched off.
type ChartState struct {
	Zoom   Span     `json:"zoom,omitzero"`
	Hidden []string `json:"hidden,omitempty"`
}

// SetChart changes the state of one chart. Copies of v keep their own.
func (v *View) SetChart(key string, state ChartState) {
	charts := map[string]ChartState{}
	maps.Copy(charts, v.Charts)
	charts[key] = state
	if state.Zoom == (Span{}) && len(state.Hidden) == 0 {
		delete(charts, key)
	}
	v.Charts = charts
}

// A Listing is the state of the Records tab.
type Listing struct {
	Columns    []string `json:"columns,omitempty"` // empty means the proposed ones
	Sort       string   `json:"sort,omitempty"`
	Descending bool     `json:"descending,omitempty"`
}

// A Comparison asks whether the sides differ. Whatever is empty is proposed from the data.
type Comparison struct {
	Value string `json:"value,omitempty"`
	By    string `json:"by,omitempty"`
	Base  string `json:"base,omitempty"`
	// Match lists the settings that must agree. Nil means the proposed ones; empty, none.
	Match []string `json:"match,omitzero"`
}

// A Question is the state of the Explore tab. Whatever is empty is proposed from the data.
type Question struct {
	X       string `json:"x,omitempty"`
	Y       string `json:"y,omitempty"`
	Colour  string `json:"colour,omitempty"`
	Panels  string `json:"panels,omitempty"`
	Summary string `json:"summary,omitempty"` // count, sum, mean, median, or p and a number
	Chart   string `json:"chart,omitempty"`   // line, bar, scatter, box or histogram
	LogX    bool   `json:"logX,omitempty"`
	LogY    bool   `json:"logY,omitempty"`
	// Pattern is a template. The question is then about its lines, whose numbers are the fields.
	Pattern string `json:"pattern,omitempty"`
}

package doc

import "tokscope/internal/model/record"

// A Chart specifies a picture; package chart draws it.
type Chart struct {
	Title  string
	Note   string // a caption
	X, Y   Axis
	Series []Series
	Marks  []Mark
	Limits []Limit `json:",omitempty"`
	// Tracks, where there are some, take the place of Y and Series: they stand above one another on the one X.
	Tracks []Track `json:",omitempty"`
	// Sideways puts X down the side and Y along the bottom, as a timeline or bars with long labels need.
	Sideways bool
	// Stacked piles up the Bars series that share an X.
	Stacked bool
	// Explains lists the findings whose note becomes this chart's caption.
	Explains []FindingID `json:"-"`
	// Size says how much of a row the chart takes.
	Size Size
}

// A Track is one strip of a timeline. One whose Y has no unit is drawn low, and without ticks.
type Track struct {
	Y      Axis
	Series []Series
}

// A Limit is a labelled rule across Y, such as a ceiling or the most that a user allows.
type Limit struct {
	Y          float64
	Label      string
	ShadeAbove bool `json:",omitempty"`
}

// A Size is a chart's share of the page's width.
type Size string

// The sizes.
const (
	Half  Size = ""
	Third Size = "third" // one of several panels
	Full  Size = "full"
)

// An Axis is one direction of a chart.
type Axis struct {
	Title string      // with the unit, unless ticks carry it
	Unit  record.Unit // chooses how ticks and tooltips are written
	// Categories makes the axis discrete: a coordinate is then an index into it.
	Categories []string
	Log        bool
	// Elapsed says that the axis is the records' time_s: ticks read 1:30, and a drag can filter by time.
	Elapsed bool
	// Origin is the clock time at zero on an Elapsed axis, whose ticks then read 14:18. It is Unix time,
	// as if the log's zone were UTC.
	Origin *float64 `json:",omitempty"`
	// Min and Max fix the range where Max is above Min, so that panels share it.
	// Otherwise it fits the data, and a linear Y includes zero.
	Min, Max float64
}

// A Shape is how a series is drawn.
type Shape string

// The shapes.
const (
	Line   Shape = "line"
	Dashed Shape = "dashed" // a muted line for reference
	Dots   Shape = "dots"
	Bars   Shape = "bars"   // from zero to Y; Width wide on a continuous X
	Spans  Shape = "spans"  // bars from Low to High
	Boxes  Shape = "boxes"  // Y is the median, Low and High the quartiles, Min and Max the whiskers
	Band   Shape = "band"   // a pale area from Low to High, along X
	Blocks Shape = "blocks" // rectangles from X to To, and from Low to High
	Levels Shape = "levels" // flat lines at Y, from X to To
)

// ErrorColour is the Colour of a series of errors, which lies outside the palette.
const ErrorColour = -1

// A Series is points that share a legend entry. Series with one name share that entry.
type Series struct {
	Name  string
	Shape Shape
	// Colour indexes the palette. One thing keeps one colour in every chart of a document.
	Colour int
	Pale   bool    // a lighter tint of the colour
	Width  float64 `json:",omitempty"`
	Points []Point
}

// A Point is one datum. On a line, dot or bar, High above Low draws its spread.
type Point struct {
	X, Y      float64
	Low, High float64 `json:",omitempty"`
	Min, Max  float64 `json:",omitempty"`
	To        float64 `json:",omitempty"` // where a block or a level ends on X
	Text      string  `json:",omitempty"` // written beside it, where there is room
	Tone      Tone    `json:",omitempty"` // Good or Bad colours a dot
	Gap       bool    `json:",omitempty"` // no line joins it to the point before
	Label     string  `json:",omitempty"` // added to its tooltip
	At        Ref     `json:",omitzero"`
}

// A Mark points out a place on X, or a stretch where To is above From.
type Mark struct {
	From, To float64
	Label    string // may be empty
	Detail   string
	Severity Severity
	At       Ref
}

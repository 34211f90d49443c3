package doc

import (
	"slices"

	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// A Table is rows of formatted cells that keep their exact values for export.
type Table struct {
	Title   string
	Note    string // shown below; says so if rows were left out
	Columns []Column
	Rows    []Row
}

// A Column heads a table's column.
type Column struct {
	Title   string // with the unit
	Numeric bool   // aligned right
	// Unit is that of the cells' exact values. An export names it in the heading.
	Unit record.Unit `json:",omitempty"`
}

// A Row is one cell for each column.
type Row struct {
	Cells  []Cell
	At     Ref    // the line that it leads to
	Filter string `json:",omitempty"` // the filter that selects its records, where a click should offer it
	// Pattern is the template whose lines a click shows in the Log tab.
	Pattern string `json:",omitempty"`
	// Lines are those that a click shows in the Log tab.
	Lines *view.Place `json:",omitempty"`
	// Opens is what a click chooses, where the row has a view of its own.
	Opens *Assignment `json:",omitempty"`
}

// A Cell is one value as shown.
type Cell struct {
	Text  string
	Aside string    `json:",omitempty"` // smaller text beside it, such as "±1.6%"
	Exact *float64  `json:",omitempty"` // the number behind Text, in the field's own unit
	Tone  Tone      `json:",omitempty"`
	Ratio float64   `json:",omitempty"` // drawn as a bar from 1, where above 0
	Spark []float64 `json:",omitempty"` // drawn as a sparkline
	Heat  float64   `json:",omitempty"` // drawn as a tint, from 0 for none to 1
	// Shares are drawn as one bar, from the last to the first, each in the palette's colour of its index. Together they are at most 1.
	Shares []float64 `json:",omitempty"`
	// More holds the other numbers that the cell shows. An export gives each a column of its own.
	More []Number `json:",omitempty"`
}

// A Number is a named part of a cell, such as "sd", "low" or "max", in its column's unit.
type Number struct {
	Name  string
	Value float64
}

// With returns c with one more number to export, unless v is NaN or infinite.
func (c Cell) With(name string, v float64) Cell {
	if record.Num(v).Present() {
		c.More = append(slices.Clip(c.More), Number{name, v})
	}
	return c
}

// A Tone is emphasis. It never carries a meaning that the text lacks.
type Tone string

// The tones.
const (
	Strong Tone = "strong"
	Good   Tone = "good"
	Bad    Tone = "bad"
	Muted  Tone = "muted"
)

// TextCell returns a cell of words.
func TextCell(text string) Cell { return Cell{Text: text} }

// NumberCell returns a cell that shows text and exports v.
func NumberCell(text string, v float64) Cell {
	if !record.Num(v).Present() {
		return Cell{Text: "–"}
	}
	return Cell{Text: text, Exact: &v}
}

// RefTo points at a record's line.
func RefTo(r record.Row) Ref { return Ref{r.Source(), r.Line()} }

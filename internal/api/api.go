// Package api is the plain data that passes between the engine and its two callers, the command
// and the page. All of it can be sent as JSON.
package api

import (
	"tokscope/internal/doc"
	"tokscope/internal/record"
	"tokscope/internal/view"
)

// A Source describes a log that has been read.
type Source struct {
	Name     string
	Size     int64
	Lines    int
	Records  int
	Unknown  int      // lines that no format knew
	Formats  []string // the chief one first; empty where none knew a line
	About    string   // "Qwen3-8B · context 16,000 · 195 lines"
	Notice   string   // why there is little to show, where that is so
	Problems []record.Problem
	Meanings []record.Meaning
}

// A Comparison is the Compare tab: the choices in force, those on offer, and the answer.
type Comparison struct {
	Chosen   view.Comparison // with every proposal filled in
	Values   []Choice
	Bys      []Choice
	Bases    []string
	Matches  []Choice
	Document doc.Document
	// Empty says why nothing can be compared, and what would help. The Document is then empty.
	Empty string
}

// A Choice is a field on offer.
type Choice struct{ Name, Title string }

// An Exploration is the Explore tab's answer.
type Exploration struct {
	Chosen   view.Question // with every proposal filled in
	Document doc.Document
	Empty    string   // why there is no answer
	Patterns []string // the commonest whose numbers can be explored
}

// A FieldProfile describes one field of the selected records.
type FieldProfile struct {
	Name, Title string
	Type        string  // "number", "text" or "time"
	Present     float64 // the share of the records that hold it
	Distinct    int
	Range       string    // "512 to 30,000", for a number
	Histogram   []float64 // for a number with many values
	Top         []TopValue
}

// A TopValue is one of a field's commonest values.
type TopValue struct {
	Text   string
	Count  int
	Filter string // the term that selects it
}

// A Listing is a window of the Records tab.
type Listing struct {
	Total     int      // records that pass the filter
	Columns   []string // the names of Table's columns
	Available []string // every name
	From      int      // the position of Table's first row
	Table     doc.Table
}

// A LogWindow is a window of the Log tab.
type LogWindow struct {
	Source string
	Total  int // lines shown, after the search, the pattern and the time span
	From   int // the position of Lines[0] among them
	Marked int // the position of the view's line, or of the next one shown
	Lines  []LogLine
}

// A LogLine is a line of a source. A very long one is cut.
type LogLine struct {
	Number int
	Text   string
	Level  string // of its event, if it has one
}

// A Redaction says what to hide in a share.
type Redaction struct {
	Off   bool
	Words []string // to hide as well
}

// A Replaced says how many values of one kind a redaction hid.
type Replaced struct {
	Kind     string // "IP addresses"
	Count    int    // distinct values
	Examples []string
}

// A Format is one of the ways to write a table or a document.
type Format string

// The formats. Chat is Markdown under 2,000 characters.
const (
	Text     Format = "text"
	Markdown Format = "markdown"
	Chat     Format = "chat"
	HTML     Format = "html"
	CSV      Format = "csv"
	JSONL    Format = "jsonl"
)

// A Report is all that a shared or printed report holds.
type Report struct {
	Sources []Source
	Scope   string // the filter in force, as a sentence; empty where there is none
	// Documents is the Overview, then the comparison or the Explore answer in view.
	Documents []doc.Document
	Excerpts  []Excerpt
}

// An Excerpt is a line that a finding cites, with its neighbours.
type Excerpt struct {
	At    doc.Ref
	Lines []LogLine
}

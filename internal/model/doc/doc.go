// Package doc is the result of an analysis as plain data. The page, the terminal, Markdown and
// the HTML report all render this one value, so a number cannot differ between them.
// Every string in it may hold log text, and must be escaped by whoever renders it.
// No number in it is NaN or infinite.
package doc

import "tokscope/internal/model/record"

// A Document is an Overview, a comparison or the answer to a question.
type Document struct {
	// Relation says how several logs were taken to relate, with controls to change that. It stands beside the sources.
	Relation *Section  `json:",omitempty"`
	Answer   *Answer   `json:",omitempty"`
	Headline string    // the answer in a sentence, where there is one
	Lead     string    // what qualifies the headline
	Figures  []Figure  // five or so
	Findings []Finding // most costly first
	Notes    []string  // caveats
	Sections []Section // the first chart of the first stands beside the findings
	Cards    []Card    // the setups
}

// A Ref points at a line of a source. The zero Ref points nowhere.
type Ref struct {
	Source string `json:",omitempty"`
	Line   int    `json:",omitempty"`
}

// A Figure is a headline number.
type Figure struct {
	Label string // "Decode"
	Value string // "52 → 12"
	Unit  string // "tok/s"
	Note  string // "before and after it fell; mean 28.6"
	// Field is what it shows, where that is one of our fields. Subject is the model or source that it is of, where that is less than all.
	Field   record.Field `json:"-"`
	Subject string       `json:"-"`
}

// A Section is words, then pictures, then tables, on one subject.
type Section struct {
	Title    string // may be empty
	Text     string
	Controls []Control `json:",omitempty"`
	Charts   []Chart
	Tables   []Table
	Lines    []Excerpt `json:",omitempty"` // the engine fills in the text of lines that have only a Number
	// Folded leaves only the title in view until it is pressed.
	Folded bool `json:",omitempty"`
}

// A Card lists facts, such as those of a setup.
type Card struct {
	Title string
	At    Ref
	Facts []Fact
}

// A Fact is one line of a Card.
type Fact struct{ Label, Value string }

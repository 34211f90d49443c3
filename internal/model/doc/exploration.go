package doc

import "tokscope/internal/model/view"

// An Exploration is the Explore tab's answer.
type Exploration struct {
	Chosen   view.Question // with every proposal filled in
	Document Document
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

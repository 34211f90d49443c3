package doc

import "tokscope/internal/model/view"

// A Comparison is the Compare tab: the choices in force, those on offer, and the answer.
type Comparison struct {
	Chosen   view.Comparison // with every proposal filled in
	Values   []Choice
	Bys      []Choice
	Bases    []string
	Matches  []Choice
	Document Document
	// Empty says why nothing can be compared, and what would help. The Document is then empty.
	Empty string
}

// A Choice is a field on offer.
type Choice struct{ Name, Title string }

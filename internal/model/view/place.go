package view

// A Place is the state of the Log tab.
type Place struct {
	Source  string `json:"source,omitempty"` // empty means the first
	Line    int    `json:"line,omitempty"`   // the line to show and mark
	Search  string `json:"search,omitempty"`
	Pattern string `json:"pattern,omitempty"` // a template; only its lines are shown
}

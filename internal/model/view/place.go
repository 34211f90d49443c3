package view

// A Place is the state of the Log tab.
type Place struct {
	Source  string `json:"source,omitempty"` // empty means the first
	Line    int    `json:"line,omitempty"`   // the line to show and mark
	Search  string `json:"search,omitempty"`
	Pattern string `json:"pattern,omitempty"` // a template; only its lines are shown
	// Like is a line of Source that has an error or a warning. Only the lines of that same one are shown.
	Like int `json:"like,omitempty"`

	Merged bool `json:"merged,omitempty"` // all the logs are shown together, by time; Source says whose Line is marked
	Regexp bool `json:"regexp,omitempty"` // Search is a regular expression
	Wrap   bool `json:"wrap,omitempty"`
}

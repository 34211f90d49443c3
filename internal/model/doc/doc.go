// Package doc is the result of an analysis as plain data. The page, the terminal, Markdown and
// the HTML report all render this one value, so a number cannot differ between them.
// Every string in it may hold log text, and must be escaped by whoever renders it.
// No number in it is NaN or infinite.
package doc

// A Document is an Overview, a comparison or the answer to a question.
type Document struct {
	Headline string    // the answer in a sentence, where there is one
	Lead     string    // what qualifies the headline
	Figures  []Figure  // five or so
	Findings []Finding // most costly first
	Healthy  string    // said where no finding is a problem or a warning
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
}

// A Section is words, then pictures, then tables, on one subject.
type Section struct {
	Title  string // may be empty
	Text   string
	Charts []Chart
	Tables []Table
}

// A Card lists facts, such as those of a setup.
type Card struct {
	Title string
	At    Ref
	Facts []Fact
}

// A Fact is one line of a Card.
type Fact struct{ Label, Value string }

// A Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Problem Severity = "problem"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// A Finding is something that the log shows, with its evidence.
type Finding struct {
	ID       string // the rule, such as "decode-drop"
	Severity Severity
	At       Ref
	EndLine  int    // the last line of the evidence, where it is a stretch
	Request  string // the request that it lies in, where there is one
	Title    string
	Detail   string // what the log proves
	Advice   string // usual causes, and what to try
	Values   map[string]float64
	CostS    float64 // seconds lost, where known; ranks the findings
}

package doc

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
	Documents []Document
	Excerpts  []Excerpt
}

// An Excerpt is a line that a finding cites, with its neighbours.
type Excerpt struct {
	At    Ref
	Lines []LogLine
}

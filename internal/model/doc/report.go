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
	// Documents is the comparison or the Explore answer in view, if any, and then the Overview.
	Documents []Document
}

// An Excerpt is some lines of a source, of which that of At is marked.
type Excerpt struct {
	At    Ref
	Lines []LogLine
}

package doc

import "tokscope/internal/model/record"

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

// A LogLine is a line of a source. A very long one is cut.
type LogLine struct {
	Number int
	Text   string
	Level  string // of its event, if it has one
}

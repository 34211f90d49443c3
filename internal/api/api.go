// Package api is the plain data that passes between the engine and its two callers, the command
// and the page. All of it can be sent as JSON.
package api

import (
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
)

// A Listing is a window of the Records tab.
type Listing struct {
	Total     int      // records that pass the filter
	Columns   []string // the names of Table's columns
	Available []string // every name
	From      int      // the position of Table's first row
	Table     doc.Table
	Empty     string `json:",omitempty"` // which term of the filter left no record
}

// A LogWindow is a window of the Log tab.
type LogWindow struct {
	Source string // the log shown; where all are merged, that of the view's line
	Total  int    // lines shown, after the filter, the time span, the search and the pattern
	From   int    // the position of Lines[0] among them
	Marked int    // the position of the view's line, or of the next one shown
	Lines  []doc.LogLine
	// Places has an entry for each of Lines.
	Places []LinePlace
	// Empty says why no line is shown, such as a mistake in the regular expression.
	Empty string `json:",omitempty"`
}

// A LinePlace says where a line of the Log tab comes from, and where the search matches it.
type LinePlace struct {
	Source string
	// Matches are the starts and ends of the first matches, as byte offsets in the line's Text.
	// A long line is cut so that its first match stays.
	Matches [][2]int `json:",omitempty"`
}

// A WholeLine is a line of the Log tab that the user has opened.
type WholeLine struct {
	At     doc.Ref
	Text   string        // up to a megabyte
	JSON   string        `json:",omitempty"` // the JSON value in it, laid out
	Fields []LineField   `json:",omitempty"` // of its record
	Trace  []doc.LogLine `json:",omitempty"` // the stack trace that belongs to it
}

// A LineField is a value of a line's record.
type LineField struct {
	Name, Value string
	Filter      string // the term that keeps the records with this value; empty where it is too long for one
}

// An Activity is what the engine behind a followed log is doing.
type Activity struct {
	Now       string // in a line, or ""
	Busy      bool   // it has work open, so its silence may be a stall
	LastStart int    // the line of its latest start, or 0
}

// RestartSince says that the engine has started again since an earlier Activity, or is "".
func (a Activity) RestartSince(before Activity) string {
	if before.LastStart == 0 || a.LastStart <= before.LastStart {
		return ""
	}
	return "the engine started again, or loaded a model, at line " + human.Count(a.LastStart)
}

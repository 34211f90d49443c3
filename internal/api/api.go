// Package api is the plain data that passes between the engine and its two callers, the command
// and the page. All of it can be sent as JSON.
package api

import (
	"tokscope/internal/model/doc"
)

// A Listing is a window of the Records tab.
type Listing struct {
	Total     int      // records that pass the filter
	Columns   []string // the names of Table's columns
	Available []string // every name
	From      int      // the position of Table's first row
	Table     doc.Table
}

// A LogWindow is a window of the Log tab.
type LogWindow struct {
	Source string
	Total  int // lines shown, after the search, the pattern and the time span
	From   int // the position of Lines[0] among them
	Marked int // the position of the view's line, or of the next one shown
	Lines  []doc.LogLine
}

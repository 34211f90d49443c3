// Package plaintext reads any log line by line: its time, its level and its message, with a stack
// trace kept with its line, and the fields of a web access log. It is asked last.
package plaintext

import "tokscope/parse/internal/format"

const formatName = "text"

// Formats is the family's table.
var Formats = []format.Format{{
	Name:  formatName,
	Title: "Plain text",
	How:   "Paste or drop any log.",
	Reads: "Each line's time, level and message. A stack trace stays with its line, as `trace_lines` and `exception`. A web access line gives `method`, `path`, `fields.status`, `size` and `duration_s`.",
	Means: "Debug and trace lines count as info, and fatal ones and status 500 or above as errors. A clock with no zone is taken as UTC.",
	New:   newReader,
}}

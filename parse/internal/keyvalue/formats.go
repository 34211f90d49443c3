// Package keyvalue reads lines of key=value pairs, logfmt among them.
package keyvalue

import "tokscope/parse/internal/format"

// Formats is the family's table.
var Formats = []format.Format{}

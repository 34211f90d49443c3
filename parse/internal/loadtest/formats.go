// Package loadtest reads the results of load generators.
package loadtest

import "tokscope/parse/internal/format"

// Formats is the family's table.
var Formats = []format.Format{}

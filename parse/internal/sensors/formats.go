// Package sensors reads the output of power and GPU monitors.
package sensors

import "tokscope/parse/internal/format"

// Formats is the family's table.
var Formats = []format.Format{}

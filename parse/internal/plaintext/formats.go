// Package plaintext reads the time, level and message of any other log.
package plaintext

import "tokscope/parse/internal/format"

// Formats is the family's table.
var Formats = []format.Format{}

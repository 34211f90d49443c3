// Package labels reads blocks of "label: value" lines.
package labels

import "tokscope/parse/internal/format"

// Formats is the family's table.
var Formats = []format.Format{}

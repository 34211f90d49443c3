// Package jsondoc reads any JSON: documents, JSON Lines and event streams.
package jsondoc

import "tokscope/parse/internal/format"

// Formats is the family's table.
var Formats = []format.Format{}

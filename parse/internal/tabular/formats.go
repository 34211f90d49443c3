// Package tabular reads any table: CSV, TSV, Markdown, aligned and box-drawn columns.
package tabular

import "tokscope/parse/internal/format"

// Formats is the family's table.
var Formats = []format.Format{}

// Package tabular reads any table: CSV, TSV, Markdown, aligned and box-drawn columns.
//
// A line begins a table only if the lines after it agree: a rule under it, or rows with as many
// cells and a column of numbers. The table then stays open, so its rows may have other lines
// between them. Its header is offered to the engines, and the vocabulary reads what they refuse.
package tabular

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/vocab"
)

const formatName = "table"

// Formats is the family's table.
var Formats = []format.Format{{
	Name:   formatName,
	Title:  "Table",
	How:    "Paste or save any CSV, TSV, Markdown, aligned or box-drawn table, with its header.",
	Reads:  "Each row, under the names in the header, or `column1`, `column2` and so on where there is none. A heading above a table labels its rows.",
	Means:  "Columns are understood by their names, with units from the header or the cell. A number or date that can be read in two ways is reported.",
	Traits: record.Traits{Tabular: true, Conversation: record.Labelled},
	New:    func(s *format.Sink) format.Reader { return &reader{sink: s, in: vocab.New(s, formatName)} },
}}

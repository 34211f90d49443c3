// Package jsondoc reads any JSON: documents, JSON Lines and event streams, alone or amid other text.
// It offers each object to the engines first, and reads the rest through the vocabulary.
//
// It has a tokenizer of its own, because jsontext pulls from a reader where lines are pushed to us,
// and rejects what logs hold: NaN and Infinity, Python's printed dictionaries, and documents cut at
// either end.
package jsondoc

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
)

const formatName = "json"

// Formats is the family's table.
var Formats = []format.Format{{
	Name:   formatName,
	Title:  "JSON and JSON Lines",
	How:    "Have your script write one object for each run, such as `{\"model\": \"m\", \"ttft_ms\": 118, \"decode_tps\": 71.5}`, one to a line or in an array.",
	Reads:  "Each array of objects as a table whose rows inherit what encloses them, the figures beside it as a summary, power meters, and application logs with a level and a message.",
	Means:  "Each name is understood by its words and its unit. A name that is unclear stays an ordinary field until you say what it means.",
	Traits: record.Traits{Conversation: record.Labelled},
	New:    newReader,
}}

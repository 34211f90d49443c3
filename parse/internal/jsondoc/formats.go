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
	How:    "Write an object for each run, such as `{\"model\": \"m\", \"ttft_ms\": 118, \"decode_tps\": 71.5}`, in an array or one to a line.",
	Reads:  "Runs, with the settings that enclose them; summaries, power meters and application logs.",
	Means:  "Names are understood by their words and units. You can define an unclear one.",
	Traits: record.Traits{Conversation: record.Labelled},
	New:    newReader,
}}

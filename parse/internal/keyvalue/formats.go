// Package keyvalue reads lines of name=value pairs: logfmt, and what benchmark scripts print.
// It leaves prose that happens to hold an equals sign to the plain-text reader.
package keyvalue

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
)

const formatName = "key-value"

// Formats is the family's table.
var Formats = []format.Format{{
	Name:   formatName,
	Title:  "key=value lines",
	How:    "Have your script print a line for each run, such as `RUN model=m prompt_tokens=512 ttft=118ms decode_tps=71.5`. Begin a warm-up's line with `WARMUP`.",
	Reads:  "Each line's pairs, the words between them, and the pairs of `#` lines above, which the rows inherit. Logfmt lines keep their level, time and message.",
	Means:  "Each name is understood by its words and its unit. A name that is unclear stays an ordinary field until you say what it means.",
	Traits: record.Traits{Conversation: record.Labelled},
	New:    newReader,
}}

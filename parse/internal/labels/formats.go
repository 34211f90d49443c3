// Package labels reads blocks of "label: value" lines, each block as one record.
package labels

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/vocab"
)

const formatName = "key-value"

// Formats is the family's table. The format shares its name, and so its description, with key=value lines.
var Formats = []format.Format{{
	Name:   formatName,
	Traits: record.Traits{Conversation: record.Labelled},
	New:    func(s *format.Sink) format.Reader { return &reader{sink: s, in: vocab.New(s, formatName)} },
}}

// Package exports reads records that a program has exported: tokscope's own, and a coding agent's transcript.
package exports

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
)

const (
	ownName   = "tokscope"
	agentName = "agent-transcript"
)

// Formats is the family's table.
var Formats = []format.Format{
	{
		Name:   ownName,
		Title:  "tokscope's records",
		How:    "Save `tokscope records -format csv` or `-format jsonl`, or the Records tab's CSV.",
		Reads:  "Each record; its source becomes `log`.",
		Means:  "Start-up facts are not in the file.",
		Traits: record.Traits{Conversation: record.Labelled},
		New:    func(sink *format.Sink) format.Reader { return &own{sink: sink} },
	},
	{
		Name:   agentName,
		Title:  "A coding agent's transcript",
		How:    "Open a `.jsonl` file from `~/.claude/projects` (Claude Code) or `~/.codex/sessions` (Codex).",
		Reads:  "Each reply's tokens.",
		Means:  "Prompt tokens include cache writes. There are no timings.",
		Traits: record.Traits{Class: record.ClientApp, Conversation: record.Labelled},
		New:    func(sink *format.Sink) format.Reader { return &agent{sink: sink} },
	},
}

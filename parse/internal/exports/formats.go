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
		How:    "Save the output of `tokscope records -format csv` or `-format jsonl`, or the CSV of the Records tab.",
		Reads:  "Each record with its kind, role, status and fields as they were. The name of its log becomes `log`.",
		Means:  "Every field has tokscope's own meaning and unit. What an engine printed while it started is not in the file.",
		Traits: record.Traits{Conversation: record.Labelled},
		New:    func(sink *format.Sink) format.Reader { return &own{sink: sink} },
	},
	{
		Name:   agentName,
		Title:  "A coding agent's transcript",
		How:    "Open a session's `.jsonl` file: Claude Code keeps them in `~/.claude/projects`, and Codex in `~/.codex/sessions`.",
		Reads:  "One request for each reply of the model, with its tokens, however many lines repeat its usage.",
		Means:  "Prompt tokens are those that were computed, cache writes included. A transcript has no timings of prefill or decode.",
		Traits: record.Traits{Class: record.ClientApp, Conversation: record.Labelled},
		New:    func(sink *format.Sink) format.Reader { return &agent{sink: sink} },
	},
}

package failure

import (
	"bytes"

	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// promptKeys stand before a prompt or a reply that a line quotes.
var promptKeys = phrases{
	"prompt: ", "Prompt: ", "prompt=", `"prompt":`, `"content":`, "'content':", "content=", `"text":`, "'text':", "text=", `"response":`,
	"Generated text: ", "output: '", "Input: {", "Output: ", "next token: ", "Accumulated ", "\"thinking\":",
}

// quotesPrompt reports whether the start of a line leads to a prompt or a reply, so that what follows is not the engine's.
func quotesPrompt(before []byte) bool { return dialect.HasAny(before, promptKeys...) }

// A terminal shows a chat as free text, between these lines.
const (
	ollamaPrompt = ">>> "
	mlxRule      = "=========="
	koboldReply  = "Output: "
)

var (
	replyStarts = phrases{"generate: n_ctx", "available commands:", "ollama run ", "ollama pull ", "ollama create "}
	replyEnds   = phrases{"total duration:", "_perf_context_print", "llama_print_timings", "tokens-per-sec"}
)

// A turn says what a line means for a chat in a terminal.
type turn uint8

const (
	sameTurn    turn = iota
	replyBegins      // any reply before it did not end well
	replyEnded       // the reply before it was whole
	noReply          // what seemed to begin a reply was a rule in a banner
	userTyped        // the reply before it was whole, and another follows
)

func turnAt(b []byte, inReply bool) turn {
	switch {
	case scan.HasPrefix(b, ollamaPrompt), inReply && scan.HasPrefix(b, "[ Prompt: "):
		return userTyped
	case inReply && (dialect.HasAny(b, replyEnds...) || scan.HasPrefix(b, "Input: {")):
		return replyEnded
	case inReply && scan.HasAnyPrefix(b, "Namespace(", "Loading model: "):
		return noReply
	case string(b) == mlxRule && !inReply, scan.HasPrefix(b, koboldReply), dialect.HasAny(b, replyStarts...):
		return replyBegins
	}
	return sameTurn
}

// isSentence reports whether the phrase at b[start] stands among ordinary words, as in a reply about an error.
func isSentence(b []byte, start int) bool {
	const fewestWords = 8
	return bytes.Count(b, []byte(" ")) >= fewestWords && !bytes.Contains(b, []byte(": ")) ||
		start > 0 && bytes.IndexByte([]byte("\"`*"), b[start-1]) >= 0
}

package redact

import (
	"bytes"
	"slices"

	"tokscope/internal/input/text"
)

var (
	// textLabels begin a line whose rest is a prompt or a reply.
	textLabels = []string{"prompt:", "cache :", "input:", "output:", "response:", "reply:", "user:", "assistant:", "question:", "answer:"}
	// tokenLabels stand before one quoted token in a verbose server log.
	tokenLabels = []string{"next token:", "prompt token "}
	// replyStarts begin the line after which a terminal shows the chat, and replyEnds the line that ends it.
	replyStarts = []string{">>> ", "generate: n_ctx", "available commands:"}
	replyEnds   = []string{
		"total duration:", "_perf_", "llama_print_timings", "[ Prompt:", "tokens-per-sec", "CtxLimit", "ContextLimit",
		"load duration:", "eval count:", "eval rate:", "llama_memory_breakdown", "memory_breakdown_print",
	}
)

const (
	mlxRule   = "=========="
	proseSize = 9 // words
)

// conversationAt returns where the rest of a line is prompt or reply text.
func (p *pass) conversationAt(line []byte) (int, bool) {
	at := text.PrefixLen(line)
	body := bytes.TrimLeft(line[at:], " \t")
	at = len(line) - len(body)
	for _, label := range textLabels {
		if len(body) > len(label) && bytes.EqualFold(body[:len(label)], []byte(label)) {
			rest := bytes.TrimLeft(body[len(label):], " \t")
			if len(rest) > 0 && (!isDigit(rest[0]) || isProse(rest)) && bytes.IndexByte(rest, ' ') >= 0 {
				return len(line) - len(rest), true
			}
		}
	}
	if quote := bytes.IndexByte(body, '\''); quote > 0 && holdsAny(body[:quote], tokenLabels) {
		return at + quote + 1, true
	}
	if !p.opts.Transcript || len(body) == 0 || bytes.HasPrefix(body, []byte("```")) {
		return 0, false
	}
	return p.transcriptAt(line, at)
}

func (p *pass) transcriptAt(line []byte, at int) (int, bool) {
	body := line[at:]
	switch run := bytes.Index(body, []byte("ollama run ")); {
	case holdsAny(body, replyEnds):
		p.inReply = false
	case string(body) == mlxRule:
		p.inReply = !p.inReply
	case bytes.HasPrefix(body, []byte(replyStarts[0])):
		p.inReply = true
		return at + len(replyStarts[0]), true
	case run >= 0, bytes.Contains(body, []byte("--prompt ")), bytes.Contains(body, []byte(" -p ")):
		p.inReply = run >= 0
		if quote := bytes.IndexAny(body, `"'`); quote > run {
			return at + quote + 1, true
		}
	case holdsAny(body, replyStarts):
		p.inReply = true
	case isClock(body, 0, span(body, 0, ".")):
	case p.inReply || isProse(body):
		return at, true
	}
	return 0, false
}

func holdsAny(b []byte, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(s string) bool { return bytes.Contains(b, []byte(s)) })
}

// isProse reports whether b is a sentence, as against an engine's message, which begins with a function's name.
func isProse(b []byte) bool {
	words := bytes.Fields(b)
	if len(words) < proseSize || bytes.ContainsAny(words[0], "_:|") || bytes.ContainsAny(b, "=|█") || bytes.HasPrefix(b, []byte("sampler chain:")) {
		return false
	}
	plain := 0
	for _, w := range words {
		if !bytes.ContainsAny(w, "0123456789_/") {
			plain++
		}
	}
	return plain*5 >= len(words)*4
}

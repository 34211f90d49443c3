package redact

import (
	"bytes"
	"slices"

	"tokscope/internal/input/preamble"
	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
)

var (
	// textLabels begin a message whose rest is a prompt or a reply. They are in lower case.
	textLabels = []string{"prompt:", "cache :", "input:", "output:", "response:", "reply:", "user:", "assistant:", "question:", "answer:"}
	// textMarks stand anywhere in an engine's line, before a prompt, a reply or a request's body.
	textMarks = []string{
		"log_server_r: request:  ", "log_server_r: response:", "converted request:", "Received request: POST", "Generated prediction:",
		"Parsing input with format", "Parsed message:", "Parsing chat message:", "Failed to parse input at pos", "peg-native output:",
		"tool call: raw=", "next token:", "prompt token ", "formatted_chat:", "to_send:", "slot decode token",
	}
	// differenceMarks stand before the two prompts where they part. Lines with their token ids follow.
	differenceMarks = []string{"| old: ...", "| new: ..."}
	// replyStarts are in the line after which a terminal shows the chat.
	replyStarts = []string{"generate: n_ctx", "available commands:", "=========="}
	// chatPrograms take a prompt on their command line.
	chatPrograms = []string{"ollama run ", "llama-", "mlx_lm", "koboldcpp", "./main "}
)

const (
	chatPrompt = ">>> "
	proseWords = 4 // make a label's value text, though it begins with a number
)

// chatState says whether the last line left a prompt or a reply open.
type chatState struct {
	inText  bool
	inTrace bool // the last line was part of a stack trace
	// idLines is how many more lines may hold the token ids of two prompts that differ.
	idLines int
}

// findConversation finds prompts and replies that run to the end of a line, and returns where they begin.
func (p *pass) findConversation(l *text.Line) (from int) {
	from = p.conversationStart(l)
	if from < len(p.line) && (p.line[from] == '{' || hasPrefix(p.line[from:], "[{")) {
		p.nested = nestedState{content: chatBody, depth: 1}
		p.findNested(from + 1)
	} else {
		p.hide(from, len(p.line), conversation)
	}
	return from
}

func (p *pass) conversationStart(l *text.Line) int {
	none := len(p.line)
	body := p.skipSpaces(none - len(l.Text))
	if body == none {
		return none
	}
	isResult, isLog := p.log.results.Has(l.Number), isLogLine(l)
	// A reader may claim the lines of a reply, only to keep them from the others.
	isResult = isResult || p.log.engineLines.Has(l.Number) && !p.chat.inText
	indented := l.Text[0] == ' ' || l.Text[0] == '\t'
	p.chat.inTrace = p.log.faults[l.Number] != nil || hasPrefix(l.Text, "Traceback (most recent call last)") || p.chat.inTrace && indented
	isLog = isLog || p.chat.inTrace && !isResult
	p.chat.inText = p.chat.inText && !isResult && !isLog
	if from, ok := p.afterLabel(l); ok {
		p.chat.inText = p.log.byEngine && p.at(from) != '{'
		return from
	}
	if !p.log.byEngine {
		return none
	}
	if from, ok := p.afterMark(body); ok {
		return from
	}
	if p.log.transcript {
		return p.transcriptStart(l, body, isResult, isLog)
	}
	if p.chat.inText {
		return body
	}
	return none
}

// afterLabel finds the text after "Prompt:" and the like. Where the line ends there, the text is on the next.
func (p *pass) afterLabel(l *text.Line) (from int, ok bool) {
	start := len(p.line) - len(l.Text)
	for _, at := range [...]int{start, start + preamble.Read(l).End} {
		at = p.skipSpaces(at)
		message := p.line[at:]
		for _, label := range textLabels {
			if len(message) < len(label) || message[0]|0x20 != label[0] || !bytes.EqualFold(message[:len(label)], []byte(label)) {
				continue
			}
			from = p.skipSpaces(at + len(label))
			rest := p.line[from:]
			if len(rest) > 0 && isDigit(rest[0]) && (p.log.results.Has(l.Number) || bytes.Count(rest, []byte(" ")) < proseWords) {
				return 0, false
			}
			return from, p.log.byEngine || bytes.IndexByte(rest, ' ') >= 0
		}
	}
	return 0, false
}

// afterMark finds the text after one of textMarks or differenceMarks.
func (p *pass) afterMark(body int) (from int, ok bool) {
	const latestMark = 200
	head := p.line[body:min(len(p.line), body+latestMark)]
	if end := endOfAny(head, differenceMarks); end >= 0 {
		p.chat = chatState{inText: true, idLines: len(differenceMarks)}
		return p.hideToBar(p.skipSpaces(body + end)), true
	}
	if bar := bytes.LastIndexByte(head, '|'); p.chat.idLines > 0 && bar >= 0 {
		p.chat.idLines--
		if ids := p.line[body+bar+1:]; len(bytes.Trim(ids, "0123456789 ")) == 0 {
			return p.skipSpaces(body + bar + 1), true
		}
	}
	if end := endOfAny(head, textMarks); end >= 0 {
		from = p.skipSpaces(body + end)
		if brace := bytes.IndexByte(p.line[from:], '{'); brace >= 0 && hasSuffix(p.line, "}") && isPlainLead(p.line[from:from+brace]) {
			return from + brace, true
		}
		p.chat.inText = true
		return from, true
	}
	return 0, false
}

// isPlainLead reports whether what stands between a mark and a JSON body is only a route or "data:".
func isPlainLead(b []byte) bool {
	return len(b) == 0 || hasPrefix(b, "data:") || hasPrefix(b, "to /")
}

// hideToBar hides the text before the "|" that marks where two prompts part, and returns where the text after it begins.
func (p *pass) hideToBar(from int) int {
	bar := bytes.Index(p.line[from:], []byte(" | "))
	if bar < 0 {
		return from
	}
	p.hide(from, from+bar, conversation)
	return from + bar + len(" | ")
}

// transcriptStart takes every line of a terminal chat for text, except the engine's own and the commands.
func (p *pass) transcriptStart(l *text.Line, body int, isResult, isLog bool) int {
	none, line := len(p.line), p.line[body:]
	switch {
	case hasPrefix(line, chatPrompt):
		p.chat.inText = true
		return body + len(chatPrompt)
	case endOfAny(line, replyStarts) >= 0 && (isLog || isResult || line[0] == '=' || !p.chat.inText):
		p.chat.inText = true
		return none
	case isCommand(line):
		p.chat.inText = false
		return p.promptArgument(body)
	case isResult:
		return p.hideReplyBeforeFault(l, body)
	case isLog, !p.chat.inText && (l.Text[0] == '\t' || !bytes.ContainsFunc(line, isTextRune)):
		return none
	}
	return none - len(bytes.TrimLeft(line, "# ")) // a heading stays one, since it may group the runs below it
}

func isTextRune(r rune) bool {
	return r >= 0x80 && r < 0x2500 || r > 0x25ff || r < 0x80 && isWordByte(byte(r))
}

// hideReplyBeforeFault hides the start of a line on which the engine died in the middle of a reply.
func (p *pass) hideReplyBeforeFault(l *text.Line, body int) int {
	if f := p.log.faults[l.Number]; f != nil && !isLogLine(l) {
		if at := bytes.Index(p.line[body:], []byte(f.Message)); at > 0 && !bytes.ContainsAny(p.line[body:body+at], ":[") {
			p.hide(body, body+at, conversation)
		}
	}
	return len(p.line)
}

// isCommand reports whether a line starts one of chatPrograms, alone or after a shell's prompt.
func isCommand(line []byte) bool {
	for _, program := range chatPrograms {
		if at := bytes.Index(line, []byte(program)); at >= 0 {
			before := bytes.TrimSpace(line[:bytes.LastIndexByte(line[:at], ' ')+1])
			if len(before) == 0 && !bytes.HasSuffix(firstWord(line), []byte(":")) || bytes.ContainsAny(before, "$%>#❯") || hasSuffix(before, "-m") {
				return true
			}
		}
	}
	return false
}

// promptArgument returns where the prompt begins in a command: after -p, or after the model and flags of `ollama run`.
func (p *pass) promptArgument(body int) int {
	if end := endOfAny(p.line[body:], []string{" -p "}); end >= 0 {
		from, to, quoted := valueAt(p.line, p.skipSpaces(body+end))
		p.chat.inText = quoted && to == len(p.line)
		p.hideValue(chatText, from, to)
	}
	end := endOfAny(p.line[body:], chatPrograms[:1])
	if end < 0 {
		return len(p.line)
	}
	p.chat.inText = true
	at, models := body+end, 0
	for word := range bytes.SplitSeq(p.line[at:], []byte(" ")) {
		if len(word) > 0 && word[0] != '-' {
			models++
		}
		if models > 1 {
			return at
		}
		at += len(word) + 1
	}
	return len(p.line)
}

// endOfAny returns where the first of the phrases that b holds ends, or -1.
func endOfAny(b []byte, phrases []string) int {
	for _, s := range phrases {
		if at := bytes.Index(b, []byte(s)); at >= 0 {
			return at + len(s)
		}
	}
	return -1
}

// logWords begin the engines' lines that have no time, level or function's name.
var logWords = []string{
	"srv ", "slot ", "que ", "res ", "main: ", "build: ", "generate: ", "sampler ", "init: ", "load: ", "time=", "[GIN] ",
	"Processing Prompt ", "Generating (", "Llama.generate: ",
}

// isLogLine reports whether a program printed the line: it begins with a time, a level or a function's name.
func isLogLine(l *text.Line) bool {
	if len(l.Text) == 0 {
		return false
	}
	line := l.Text
	if len(line) > 2 && line[1] == ' ' && bytes.IndexByte([]byte("IWED"), line[0]) >= 0 {
		line = line[2:] // llama.cpp's level, without its clock
	}
	first := firstWord(line)
	if isElapsedClock(l.Text) || hasSuffix(first, ":") && bytes.IndexByte(first, '_') > 0 && isLower(first[0]) ||
		slices.ContainsFunc(logWords, func(s string) bool { return hasPrefix(line, s) }) {
		return true
	}
	// A journal stamps the lines of a reply too, so only a time or a level after the prefix counts.
	p := preamble.Read(l)
	return len(p.Spelt) > 0 || p.Level != 0 && p.End > 0 && !bytes.ContainsFunc(first, func(r rune) bool { return r < 0x80 && isLower(byte(r)) }) ||
		l.Time.Form != clock.None && len(l.Stream) == 0
}

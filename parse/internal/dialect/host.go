package dialect

import (
	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

// A Host is what llama.cpp's reader shares with that of a program that runs llama.cpp and passes its
// output through, so that a load or a reply that both tell of counts once. Get it from format.Shared.
type Host struct {
	// Loading is the setup of the load that the host has under way, or nil. The loader's lines add to it.
	Loading *record.Scope
	// Active says that the log has shown lines that only Ollama prints.
	Active bool
	// Runner is llama.cpp's reader, or nil.
	Runner Runner
	// TimedLine and TimedTokens are the line and the output tokens of llama.cpp's last timing of a reply.
	TimedLine, TimedTokens int
}

// A Runner reads the lines of the engine that a host runs.
type Runner interface {
	// Answer offers the request that the host's access line l made. It reports whether the runner's
	// lines tell of the same request, in which case the runner completes and adds the draft.
	Answer(d *record.Draft, l *text.Line) bool
}

// OllamaServerFormat names the format of Ollama's log, to which the lines of its runners belong too.
const OllamaServerFormat = "ollama-server"

package dialect

import "tokscope/internal/model/record"

// EstimatedUse marks memory that a host expects a model to need, as against what was allocated.
const EstimatedUse = "estimated total"

// A Host is what llama.cpp's reader shares with that of a program that runs llama.cpp and passes its
// output through, so that a load or a reply that both tell of counts once. Get it from format.Shared.
type Host struct {
	// Loading is the setup of the load that the host has under way, or nil. The loader's lines add to it.
	Loading *record.Scope
	// TimedLine and TimedTokens are the line and the output tokens of llama.cpp's last timing of a reply.
	TimedLine, TimedTokens int
}

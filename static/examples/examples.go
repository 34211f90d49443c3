// Package examples holds the logs that the start screen offers. They are compiled in, so that they
// work offline and in the one-file app. Those named synthetic-* were made up; the others were
// recorded from real engines running tiny models with random weights.
package examples

import "embed"

//go:embed *.log *.md
var files embed.FS

// An Example is a log and what it shows.
type Example struct{ Title, About, File string }

// All returns the examples in the order shown.
func All() []Example {
	return []Example{
		{"A server that slows down", "llama-server log", "server-slows-down.log"},
		{"Flash attention on or off?", "llama-bench, two settings", "flash-attention.md"},
		{"A chat and its prompt cache", "llama-server log", "chat-cache.log"},
		{"A queue that builds up", "vLLM server log, synthetic", "synthetic-vllm.log"},
		{"Long prompts on a Mac", "MLX output, synthetic", "synthetic-mlx.log"},
		{"Loads and requests", "Ollama server log", "ollama-server.log"},
		{"A busy hour", "SGLang server log, synthetic", "synthetic-sglang.log"},
		{"A GPU that runs hot", "nvidia-smi readings, synthetic", "synthetic-nvidia-smi.log"},
		{"Which engine is faster?", "a home-made key=value log, synthetic", "synthetic-sweep.log"},
	}
}

// Text returns the log.
func (e Example) Text() []byte {
	text, _ := files.ReadFile(e.File) // a test reads them all
	return text
}

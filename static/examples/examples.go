// Package examples holds the logs that the start screen offers. They are compiled in, so that they
// work offline and in the one-file app. Those described as synthetic were made up; the
// others were recorded from real engines running tiny models with random weights.
package examples

import "embed"

//go:embed *.log *.md *.json *.jsonl
var files embed.FS

// An Example is one or more logs, and what they show.
type Example struct {
	Title, About string
	Files        []string
}

// All returns the examples in the order shown.
func All() []Example {
	return []Example{
		{"A server that does not start", "vLLM error, synthetic", []string{"synthetic-failed-start.log"}},
		{"A slow GPU", "llama-server log, synthetic", []string{"synthetic-slow-gpu.log"}},
		{"A server that slows down", "llama-server log", []string{"server-slows-down.log"}},
		{"Flash attention on or off?", "llama-bench, two settings", []string{"flash-attention.md"}},
		{"Which engine is faster?", "a key=value log, synthetic", []string{"synthetic-sweep.log"}},
		{"Which settings should I use?", "llama-bench sweep, synthetic", []string{"synthetic-settings.md"}},
		{"How much can it serve?", "a load test, synthetic", []string{"synthetic-load-sweep.json"}},
		{"Which build made it slower?", "llama-bench history, synthetic", []string{"synthetic-builds.jsonl"}},
		{"It worked yesterday", "a good and a bad CI run, synthetic", []string{"ci-good.log", "ci-bad.log"}},
		{"A chat and its prompt cache", "llama-server log", []string{"chat-cache.log"}},
		{"A queue that builds up", "vLLM server log, synthetic", []string{"synthetic-vllm.log"}},
		{"Long prompts on a Mac", "MLX output, synthetic", []string{"synthetic-mlx.log"}},
		{"Loads and requests", "Ollama server log", []string{"ollama-server.log"}},
		{"A busy hour", "SGLang server log, synthetic", []string{"synthetic-sglang.log"}},
		{"A GPU that runs hot", "nvidia-smi readings, synthetic", []string{"synthetic-nvidia-smi.log"}},
	}
}

// Text returns one of an example's files.
func Text(name string) []byte {
	text, _ := files.ReadFile(name) // a test reads them all
	return text
}

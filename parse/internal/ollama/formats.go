// Package ollama reads Ollama's command line, API and server log.
package ollama

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	clientName = "ollama"
	serverName = dialect.OllamaServerFormat
)

// Formats is the family's table.
var Formats = []format.Format{
	{
		Name:   clientName,
		Traits: record.Traits{Engine: record.EngineOllama, Class: record.ClientApp, Conversation: record.Transcript},
		Title:  "Ollama",
		How:    "Run `ollama run MODEL --verbose` and copy the figures under the reply, or save a reply of `/api/generate` or `/api/chat`.",
		Reads:  "Each request's load, prefill and decode time and tokens, from `--verbose`, API replies whole or streamed, and `ollama bench`.",
		Means:  "Where Ollama prints a cached count, it is taken off the prompt. Older versions count cached tokens but not their time, so a cache hit shows as a very fast prefill. Load time is above zero even for a loaded model.",
		Marks:  []string{" token(s)", "eval duration:", "eval rate:", "BenchmarkModel/name="},
		New:    newClient,
	},
	{
		Name:   serverName,
		Traits: record.Traits{Engine: record.EngineOllama, Class: record.Server, Conversation: record.Labelled},
		Title:  "Ollama server log",
		How:    "Copy `~/.ollama/logs/server.log` on macOS, `%LOCALAPPDATA%\\Ollama\\server.log` on Windows, or the output of `journalctl -u ollama` on Linux. `ollama ps` is read too.",
		Reads:  "Each load with its layers on the GPU, context and memory; each request's duration and status; cut prompts, evictions and errors.",
		Means:  "A request's time includes loading and queueing. From version 0.30 it also has llama-server's tokens and speeds; before that, only `ollama run --verbose` prints those.",
		Marks: []string{
			` "/api/chat"`, ` "/api/generate"`, ` "/api/embed`, ` "/api/tags"`, ` "/api/ps"`, "OLLAMA_KEEP_ALIVE:", "source=sched.go", "total blobs",
			"starting go runner", "source=ggml.go", "llama runner", "llama-server started in", "truncating input", "inference compute", "model layout",
			"layers.offload=", "requested context size", "request due to client closing", "% CPU/GPU", "minutes from now", "ollama ps",
			"requires more system memory", "mlx runner", "source=prefix_cache.go", "source=llama_server.go", "source=routes.go",
		},
		New: newServer,
	},
}

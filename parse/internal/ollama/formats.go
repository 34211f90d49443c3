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
		How:    "Run `ollama run MODEL --verbose`, or save a reply of `/api/generate` or `/api/chat`.",
		Reads:  "Each request's tokens and times; `ollama bench`.",
		Means:  "Cached tokens are taken off the prompt. Older versions do not count them apart, so a cache hit looks like fast prefill. Load time is never zero.",
		Marks:  []string{" token(s)", "eval duration:", "eval rate:", "BenchmarkModel/name="},
		New:    newClient,
	},
	{
		Name:   serverName,
		Traits: record.Traits{Engine: record.EngineOllama, Class: record.Server, Conversation: record.Labelled},
		Title:  "Ollama server log",
		How:    "Copy `~/.ollama/logs/server.log` (macOS), `%LOCALAPPDATA%\\Ollama\\server.log` (Windows) or `journalctl -u ollama` (Linux).",
		Reads:  "Loads, requests, cut prompts, evictions and errors; `ollama ps`.",
		Means:  "Request times include loading and queueing. Before version 0.30, only `ollama run --verbose` prints tokens and speeds.",
		Marks: []string{
			` "/api/chat"`, ` "/api/generate"`, ` "/api/embed`, ` "/api/tags"`, ` "/api/ps"`, "OLLAMA_KEEP_ALIVE:", "source=sched.go", "total blobs",
			"starting go runner", "source=ggml.go", "llama runner", "llama-server started in", "truncating input", "inference compute", "model layout",
			"layers.offload=", "requested context size", "request due to client closing", "% CPU/GPU", "minutes from now", "ollama ps",
			"requires more system memory", "mlx runner", "source=prefix_cache.go", "source=llama_server.go", "source=routes.go",
		},
		New: newServer,
	},
}

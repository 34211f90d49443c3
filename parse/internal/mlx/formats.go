// Package mlx reads what MLX-LM's commands and the servers built on MLX print.
package mlx

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const (
	name       = "mlx"
	serverName = "mlx-server"
	omlxName   = "omlx"
)

// Formats is the family's table.
var Formats = []format.Format{{
	Name:   name,
	Traits: record.Traits{Engine: record.EngineMLX, Class: record.ClientApp, Conversation: record.Transcript},
	Title:  "MLX-LM",
	How:    "Copy the output of `mlx_lm.generate --model MODEL --prompt TEXT` or `mlx_lm.benchmark --model MODEL`, with the command, which names the model.",
	Reads:  "Each run's tokens, prefill and decode speed and peak memory, and a benchmark's averages.",
	Means:  "Prefill lasts until the first token exists, so it is also the time to first token. With a batch, the rates are sums over all streams. Peak memory is not reset between trials.",
	Marks:  []string{"tokens-per-sec", "Timing with prompt_tokens", "Averages: prompt_tps", "maximum recommended size"},
	New:    func(sink *format.Sink) format.Reader { return &reader{sink: sink, names: dialect.Names{}} },
}, {
	Name:   serverName,
	Traits: record.Traits{Engine: record.EngineMLX, Class: record.Server, Conversation: record.Labelled},
	Title:  "mlx_lm.server",
	How:    "Run `mlx_lm.server --model MODEL 2>&1 | tee server.log` and send it some requests.",
	Reads:  "Each request's status and client, and the progress of its prompt.",
	Means:  "The prefill speed is taken between progress lines. The server prints nothing about decoding: `mlx_lm.generate` does.",
	Marks:  []string{"- INFO - Prompt processing progress", "- INFO - Starting httpd at", "- INFO - Prompt Cache:", "- INFO - KV Caches:"},
	New:    newServer,
}, {
	Name:   omlxName,
	Traits: record.Traits{Engine: record.EngineOMLX, Class: record.Server},
	Title:  "oMLX",
	How:    "Copy `~/.omlx/logs/server.log`.",
	Reads:  "Each request's model, tokens, total time, speed and time to first token; loads, evictions, warnings and errors.",
	Means:  "oMLX prints a decode speed for a streamed reply, and for any other one tokens over the whole time, which is kept as `overall_tps`.",
	Marks:  []string{"- omlx.server -", "- omlx.scheduler -", "- omlx.engine"},
	New:    newOMLX,
}}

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
	How:    "Copy `mlx_lm.generate` or `mlx_lm.benchmark` with its command, which names the model.",
	Reads:  "Each run's tokens, speeds and peak memory.",
	Means:  "Prefill includes the first token. Batch speeds are totals. Peak memory carries over between trials.",
	Marks:  []string{"tokens-per-sec", "Timing with prompt_tokens", "Averages: prompt_tps", "maximum recommended size"},
	New:    func(sink *format.Sink) format.Reader { return &reader{sink: sink, names: dialect.Names{}} },
}, {
	Name:   serverName,
	Traits: record.Traits{Engine: record.EngineMLX, Class: record.Server, Conversation: record.Labelled},
	Title:  "mlx_lm.server",
	How:    "Run `mlx_lm.server --model MODEL 2>&1 | tee server.log`.",
	Reads:  "Each request's status and prompt progress.",
	Means:  "Prefill speed is taken between progress lines. The server prints no decode speed.",
	Marks:  []string{"- INFO - Prompt processing progress", "- INFO - Starting httpd at", "- INFO - Prompt Cache:", "- INFO - KV Caches:"},
	New:    newServer,
}, {
	Name:   omlxName,
	Traits: record.Traits{Engine: record.EngineOMLX, Class: record.Server},
	Title:  "oMLX",
	How:    "Copy `~/.omlx/logs/server.log`.",
	Reads:  "Requests, loads, evictions and errors.",
	Means:  "Only streamed replies have a decode speed; others have `overall_tps`.",
	Marks:  []string{"- omlx.server -", "- omlx.scheduler -", "- omlx.engine"},
	New:    newOMLX,
}}

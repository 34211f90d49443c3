// Package mlx reads what MLX-LM's generate and benchmark commands print.
package mlx

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const name = "mlx"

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
}}

package ingest

import (
	"slices"

	"tokscope/parse/internal/exports"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/jsondoc"
	"tokscope/parse/internal/keyvalue"
	"tokscope/parse/internal/labels"
	"tokscope/parse/internal/llamacpp"
	"tokscope/parse/internal/loadtest"
	"tokscope/parse/internal/mlx"
	"tokscope/parse/internal/ollama"
	"tokscope/parse/internal/plaintext"
	"tokscope/parse/internal/prometheus"
	"tokscope/parse/internal/sensors"
	"tokscope/parse/internal/serving"
	"tokscope/parse/internal/tabular"
)

// Lines are offered to the formats in this order.
var (
	engineFormats   = slices.Concat(ollama.Formats, llamacpp.Formats, serving.Formats, prometheus.Formats, mlx.Formats, loadtest.Formats, sensors.Formats, exports.Formats)
	generalFormats  = slices.Concat(jsondoc.Formats, llamacpp.Unmarked, tabular.Formats, keyvalue.Formats, labels.Formats)
	fallbackFormats = plaintext.Formats
)

// Formats returns one format of each name, the engines' first.
func Formats() []format.Format {
	var all []format.Format
	for _, f := range slices.Concat(engineFormats, generalFormats, fallbackFormats) {
		if !slices.ContainsFunc(all, func(g format.Format) bool { return g.Name == f.Name }) {
			all = append(all, f)
		}
	}
	return all
}

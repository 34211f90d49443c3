// Package serving reads the logs of serving engines: vLLM, SGLang and TabbyAPI.
package serving

import "tokscope/parse/internal/format"

// Formats is the family's table.
var Formats = []format.Format{}

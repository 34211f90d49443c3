// Package ollama reads Ollama's command line, API and server log.
package ollama

import "tokscope/parse/internal/format"

// Formats is the family's table.
var Formats = []format.Format{}

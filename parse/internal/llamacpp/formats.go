// Package llamacpp reads the llama.cpp family: its server, command line, benchmarks and wrappers.
package llamacpp

import "tokscope/parse/internal/format"

// Formats is the family's table.
var Formats = []format.Format{}

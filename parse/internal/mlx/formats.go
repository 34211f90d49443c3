// Package mlx reads what MLX-LM prints.
package mlx

import "tokscope/parse/internal/format"

// Formats is the family's table.
var Formats = []format.Format{}

package doc

import "tokscope/internal/model/human"

// CountCell returns a cell that shows and exports a count.
func CountCell(n int) Cell { return NumberCell(human.Count(n), float64(n)) }

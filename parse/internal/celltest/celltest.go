// Package celltest writes records briefly, for the tests of the general readers.
package celltest

import (
	"strings"

	"tokscope/internal/model/record"
)

// Cells writes some fields of each record, named as in "line,level", in the form "1,info; 2,error".
func Cells(rows record.Rows, names string) string {
	var lines []string
	for r := range rows.All() {
		var cells []string
		for name := range strings.SplitSeq(names, ",") {
			cells = append(cells, record.Col(name).Of(r).String())
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return strings.Join(lines, "; ")
}

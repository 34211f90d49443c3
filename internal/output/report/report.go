// Package report writes a report as one HTML file, with no script and no outside request.
package report

import (
	_ "embed"
	"fmt"
	"strings"
	"unicode"

	"github.com/vugu/vugu"

	"tokscope/internal/model/doc"
	"tokscope/internal/output/chart"
	"tokscope/internal/output/report/internal/parts"
)

//go:embed report.css
var css string

// HTML returns the report's file.
func HTML(r doc.Report) ([]byte, error) {
	env, err := vugu.NewBuildEnv()
	if err != nil {
		return nil, fmt.Errorf("building the report: %w", err)
	}
	built := env.RunBuild(&parts.Page{Report: r})
	var page strings.Builder
	writeNode(&page, built, built.Out.Out[0])
	styled := strings.Replace(page.String(), "</head>", "<style>"+css+chart.CSS+"</style></head>", 1)
	return []byte("<!doctype html>\n" + strings.Map(harmless, styled)), nil
}

// harmless drops the control characters, since the file may be written to a terminal.
func harmless(r rune) rune {
	if unicode.IsControl(r) && !unicode.IsSpace(r) {
		return -1
	}
	return r
}

// Package report writes a report as one HTML file, with no script and no outside request.
package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"unicode"

	"github.com/vugu/vugu"
	"github.com/vugu/vugu/staticrender"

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
	style := &vugu.VGNode{Type: vugu.ElementNode, Data: "style"}
	style.AppendChild(&vugu.VGNode{Type: vugu.TextNode, Data: css + chart.CSS})
	built.Out.AppendCSS(style)

	out := bytes.NewBufferString("<!doctype html>\n")
	if err := staticrender.New(out).Render(built); err != nil {
		return nil, fmt.Errorf("rendering the report: %w", err)
	}
	return bytes.Map(harmless, out.Bytes()), nil
}

// harmless drops the control characters, since the file may be written to a terminal.
func harmless(r rune) rune {
	if unicode.IsControl(r) && !unicode.IsSpace(r) {
		return -1
	}
	return r
}

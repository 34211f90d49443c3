package engine

import (
	"path/filepath"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

func TestTextReportOfEverySample(t *testing.T) {
	for _, name := range logtest.Samples(t) {
		t.Run(name, func(t *testing.T) {
			e := loaded(filepath.Base(name), logtest.Sample(t, name))
			report := must(e.Report(ctx, view.View{}, doc.Text, raw))
			logtest.Golden(t, filepath.Join(logtest.Root(), "testdata", "reports", name+".txt"), report)
		})
	}
}

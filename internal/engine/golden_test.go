package engine

import (
	"path/filepath"
	"testing"

	"tokscope/internal/api"
	"tokscope/internal/logtest"
	"tokscope/internal/view"
)

func TestTextReportOfEverySample(t *testing.T) {
	for _, name := range logtest.Samples(t) {
		t.Run(name, func(t *testing.T) {
			e := loaded(filepath.Base(name), logtest.Sample(t, name))
			report := must(e.Report(ctx, view.View{}, api.Text, raw))
			logtest.Golden(t, filepath.Join(logtest.Root(), "testdata", "reports", name+".txt"), report)
		})
	}
}

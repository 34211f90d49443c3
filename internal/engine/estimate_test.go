package engine

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/compare"
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/hardware"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
	"tokscope/parse"
)

// statedDecode finds the decode speed that a sentence gives for a whole log, and so with no word on which requests it means.
var statedDecode = regexp.MustCompile(`(?:typical request decodes at|Decode runs at|decoded at(?: a steady)?|decode speed (?:is|was)) ([\d.,]+) tok/s(?:[,.]| and )`)

// The answer, the hardware check and Compare give the decode speed of the figure beneath them.
func TestDecodeSpeedHasOneEstimate(t *testing.T) {
	compared := 0
	for _, name := range logtest.Samples(t) {
		log := logtest.Sample(t, name)
		d := must(loaded(filepath.Base(name), log).Overview(ctx, view.View{}))
		var shown []string
		for _, f := range d.Figures {
			if f.Field == record.DecodeTPS && !strings.Contains(f.Value, "→") {
				shown = append(shown, f.Value)
			}
		}
		if len(shown) == 0 {
			continue
		}
		data := dataset.Of(logtest.Rows(t, log))
		answers := []*doc.Answer{d.Answer}
		if a := hardware.Assess(data, data.Groups()).Answer(); a != nil && data.Groups()[0].Kind != dataset.Benchmark {
			answers = append(answers, a) // of a sweep it takes one model's best setting, and names the model
		}
		for _, a := range answers {
			for _, stated := range statedDecode.FindAllStringSubmatch(a.Text+" "+a.Detail, -1) {
				compared++
				if !slices.Contains(shown, stated[1]) {
					t.Errorf("%s: %q stands above %v", name, stated[0], shown)
				}
			}
		}
		if groups := data.Groups(); len(groups) == 1 && groups[0].Kind == dataset.Traffic && len(shown) == 1 {
			twins := record.All(logtest.ReadAs(t, "a.log", log, parse.Options{}), logtest.ReadAs(t, "b.log", log, parse.Options{}))
			apart := dataset.New(twins, view.View{Inputs: map[view.Input]string{dataset.RelationInput: string(dataset.Alternatives)}})
			rows := compare.Run(apart, view.Comparison{By: "source", Value: "decode_tps"}).Rows
			if len(rows) == 2 && rows[0].BaseN == dataset.DecodeRuns(groups[0].Runs).Len() && human.Number(rows[0].BaseMedian) != shown[0] {
				t.Errorf("%s: Compare has %v, and the Overview %s", name, rows[0].BaseMedian, shown[0])
			}
		}
	}
	if compared < 30 {
		t.Errorf("only %d sentences were recognised", compared)
	}
}

package explore

import (
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// AgainstSteps charts the likeliest numbers against the field that counts a job's steps. It returns none if no field does.
func AgainstSteps(rows record.Rows, most int) []doc.Chart {
	p := proposer{sample: dataset.Sample(rows, shapeSample)}
	step := p.stepField()
	if step == "" {
		return nil
	}
	data := dataset.Of(rows)
	var charts []doc.Chart
	for _, name := range dataset.Results(p.sample) {
		if s := shapeOf(p.sample, name); len(charts) == most || name == step || s.distinct < 2 || dataset.IsCounter(name) {
			continue
		}
		answer := Ask(data, view.Question{X: step, Y: name, Colour: None, Panels: None, Chart: lineChart})
		for _, section := range answer.Document.Sections {
			charts = append(charts, section.Charts[0])
			charts[len(charts)-1].Size = doc.Third
		}
	}
	return charts
}

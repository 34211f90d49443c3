package answer

import (
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// factsAt returns what a maintainer would ask about the start of the engine to which a line belongs.
func factsAt(d *dataset.Dataset, at doc.Ref) []doc.Fact {
	setup := setupAt(d, at)
	if setup == nil {
		return nil
	}
	facts := []doc.Fact{
		{Label: "Engine", Value: setup.Engine},
		{Label: "Build", Value: setup.Build},
		{Label: "Versions", Value: optionsOf(setup, func(o record.Option) bool { return o.Kind == record.Version })},
		{Label: "Model", Value: setup.Model},
		{Label: "Architecture", Value: setup.Shape.Architecture},
		{Label: "Quantisation", Value: setup.Quant},
		{Label: "Draft model", Value: setup.DraftModel},
		{Label: "Devices", Value: setup.Device},
		{Label: "Options", Value: optionsOf(setup, func(o record.Option) bool { return o.Given && o.Kind != record.Version })},
	}
	if setup.Context > 0 {
		facts = append(facts, doc.Fact{Label: "Context", Value: human.Count(setup.Context)})
	}
	return slices.DeleteFunc(facts, func(f doc.Fact) bool { return f.Value == "" })
}

// setupAt returns the last start that began by a line, else the first of its source.
func setupAt(d *dataset.Dataset, at doc.Ref) *record.Setup {
	var found *record.Setup
	for _, system := range d.Systems() {
		for _, setup := range system.Setups {
			if system.SetupRef(setup).Source == at.Source && (found == nil || setup.Line <= at.Line && setup.Line > found.Line) {
				found = setup
			}
		}
	}
	return found
}

func optionsOf(setup *record.Setup, wanted func(record.Option) bool) string {
	const most = 30
	var options []string
	for _, o := range setup.Options {
		if wanted(o) && len(options) < most {
			options = append(options, o.Name+"="+dataset.Clip(o.Value))
		}
	}
	return strings.Join(options, ", ")
}

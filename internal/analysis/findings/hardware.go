package findings

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/analysis/hardware"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// remoteWarningTPS is the speed under which layers across a network are a warning. Above it they are only named.
const remoteWarningTPS = 10

func init() {
	register(rule{
		id: doc.IDSlowForHardware, section: speedRules, check: slowForHardware, label: "Slow",
		manual: manual{
			sentence:   "Decode is far slower than [the hardware allows](speed.md#is-this-speed-normal).",
			example:    "Decode runs at 14.2 tok/s, where the RTX 4090 should give 76 to 217.",
			thresholds: []string{fmt.Sprintf("A model's fastest setting is under %v of the usual range's low end.", human.WholePercent(hardware.SlowShare))},
			values:     []doc.ValueName{doc.ValueRatio},
			blindSpots: "It needs the device and the model, and never judges shared streams or drafts.",
		},
	}, rule{
		id: doc.IDMemoryTight, section: setupRules, check: memoryOvercommitted, label: "Memory tight",
		advice: []advice.Tip{advice.Say("Use a smaller model or quantisation."), advice.Say("Lower {}.", advice.Lower(advice.Context))},
		manual: manual{
			sentence:   "The model barely fits in memory.",
			example:    "The model needs 53,900 MiB, more than the 49,152 MiB that the GPU holds.",
			thresholds: []string{"A problem if its buffers exceed the GPU's memory; a warning if the engine says so."},
		},
	}, rule{
		id: doc.IDRemoteLayers, section: setupRules, check: remoteLayers, label: "Slow",
		manual: manual{
			sentence:   "Some layers lie on another machine, through llama.cpp's RPC.",
			example:    "Part of the model runs across the network.",
			thresholds: []string{fmt.Sprintf("A warning under %v tok/s.", remoteWarningTPS)},
		},
	})
}

func diagnosed(id doc.FindingID, severity doc.Severity, a hardware.Assessment, d hardware.Diagnosis) *report {
	at := a.At
	if id != doc.IDSlowForHardware && len(d.Lines) > 0 {
		at = doc.Ref{Source: a.SetupSource, Line: d.Lines[0]}
	}
	f := newReport(id, severity, at, a.Target())
	f.Title, f.Detail = d.Title, d.Detail
	if at.Source == a.SetupSource {
		f.cite(d.Lines...)
	}
	f.advise(d.Tips...)
	return f
}

func slowForHardware(s *source) []doc.Finding {
	if !hardware.MayKnowDevice(s.dataset, s.System) {
		return nil
	}
	var found []doc.Finding
	for _, a := range hardware.AssessSystem(s.dataset, s.System).Best() {
		if d, ok := a.Slowness(); ok {
			f := diagnosed(doc.IDSlowForHardware, doc.Warning, a, d)
			f.Values[doc.ValueRatio] = a.Measured / a.Expected
			found = append(found, f.Finding)
		}
	}
	return found
}

// assessedSetups bounds the work on a log with very many starts.
const assessedSetups = 20

func memoryOvercommitted(s *source) []doc.Finding {
	suspects := s.setupsWhere(func(u *record.Setup) bool { return u.Step == record.Ready && hardware.ExceedsDevice(u) })
	for _, u := range suspects[:min(len(suspects), assessedSetups)] {
		a := hardware.AssessSetup(s.dataset, s.System, u)
		if d, ok := a.Overcommit(); ok {
			f := diagnosed(doc.IDMemoryTight, doc.Problem, a, d)
			f.Values[doc.ValueCount] = float64(len(suspects))
			return f.done()
		}
	}
	events := s.Topic(record.TopicMemoryTight)
	if events.Len() == 0 {
		return nil
	}
	f := s.reportAll(doc.IDMemoryTight, doc.Warning, events)
	f.title("The model barely fits in memory")
	if needed, limit := events.At(0).Or(record.Needed, 0), events.At(0).Or(record.Limit, 0); needed > 0 && limit > 0 {
		f.say("It needs %s, and the limit is %s.", human.Bytes(needed), human.Bytes(limit))
	}
	return f.done()
}

func remoteLayers(s *source) []doc.Finding {
	setups := s.setupsWhere(func(u *record.Setup) bool { return slices.ContainsFunc(u.Memory, hardware.IsRemote) })
	if len(setups) == 0 {
		return nil
	}
	a := hardware.AssessSetup(s.dataset, s.System, setups[0])
	severity := doc.Note
	if a.Measured > 0 && a.Measured < remoteWarningTPS {
		severity = doc.Warning
	}
	f := diagnosed(doc.IDRemoteLayers, severity, a, a.Remote())
	f.Values[doc.ValueCount] = float64(len(setups))
	return f.done()
}

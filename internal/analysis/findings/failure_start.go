package findings

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// fallback reports that the model runs on the CPU although a GPU was wanted.
func (s *source) fallback(log *faultLog) []doc.Finding {
	faults := episode(slices.DeleteFunc(slices.Clone(log.faults), func(f record.Fault) bool { return f.Rank != record.Fallback }))
	if len(faults) == 0 {
		return nil
	}
	// One backend may fail and another work, and a later start may find the GPU.
	for _, u := range log.setups {
		if (u.Line > faults.lastLine() || u == log.setupAt(faults.lastLine())) && usesGPU(u) {
			return nil
		}
	}
	r := s.reportFault(log, doc.IDGPUUnusable, doc.Problem, faults, faults[0])
	r.cite(faults.lastLine())
	return r.done()
}

// unusedGPU reports a start that found a GPU and meant to put layers on it, yet loaded every weight into system memory.
// The engine says nothing when its GPU backend does not load.
func unusedGPU(s *source) []doc.Finding {
	if len(s.Setups) == 0 || slices.ContainsFunc(s.faultLogs, func(log *faultLog) bool { return len(s.fallback(log)) > 0 }) {
		return nil
	}
	u := s.Setups[len(s.Setups)-1]
	gpu, weights := slices.IndexFunc(u.Devices, isAGPU), weightsOf(u)
	if u.Step != record.Ready || gpu < 0 || u.GPULayers == 0 || len(weights) == 0 || usesGPU(u) || u.OverrideLine > 0 {
		return nil
	}
	r := s.reportSetup(doc.IDGPUUnusable, doc.Problem, u, weights[0].Line)
	r.Values[doc.ValueCount] = 1
	r.title("%s", withEngine("{engine} found the GPU, but the model runs on the CPU", u.Engine))
	r.say("It meant to put %s on the GPU, yet every weight was loaded into system memory. Usually the GPU backend's library did not load.",
		human.Plural(u.GPULayers, "layer"))
	r.cite(u.Devices[gpu].Line, u.OffloadLine)
	r.advise(
		advice.Say(withEngine("Install {engine} again with its GPU libraries, and remove any older copy of them.", u.Engine)),
		advice.Say("With {} the log shows where it looks for them.", advice.Enable(advice.Verbosity)),
	)
	return r.done()
}

// usesGPU goes by where the weights lie, since a GPU that was found may still not be used.
func usesGPU(u *record.Setup) bool {
	if weights := weightsOf(u); len(weights) > 0 {
		return slices.ContainsFunc(weights, func(a record.Allocation) bool { return !a.OnHost })
	}
	return slices.ContainsFunc(u.Devices, isAGPU)
}

// runsOnCPU is false where the log does not say.
func runsOnCPU(u *record.Setup) bool {
	if u == nil || usesGPU(u) {
		return false
	}
	mayBeAGPU := func(d record.Device) bool { return d.Backend != record.BackendCPU }
	return len(weightsOf(u)) > 0 || len(u.Devices) > 0 && !slices.ContainsFunc(u.Devices, mayBeAGPU)
}

func weightsOf(u *record.Setup) []record.Allocation {
	return slices.DeleteFunc(slices.Clone(u.Memory), func(a record.Allocation) bool { return a.Use != record.UseWeights || a.Bytes == 0 })
}

func isAGPU(d record.Device) bool { return d.Backend != record.BackendCPU && d.Backend != "" }

// ignoredOptions reports each option that the engine went on without.
func (s *source) ignoredOptions(log *faultLog) []doc.Finding {
	var all []doc.Finding
	var seen []string
	for _, f := range log.faults {
		if f.Rank != record.Ignored || f.Summary == "" || slices.Contains(seen, f.Summary) {
			continue
		}
		seen = append(seen, f.Summary)
		r := s.reportFault(log, doc.IDBadOption, doc.Warning, episode{f}, f)
		n := episode(log.faults).timesPrinted(f)
		r.Values[doc.ValueCount] = float64(n)
		r.say("It warned of this %s: %s.", times(n), shortened(f.Message))
		all = append(all, r.Finding)
	}
	return all
}

// mostEventShare is the share of its lines past which a log is one of warnings alone, and so does not show the steps that went well.
const mostEventShare = 0.5

// unfinishedStart reports a log that ends while the engine starts, with no error.
func unfinishedStart(s *source) []doc.Finding {
	if len(s.Setups) == 0 {
		return nil
	}
	u := s.Setups[len(s.Setups)-1]
	if u.Step == record.NoStep || u.Step == record.Ready {
		return nil
	}
	log := newFaultLog(s.System, s.Tables[len(s.Tables)-1], nil)
	if _, failed := s.failedAfter(u.Line); failed || len(log.workAfter(u.Line)) > 0 {
		return nil
	}
	if float64(s.Events.Len()) > mostEventShare*float64(log.table.Lines) {
		return nil
	}
	severity := doc.Warning
	if u.GPULayers < u.Layers {
		severity = doc.Note // such start-up lines are usually pasted to ask about the speed
	}
	r := s.reportSetup(doc.IDUnfinishedStart, severity, u, cmp.Or(u.StepLine, u.Line))
	r.title("The log ends while %s is %s", engineName(u.Engine), u.Step)
	r.say("It shows no error. The engine was still starting, or hangs there, or was killed, or the log was cut.")
	r.advise(startTips(u.Step)...)
	return r.done()
}

package findings

import (
	"cmp"
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// fallback reports that the model runs on the CPU although a GPU was wanted.
func (s *source) fallback(log *faultLog) []doc.Finding {
	faults := episode(slices.DeleteFunc(slices.Clone(log.faults), func(f record.Fault) bool { return f.Rank != record.Fallback }))
	if len(faults) == 0 || slices.ContainsFunc(log.setups, usesGPUAfter(faults.lastLine(), log)) {
		return nil
	}
	r := s.reportFault(log, doc.IDGPUUnusable, doc.Problem, faults, faults[0])
	r.cite(faults.lastLine())
	return r.done()
}

// usesGPUAfter tests for a start on a GPU that is under way at a line or comes later. One backend may fail and another work.
func usesGPUAfter(line int, log *faultLog) func(*record.Setup) bool {
	isGPU := func(d record.Device) bool { return d.Backend != record.BackendCPU && d.Backend != "" }
	onGPU := func(a record.Allocation) bool { return !a.OnHost && a.Bytes > 0 && a.Use != record.UseEstimate }
	return func(u *record.Setup) bool {
		current := u.Line > line || u == log.setupAt(line)
		return current && (slices.ContainsFunc(u.Devices, isGPU) || slices.ContainsFunc(u.Memory, onGPU))
	}
}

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
	if 2*s.Events.Len() > log.table.Lines {
		return nil // a log of warnings alone does not show the steps that went well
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

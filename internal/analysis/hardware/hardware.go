// Package hardware holds a measured decode speed against what the hardware allows, and says whether a model fits.
//
// Decoding a token reads every active weight, and the KV cache, once. So memory bandwidth sets a ceiling, and a few
// constants for each vendor give the usual range under it. Prefill, which compute bounds, is not judged.
package hardware

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// A Verdict says how a speed stands to the hardware.
type Verdict string

// The verdicts.
const (
	Slow    Verdict = "slow"
	Normal  Verdict = "normal"
	Unknown Verdict = "unknown"
)

const (
	// SlowShare is the share of the range's low end under which a speed is slow.
	SlowShare = 0.7
	// overCeiling is the multiple of the ceiling from which an assumption must be wrong.
	overCeiling = 1.05
	// mostGuessedShare is how large a guessed KV cache may be, beside the weights that a token reads.
	mostGuessedShare = 0.25
	// depthSample is how many runs give the typical depth.
	depthSample = 200
)

// An Assessment holds one setup's speed, at one depth, against its hardware.
type Assessment struct {
	Setup *record.Setup // never nil
	At    doc.Ref       // a record with about the measured speed
	// SetupSource is the log that has the start-up lines.
	SetupSource string
	Depth       float64
	Measured    float64 // 0 if the setup has no speed
	// Range is zero where there is no estimate. Where the model fits the GPUs and is not on them, it is theirs.
	Range
	Verdict Verdict

	run
	placed placement // as the log has it
	memory fit
	// offGPU says that the model fits the GPUs and is not on them.
	offGPU          bool
	shared, drafted bool // other streams ran beside it; speculation was on
	onlyLone        bool // the log has shared streams too, which Measured leaves out
	planned         bool // it is a benchmark's
	runs            record.Rows
}

// A Report is the assessments of some records.
type Report struct {
	Assessments []Assessment
	inputs      inputs
}

// maxAssessments bounds the work on a sweep with very many settings.
const maxAssessments = 2000

// Assess holds the decode speeds of some groups against the hardware: each setting of a benchmark, and each setup of a server.
func Assess(ds *dataset.Dataset, groups []*dataset.Group) Report {
	systemsOf := map[*record.Table][]*dataset.System{}
	for _, system := range ds.Systems() {
		for _, t := range system.Tables {
			systemsOf[t] = append(systemsOf[t], system)
		}
	}
	return assess(ds, groups, func(rows record.Rows) []dataset.Share {
		// BySystem looks at every system, which is too slow for each of thousands of logs.
		if sources := dataset.BySource(rows); len(sources) == 1 && len(systemsOf[rows.At(0).Table()]) == 1 {
			return []dataset.Share{{System: systemsOf[rows.At(0).Table()][0], Rows: rows}}
		}
		return ds.BySystem(rows)
	})
}

// AssessSystem is Assess for all the groups of one system.
func AssessSystem(ds *dataset.Dataset, system *dataset.System) Report {
	return assess(ds, system.Groups(), func(rows record.Rows) []dataset.Share { return []dataset.Share{{System: system, Rows: rows}} })
}

func assess(ds *dataset.Dataset, groups []*dataset.Group, bySystem func(record.Rows) []dataset.Share) Report {
	report := Report{inputs: readInputs(ds)}
	for _, g := range groups {
		for _, part := range partsOf(g, bySystem) {
			if len(report.Assessments) == maxAssessments {
				return report
			}
			if a := report.inputs.assessRuns(part.System, part.Rows, g.Kind == dataset.Benchmark); a.Measured > 0 {
				report.Assessments = append(report.Assessments, a)
			}
		}
	}
	return report
}

// MayKnowDevice reports, cheaply, whether anything names a system's hardware.
func MayKnowDevice(ds *dataset.Dataset, system *dataset.System) bool {
	in := readInputs(ds)
	return in.gpu != nil || len(in.metered) > 0 || slices.ContainsFunc(system.Setups, func(s *record.Setup) bool { return len(s.Devices) > 0 }) || in.memory != nil
}

// AssessSetup assesses one start of a system, whether or not it served a request.
func AssessSetup(ds *dataset.Dataset, system *dataset.System, setup *record.Setup) Assessment {
	in := readInputs(ds)
	runs := system.Completed.Where(func(r record.Row) bool { return system.SetupOf(r) == setup && r.Has(record.DecodeTPS) })
	if runs.Len() > 0 {
		return in.assessRuns(system, runs, false)
	}
	a := Assessment{run: in.newRun(setup, system.Setups, nil), At: system.SetupRef(setup), SetupSource: system.SetupRef(setup).Source}
	a.judge()
	return a
}

func (a *Assessment) judge() {
	a.Setup, a.Verdict = a.setup, Unknown
	a.placed = a.placement()
	a.memory = a.fit(a.placed)
	// Only the weights show that a model cannot have fitted: its KV cache may have been smaller than it seems.
	if excess := a.memory.weights + a.memory.compute - a.memory.free; a.placed.assumed && a.hasModel && a.memory.free > 0 && excess > 0 {
		a.placed = layersOnHost(excess / a.memory.weights)
		a.placed.assumed = true
	}
	a.offGPU = a.placed.usesHost() && a.memory.fits()
	if !a.hasModel || !a.hasGPU() && (a.judged().hostLayers < 1 || !a.hostKnown) {
		return
	}
	a.Range = a.estimate(a.judged(), a.Depth)
	switch {
	case a.Measured == 0 || a.doubt() != "":
	case a.Measured >= a.Low:
		a.Verdict = Normal
	case a.Measured < SlowShare*a.Low:
		a.Verdict = Slow
	}
}

// judged returns the placement that the range is for.
func (a Assessment) judged() placement {
	if a.offGPU {
		return placement{}
	}
	return a.placed
}

// doubt says why an estimate cannot judge the measured speed, or returns "".
func (a Assessment) doubt() string {
	under := a.Measured < a.Low
	switch p := a.judged(); {
	case len(a.remote) > 0:
		return "Some layers lie on another machine, whose speed the log does not show."
	case p.unclear:
		return "Some tensors stay in system memory, and the log does not say how many."
	case p.usesHost() && !a.hostKnown:
		return "Part of the model is in system memory, whose speed the log does not show."
	case a.model.cacheGuessed && a.model.kvElements(a.Depth)*a.elementBytes > mostGuessedShare*a.model.activeBytes():
		return "At this depth the KV cache matters, and the log does not give its size."
	case a.Measured > overCeiling*a.Ceiling && !a.drafted:
		return "The speed is over the ceiling, so the device or the model is not the one assumed, or drafts are in use."
	case under && a.shared:
		return "Other streams ran at the same time, which slows each one."
	case under && a.drafted:
		return "Speculative decoding was on, which can cost more than it gains."
	}
	return ""
}

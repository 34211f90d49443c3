// Package hardware holds a measured decode speed against what the hardware allows, and says whether a model fits.
//
// Decoding a token reads every active weight, and the KV cache, once. So memory bandwidth sets a ceiling, and a few
// constants for each vendor give the usual range under it. Prefill, which compute bounds, is not judged.
package hardware

import (
	"cmp"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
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
	// fewestTokens is the shortest reply whose speed is more than the cost of starting.
	fewestTokens = 16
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
	report := Report{inputs: readInputs(ds)}
	for _, g := range groups {
		for _, part := range partsOf(ds, g) {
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

// partsOf splits a group into the runs that share a system, a setup and their settings.
func partsOf(ds *dataset.Dataset, g *dataset.Group) []dataset.Share {
	var alike []record.Group
	switch g.Kind {
	case dataset.Windows:
		alike = []record.Group{{Rows: g.Runs}}
	case dataset.Traffic:
		runs := g.Runs
		if !runs.Any(record.DecodeTPS) {
			runs = g.Rows.OfKind(record.Progress)
		}
		alike = runs.GroupBy(record.Model.Name())
	case dataset.Benchmark, dataset.Report, dataset.LoadTest:
		alike = g.Repeats()
	case dataset.Readings:
	}
	var parts []dataset.Share
	for _, group := range alike[:min(len(alike), maxAssessments)] {
		for _, share := range ds.BySystem(group.Rows) {
			runs := share.Rows.Having(record.DecodeTPS)
			if g.Kind == dataset.Windows {
				runs = loneStreamWindows(share.Rows)
			}
			for _, rows := range bySetup(share.System, runs) {
				parts = append(parts, dataset.Share{System: share.System, Rows: rows})
			}
		}
	}
	return parts
}

// bySetup joins the starts that have the same setup.
func bySetup(system *dataset.System, runs record.Rows) []record.Rows {
	if len(system.Setups) == 0 && runs.Len() > 0 {
		return []record.Rows{runs}
	}
	codes := make([]int32, runs.Len())
	byStart, byKey := map[*record.Setup]int32{}, map[string]int32{}
	for i := range codes {
		setup := system.SetupOf(runs.At(i))
		code, seen := byStart[setup]
		if !seen {
			key := dataset.SetupKey(setup)
			if _, known := byKey[key]; !known {
				byKey[key] = int32(len(byKey))
			}
			code = byKey[key]
			byStart[setup] = code
		}
		codes[i] = code
	}
	return runs.Split(codes, len(byKey))
}

// loneStreamWindows returns the windows that one stream filled with decoding, whose throughput is therefore its speed.
func loneStreamWindows(windows record.Rows) record.Rows {
	wasAlone := false
	return windows.Where(func(r record.Row) bool {
		alone := r.Or(record.Running, 0) == 1
		filled := alone && wasAlone && r.Or(record.InputThroughput, 0) == 0 && r.Or(record.OutputThroughput, 0) > 0
		wasAlone = alone
		return filled
	})
}

// preferring returns the runs whose field is absent or within some bounds, or all if there are none.
func preferring(runs record.Rows, f record.Field, least, most float64) (kept record.Rows, found bool) {
	values := dataset.VectorOf(runs, f)
	outside := func(x float64) bool { return x < least || x > most }
	if !slices.ContainsFunc(values, outside) {
		return runs, true
	}
	var positions []int32
	for i, x := range values {
		if !outside(x) {
			positions = append(positions, int32(i))
		}
	}
	if len(positions) == 0 {
		return runs, false
	}
	return runs.Pick(positions), true
}

func (in inputs) assessRuns(system *dataset.System, runs record.Rows, planned bool) Assessment {
	first := runs.At(0)
	setup := system.SetupOf(first)
	a := Assessment{run: in.newRun(setup, system.Setups, &first), planned: planned, SetupSource: first.Source()}
	if setup != nil {
		a.SetupSource = system.SetupRef(setup).Source
	}
	speed := record.DecodeTPS
	if first.Kind() == record.Interval {
		speed = record.OutputThroughput
	}
	runs, alone := preferring(runs, record.Concurrency, 0, 1)
	runs, long := preferring(runs, record.OutputTokens, fewestTokens, math.MaxFloat64)
	if !long && !planned && first.Kind() == record.Request {
		return a.unmeasured()
	}
	a.runs, a.shared = runs, !alone
	a.drafted = runs.Any(record.DraftRate) || a.setup.DraftModel != ""
	a.Measured = dataset.EstimateOf(runs, speed.Name()).Median
	sample := dataset.Sample(runs, depthSample)
	var depths, distances []float64
	for r := range sample.All() {
		depths = append(depths, depthOf(r))
		distances = append(distances, max(r.Or(speed, 0)-a.Measured, a.Measured-r.Or(speed, 0)))
	}
	a.Depth, a.At = stats.Median(depths), doc.RefTo(sample.At(slices.Index(distances, slices.Min(distances))))
	a.judge()
	return a
}

func (a Assessment) unmeasured() Assessment {
	a.At = doc.RefTo(*a.row)
	a.judge()
	return a
}

// depthOf returns the tokens in a record's context while it decodes.
func depthOf(r record.Row) float64 {
	if usage, ok := r.Num(record.KVUsage); ok && r.Setup() != nil && !r.Has(record.ContextTokens) {
		return usage * float64(r.Setup().KVTokens)
	}
	depth := r.Or(record.ContextTokens, r.Or(record.PromptTokens, 0))
	if r.Kind() == record.Request && r.Traits().Class != record.Benchmark {
		depth += r.Or(record.OutputTokens, 0) / 2
	}
	return max(depth, 0)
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

// Main returns the assessment that speaks for the log: of a server, the setup with the most requests, and the later of equals;
// of a benchmark, its first model's fastest setting.
func (r Report) Main() (Assessment, bool) {
	if len(r.Assessments) == 0 {
		return Assessment{}, false
	}
	main := r.Assessments[0]
	if main.planned {
		return r.Best()[0], true
	}
	for _, a := range r.Assessments {
		if a.runs.Len() >= main.runs.Len() {
			main = a
		}
	}
	return main, true
}

// Best returns, for each model on each device, its fastest setting with one stream. A sweep tries poor settings on purpose.
func (r Report) Best() []Assessment {
	var best []Assessment
	place := map[[2]string]int{}
	for _, a := range r.Assessments {
		key := [2]string{a.model.name, a.deviceName()}
		i, seen := place[key]
		switch {
		case !seen:
			place[key] = len(best)
			best = append(best, a)
		case !a.shared && (best[i].shared || a.Measured > best[i].Measured):
			best[i] = a
		}
	}
	return best
}

// AppendJSONL appends a JSON object and a newline for each assessment.
func (r Report) AppendJSONL(b []byte) []byte {
	positive := func(x float64) record.Value {
		if x <= 0 {
			return record.Value{}
		}
		return record.Num(x)
	}
	text := func(s string) record.Value {
		if s == "" {
			return record.Value{}
		}
		return record.Str(s)
	}
	for _, a := range r.Assessments {
		memory := r.inputs.tried(a.memory)
		if memory.weights == 0 || memory.guessed {
			memory = fit{free: memory.free}
		}
		b = dataset.AppendKeyed(b, nil, nil, []dataset.Member{
			{Name: "source", Value: text(a.At.Source)},
			{Name: "line", Value: positive(float64(a.At.Line))},
			{Name: "device", Value: text(cmp.Or(a.deviceName(), a.unknownGPU))},
			{Name: "model", Value: text(a.model.name)},
			{Name: "context_tokens", Value: record.Num(a.Depth)},
			{Name: "decode_tps", Value: record.Num(a.Measured)},
			{Name: "ceiling_tps", Value: positive(a.Ceiling)},
			{Name: "expected_tps", Value: positive(a.Expected)},
			{Name: "low_tps", Value: positive(a.Low)},
			{Name: "high_tps", Value: positive(a.High)},
			{Name: "needed_bytes", Value: positive(memory.needed())},
			{Name: "free_bytes", Value: positive(memory.free)},
			{Name: "verdict", Value: text(string(a.Verdict))},
		})
	}
	return b
}

// tried returns a fit with the context and the KV cache type that the user wants to try.
func (in inputs) tried(f fit) fit {
	size := f.elementBytes
	if in.kvType != "" {
		size = elementBytes(in.kvType, in.kvType)
	}
	return f.with(cmp.Or(in.context, f.context), size)
}

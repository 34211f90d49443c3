package findings

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// mostCited is how many of a failure's other errors its finding points to.
const mostCited = 12

// A failure is the episodes that have one root cause and one outcome.
type failure struct {
	log     *faultLog
	episode episode // the first
	root    record.Fault
	outcome outcome
	again   []int // the roots of the others
	printed int   // how often the root's error is printed in all
}

// faultLogs returns each file of the source that has faults or starts.
func (s *source) faultLogs() []*faultLog {
	if len(s.table.Faults) == 0 && len(s.setups) == 0 {
		return nil
	}
	return []*faultLog{newFaultLog(s.table, s.rows, s.table.Faults, s.setups)}
}

// failures returns the log's failures, the latest first: an earlier one was often mended before the next start.
func (log *faultLog) failures() []*failure {
	var all []*failure
	for _, e := range log.episodes() {
		root, ok := e.root()
		if !ok || !log.concernsEngine(e) {
			continue
		}
		outcome := log.outcomeOf(e, root)
		i := slices.IndexFunc(all, func(f *failure) bool { return f.outcome == outcome && sameError(f.root, root) })
		if i < 0 {
			all = append(all, &failure{log: log, episode: e, root: root, outcome: outcome, printed: e.timesPrinted(root)})
			continue
		}
		all[i].again = append(all[i].again, root.Line)
		all[i].printed += e.timesPrinted(root)
	}
	slices.SortStableFunc(all, func(a, b *failure) int { return cmp.Compare(b.lastRoot(), a.lastRoot()) })
	return all
}

func (f *failure) lastRoot() int { return slices.Max(append([]int{f.root.Line}, f.again...)) }

// endsWork reports whether the engine stopped.
func (f *failure) endsWork() bool {
	return f.outcome == ended || f.outcome == didNotStart || f.outcome == died
}

// failedAfter returns the line of the first failure that stopped the engine at or after a line.
func (s *source) failedAfter(line int) (at int, ok bool) {
	for _, log := range s.faultLogs() {
		for _, f := range log.failures() {
			for _, root := range append([]int{f.root.Line}, f.again...) {
				if f.endsWork() && root >= line && (!ok || root < at) {
					at, ok = root, true
				}
			}
		}
	}
	return at, ok
}

// hasFailure reports whether a failure stopped the engine.
func (s *source) hasFailure() bool {
	_, ok := s.failedAfter(0)
	return ok
}

// failureFindings reports every id that a record.Cause names.
func failureFindings(s *source) []doc.Finding {
	var all []doc.Finding
	for _, log := range s.faultLogs() {
		for _, f := range log.failures() {
			if !s.reportsElsewhere(f) {
				all = append(all, s.reportFailure(f))
			}
		}
		all = slices.Concat(all, s.fallback(log), s.ignoredOptions(log))
	}
	return all
}

// reportsElsewhere reports whether the engine's reader knows the refusal too, so that the rules for
// context-overflow and kv-full, which know the requests, tell of it.
func (s *source) reportsElsewhere(f *failure) bool {
	if f.root.Cause != record.ContextOverflow || f.endsWork() {
		return false
	}
	return s.topics[record.TopicContextOverflow].Len() > 0 || f.log.hasServer() && s.topics[record.TopicKVFull].Len() > 0
}

// reportFault starts a finding at a fault, with its summary for a title.
func (s *source) reportFault(log *faultLog, id doc.FindingID, severity doc.Severity, e episode, root record.Fault) *report {
	target := advice.Target{Engine: cmp.Or(log.engine(), e.engine()), Setup: log.setupAt(root.Line)}
	if target.Setup != nil {
		target.Engine = cmp.Or(target.Setup.Engine, target.Engine)
	}
	target.Engine = record.OuterEngine(target.Engine, e.engine())
	r := s.reportAt(id, severity, root.Line, target)
	r.At.Source = log.table.Source
	r.Title = strings.TrimSuffix(withEngine(root.Summary, target.Engine), ".")
	r.Values[doc.ValueCount] = 1
	r.cite(root.Evidence...)
	r.advise(append([]advice.Tip{advice.Say(withEngine(root.Fix, target.Engine)).If(root.Fix != "")}, remedyTips(root, e.clues(), target)...)...)
	return r
}

func (s *source) reportFailure(f *failure) doc.Finding {
	id := doc.FindingID(f.root.Cause)
	if f.root.Cause == record.Crash && f.outcome == wentOn {
		id = doc.IDErrors
	}
	r := s.reportFault(f.log, id, doc.Problem, f.episode, f.root)
	r.Values[doc.ValueCount] = float64(1 + len(f.again))
	if r.Title == "" {
		r.title("%s “%s”", withEngine(quotingTitles[f.outcome], r.target.Engine), shortened(f.root.Message))
	}
	if r.Advice == "" && f.root.Cause == record.Crash {
		r.advise(unknownErrorTips(r.target.Engine, f.episode.engine() != "" || f.log.engine() != "")...)
	}
	r.sayFigures(f.root)
	r.sayClues(f.root, f.episode.clues())
	r.sayOutcome(f)
	r.sayConsequences(f)
	return r.Finding
}

// quotingTitles begin the title of an error that no signature knows.
var quotingTitles = map[outcome]string{
	ended:          "{engine} failed with",
	didNotStart:    "{engine} failed to start with",
	startedLater:   "{engine} failed to start with",
	died:           "{engine} crashed with",
	requestFailed:  "A request failed with",
	wentOn:         "{engine} logged the error",
	recovered:      "{engine} recovered from",
	afterInterrupt: "{engine} printed",
}

// sayOutcome sets how much the failure matters, and tells what came after it.
func (r *report) sayOutcome(f *failure) {
	later := f.log.workAfter(f.episode.lastLine())
	switch f.outcome {
	case ended:
		r.Failure = doc.Errored
	case didNotStart:
		r.Failure = doc.DidNotStart
	case died:
		r.Failure = doc.Died
		r.cite(lastOf(f.log.workBetween(0, f.root.Line))...)
	case requestFailed:
		r.Values[doc.ValueCount] = float64(f.printed)
		r.Severity = doc.Warning
		if f.printed > f.log.rows.OfKind(record.Request).Where(showsWork).Len() && len(later) == 0 {
			r.Severity, r.Failure = doc.Problem, doc.RequestsFailed
		}
	case wentOn:
		r.Values[doc.ValueCount] = float64(f.printed)
		r.Severity = doc.Warning
	case recovered:
		retry := f.episode[f.episode.lastOf(record.Retry)]
		r.Severity = doc.Note
		r.Title = strings.TrimSuffix(r.Title, ".") + ", and recovered"
		r.say("%s", retry.Summary)
		r.cite(retry.Line)
	case afterInterrupt:
		r.Severity = doc.Note
		r.title("%s", withEngine("{engine} printed an error while it was being stopped", r.target.Engine))
		r.say("It came after Ctrl-C, so no work was lost.")
		r.advise(advice.Say("Nothing needs to be done."))
		r.cite(f.episode[f.episode.lastOf(record.Interrupt)].Line)
	case startedLater:
	}
	if len(later) > 0 && f.outcome != recovered {
		r.say("Work went on afterwards, from line %s.", strconv.Itoa(later[0]))
		r.cite(later[0])
	}
	if len(f.again) > 0 {
		r.say("It happened %s, last at line %s.", times(int(r.Values[doc.ValueCount])), strconv.Itoa(f.lastRoot()))
		r.cite(f.again...)
	}
}

// lastOf returns the last of some lines, if there is one.
func lastOf(lines []int) []int { return lines[max(len(lines)-1, 0):] }

// sayConsequences folds the episode's other errors under its root.
func (r *report) sayConsequences(f *failure) {
	n := 0
	for _, other := range f.episode {
		if other.Line == f.root.Line || other.Rank < record.Consequence {
			continue
		}
		if other.Line > f.root.Line && !sameError(other, f.root) {
			n++
		}
		if n <= mostCited && len(r.Cited) < 4*mostCited {
			r.cite(other.Line)
			r.cite(other.Evidence...)
		}
	}
	switch {
	case n == 0 || !f.endsWork() || f.root.Rank < record.Unexplained:
	case n == 1:
		r.say("The error after it is a consequence.")
	default:
		r.say("The errors after it are consequences.")
	}
}

func (r *report) sayFigures(root record.Fault) {
	needed, limit := amount(root.Needed), amount(root.Limit)
	switch {
	case needed == "":
	case limit == "" && root.Cause == record.OutOfMemory:
		r.say("It asked for %s.", needed)
	case limit == "":
		r.say("It needs %s.", needed)
	case root.Cause == record.OutOfMemory:
		r.say("It asked for %s, and %s was free.", needed, limit)
	case root.Cause == record.KVTooSmall:
		r.say("One such request needs %s, and the cache has room for %s.", needed, limit)
	default:
		r.say("It asks for %s, and the limit is %s.", needed, limit)
	}
	if root.Offered.Value > 0 && root.Offered != root.Limit {
		r.say("By the engine's estimate, %s would fit.", amount(root.Offered))
	}
}

func amount(q record.Quantity) string {
	switch {
	case q.Value <= 0:
		return ""
	case q.Unit == record.Bytes:
		return human.Bytes(q.Value)
	}
	return human.Plural(q.Value, "token")
}

// memoryUses say what an allocation was for. The first that applies counts.
var memoryUses = []struct {
	clue record.Clues
	text string
}{
	{record.InSamplerWarmUp, "while it warmed up the sampler"},
	{record.InGraphCapture, "while it captured CUDA graphs"},
	{record.InKVCache, "for the KV cache"},
	{record.InWeights, "for the model's weights"},
	{record.InComputeBuffer, "for a compute buffer"},
}

// sayClues tells what the lines around the error add to it.
func (r *report) sayClues(root record.Fault, clues record.Clues) {
	switch root.Cause {
	case record.OutOfMemory:
		for _, use := range memoryUses {
			if clues.Has(use.clue) {
				r.say("The allocation failed %s.", use.text)
				break
			}
		}
		if u := r.target.Setup; stoppedFit(u) {
			r.say("An option that was set by hand stopped the automatic fit to free memory.")
			r.cite(u.Fit.Line)
		}
		if u := r.target.Setup; hasPipelineCopies(u, clues) {
			r.say("Pipeline parallelism keeps %s copies of that buffer.", human.Count(u.PipelineCopies))
			r.cite(u.CopiesLine)
		}
	case record.Crash:
		if clues.Has(record.InFlashAttention) {
			r.say("It happened in a flash-attention kernel.")
		}
		if root.Place != "" {
			r.say("It was raised in %s.", root.Place)
		}
	default:
	}
}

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
	if len(s.setups) == 0 {
		return nil
	}
	u := s.setups[len(s.setups)-1]
	if u.Step == record.NoStep || u.Step == record.Ready {
		return nil
	}
	logs := s.faultLogs()
	log := logs[len(logs)-1]
	if _, failed := s.failedAfter(u.Line); failed || len(log.workAfter(u.Line)) > 0 {
		return nil
	}
	severity := doc.Warning
	if u.GPULayers < u.Layers {
		severity = doc.Note // such start-up lines are usually pasted to ask about the speed
	}
	r := s.reportAt(doc.IDUnfinishedStart, severity, cmp.Or(u.StepLine, u.Line), advice.Target{Engine: u.Engine, Setup: u})
	r.title("The log ends while %s is %s", engineName(u.Engine), u.Step)
	r.say("It shows no error. The engine was still starting, or hangs there, or was killed, or the log was cut.")
	r.advise(startTips(u.Step)...)
	return r.done()
}

// withEngine fills in {engine}.
func withEngine(sentence, engine string) string {
	if rest, leads := strings.CutPrefix(sentence, "{engine}"); leads && engine == "" {
		sentence = "The program" + rest
	}
	return strings.ReplaceAll(sentence, "{engine}", engineName(engine))
}

func engineName(engine string) string {
	names := map[string]string{
		"": "the program", record.EngineOllama: "Ollama", record.EngineVLLM: "vLLM", record.EngineSGLang: "SGLang", record.EngineMLX: "MLX",
		record.EngineKobold: "KoboldCpp", record.EngineTabby: "TabbyAPI", record.EngineLMStudio: "LM Studio", record.EngineTGI: "TGI",
	}
	return cmp.Or(names[engine], engine)
}

// shortened cuts a message to fit a title.
func shortened(message string) string {
	const longest = 140
	if runes := []rune(message); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return strings.TrimSuffix(message, ".")
}

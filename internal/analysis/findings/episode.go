package findings

import (
	"cmp"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/record"
)

// A faultLog is what one file shows of an engine's failures, and of the work between them.
type faultLog struct {
	table  *record.Table
	rows   record.Rows
	faults []record.Fault
	setups []*record.Setup
	work   []int // the lines that show work done, in order
}

func newFaultLog(system *dataset.System, table *record.Table, faults []record.Fault) *faultLog {
	rows := system.Rows
	if len(system.Tables) > 1 {
		rows = rows.Where(func(r record.Row) bool { return r.Table().ID == table.ID })
	}
	log := &faultLog{table: table, rows: rows, faults: faults}
	for _, u := range system.Setups {
		if system.SetupRef(u).Source == table.Source {
			log.setups = append(log.setups, u)
		}
	}
	for _, kind := range []record.Kind{record.Request, record.Progress, record.Summary, record.Interval} {
		previous := 0
		for r := range rows.OfKind(kind).All() {
			if showsWork(r) && (kind != record.Interval || !log.diedBetween(previous, r.Line())) {
				log.work = append(log.work, r.Line())
			}
			previous = r.Line()
		}
	}
	slices.Sort(log.work)
	return log
}

// diedBetween reports whether the engine died between two lines and was not started again. A window over that time shows earlier work.
func (log *faultLog) diedBetween(after, before int) bool {
	since := episode(log.faults).before(before)
	since = since[len(since.before(after)):]
	return after > 0 && since.isFatal() && !log.startsBetween(after, before)
}

func showsWork(r record.Row) bool {
	if r.Kind() == record.Interval {
		return r.Or(record.OutputThroughput, 0) > 0 || r.Or(record.InputThroughput, 0) > 0
	}
	return r.Status() == record.OK
}

// workBetween returns the lines after one line and before another that show work done.
func (log *faultLog) workBetween(after, before int) []int {
	first, _ := slices.BinarySearch(log.work, after+1)
	end, _ := slices.BinarySearch(log.work, before)
	return log.work[first:max(first, end)]
}

func (log *faultLog) workAfter(line int) []int { return log.workBetween(line, log.table.Lines+1) }

// setupAt returns the start that a line belongs to, or nil.
func (log *faultLog) setupAt(line int) *record.Setup {
	var latest *record.Setup
	for _, u := range log.setups {
		if u.Line <= line {
			latest = u
		}
	}
	return latest
}

func (log *faultLog) startsBetween(after, before int) bool {
	u := log.setupAt(before - 1)
	return u != nil && u.Line > after && u.Step != record.NoStep
}

// engine returns the engine whose formats the log has, or "".
func (log *faultLog) engine() string {
	engine := ""
	for _, claim := range log.table.Formats {
		engine = record.OuterEngine(engine, claim.Traits.Engine)
	}
	return engine
}

// An episode is the faults that one failure printed.
type episode []record.Fault

// lateWork is how many lines of work another process may print between an error and its consequences.
const lateWork = 3

// episodes divides the faults wherever the engine did work or started again.
func (log *faultLog) episodes() []episode {
	var all []episode
	for _, f := range log.faults {
		if f.Rank == record.Fallback || f.Rank == record.Ignored {
			continue
		}
		if len(all) == 0 || log.parts(all[len(all)-1], f) {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], f)
	}
	return all
}

// parts reports whether a fault begins another episode than e.
func (log *faultLog) parts(e episode, f record.Fault) bool {
	work := len(log.workBetween(e.lastLine(), f.Line))
	if f.Rank <= record.Symptom {
		return work > lateWork || work > 0 && log.startsBetween(e.lastLine(), f.Line)
	}
	return work > 0 || e.isFatal() && log.startsBetween(e.lastLine(), f.Line) || log.startOutlived(e, f.Line)
}

// startOutlived reports whether the start that printed some errors came to a further step after them, and before a line.
// Another rank may come further although one has raised an exception, so then the start must have become ready.
func (log *faultLog) startOutlived(e episode, before int) bool {
	u := log.setupAt(e[0].Line)
	if u == nil || e.isFatal() || e.most().Stage == record.InRequest || u.StepLine <= e.lastLine() || u.StepLine >= before || u.Step != record.Ready && e.most().Place != "" {
		return false
	}
	refusedSince := func(r record.Row) bool {
		return r.Status() == record.Failed && r.Line() > e[0].Line && r.Line() < u.StepLine
	}
	return log.rows.OfKind(record.Request).Where(refusedSince).Len() == 0
}

func (e episode) lastLine() int { return e[len(e)-1].Line }

// extent counts the lines of the faults and their stack traces.
func (e episode) extent() (lines int) {
	for _, f := range e {
		lines += f.Extent
	}
	return lines
}

func (e episode) isFatal() bool {
	return slices.ContainsFunc(e, func(f record.Fault) bool { return f.Fatal })
}

// root returns the first of the faults that tell most, if any is a failure. An error that the engine
// retried after counts only where nothing later explains the failure.
func (e episode) root() (record.Fault, bool) {
	candidates := e
	if i := e.lastOf(record.Retry); i >= 0 && e[i:].most().Rank >= record.Unexplained {
		candidates = e[i:]
	}
	root := candidates.most()
	return root, root.Rank >= record.Consequence
}

func (e episode) most() record.Fault {
	return slices.MaxFunc(e, func(a, b record.Fault) int { return cmp.Compare(a.Rank, b.Rank) })
}

// lastOf returns the index of the last fault of a rank, or -1.
func (e episode) lastOf(rank record.FaultRank) int {
	for i, f := range slices.Backward(e) {
		if f.Rank == rank {
			return i
		}
	}
	return -1
}

// before returns the faults above a line.
func (e episode) before(line int) episode {
	n, _ := slices.BinarySearchFunc(e, line, func(f record.Fault, line int) int { return cmp.Compare(f.Line, line) })
	return e[:n]
}

// stage returns what the engine was doing, as the root shows it or else as any other fault does.
func (e episode) stage(root record.Fault) record.Stage {
	if root.Stage > record.InRequest {
		return root.Stage
	}
	stage := root.Stage
	for _, f := range e {
		stage = max(stage, f.Stage)
	}
	return stage
}

func (e episode) clues() (all record.Clues) {
	for _, f := range e {
		all |= f.Clues
	}
	return all
}

// engine returns the engine that the faults' wording shows, or "".
func (e episode) engine() (engine string) {
	for _, f := range e {
		engine = record.OuterEngine(engine, f.Engine)
	}
	return engine
}

// timesPrinted counts the faults that say what the root does.
func (e episode) timesPrinted(root record.Fault) (n int) {
	for _, f := range e {
		if sameError(f, root) {
			n += 1 + f.Repeats
		}
	}
	return n
}

func (e episode) lastPrinted(root record.Fault) (line int) {
	for _, f := range e {
		if sameError(f, root) {
			line = f.Line
		}
	}
	return line
}

// sameError reports whether two faults have one meaning, or where that is unknown, one place or wording.
func sameError(a, b record.Fault) bool {
	if a.Cause != b.Cause || a.Summary != b.Summary || a.Rank != b.Rank {
		return false
	}
	return a.Summary != "" || a.Message == b.Message || a.Place != "" && a.Place == b.Place
}

// An outcome is what came of an episode.
type outcome uint8

const (
	ended          outcome = iota // the work stopped, and the log does not show how far it had come
	didNotStart                   // and no later start worked
	startedLater                  // the start failed, and a later one worked
	died                          // while it served or ran
	requestFailed                 // and the server stayed up
	wentOn                        // the engine logged an error and did more work
	recovered                     // it tried another way, or the start went on regardless
	afterInterrupt                // it aborted while the user was stopping it
)

func (log *faultLog) outcomeOf(e episode, root record.Fault) outcome {
	stage, setup := e.stage(root), log.setupAt(root.Line)
	retry := e.lastOf(record.Retry)
	hasWorked := len(log.workBetween(0, root.Line)) > 0 || setup != nil && setup.Step == record.Ready
	worksLater := len(log.workAfter(e.lastLine())) > 0
	switch {
	case root.Cause == record.Crash && e.before(root.Line).lastOf(record.Interrupt) >= 0:
		return afterInterrupt
	case retry >= 0 && e[retry:].most().Rank < record.Consequence, log.startOutlived(e, log.table.Lines+1):
		return recovered
	case stage == record.InStartUp && worksLater && !e.isFatal() && !dataset.HasServer(log.table):
		return recovered
	case stage == record.InStartUp && worksLater:
		return startedLater
	case stage == record.InStartUp && !worksLater:
		return didNotStart
	case stage == record.InRequest && !e.isFatal():
		return requestFailed
	case !e.isFatal() && (worksLater || countEntries(log.rows.OfKind(record.Other), e.lastLine()) >= manyEntries):
		return wentOn
	case stage == record.InInference, hasWorked && (e.isFatal() || root.Cause == record.OutOfMemory):
		return died
	case hasWorked && dataset.HasServer(log.table):
		return requestFailed
	case setup != nil && setup.Step != record.NoStep && !hasWorked:
		return didNotStart
	}
	return ended
}

const (
	// fewEntries is how many of its own entries make a log with no engine in it more than a pasted error.
	fewEntries = 3
	// pasteHead and pasteTail are how many lines a pasted error may have before and after it.
	pasteHead, pasteTail = 200, 30
	// manyEntries is how many entries after an error show that a program outlived it.
	manyEntries = 20
)

// countEntries counts the plain entries after a line that have a time or a level, up to manyEntries.
func countEntries(rows record.Rows, line int) int {
	n := 0
	for i := rows.Len() - 1; i >= 0 && n < manyEntries && rows.At(i).Line() > line; i-- {
		r := rows.At(i)
		_, timed := r.Num(record.TimeS)
		if r.Traits().Class == record.General && (timed || r.Text(record.Level) == record.Info) {
			n++
		}
	}
	return n
}

// concernsEngine tells an engine's failure, or a pasted error, from an error in an ordinary log.
func (log *faultLog) concernsEngine(e episode) bool {
	isEngines := func(f record.Fault) bool { return !f.Common }
	before, after := e[0].Line-e[0].Extent, log.table.Lines-e.lastLine()-e[len(e)-1].Extent
	isPasted := before < pasteHead && after < pasteTail && countEntries(log.rows, 0) < fewEntries
	endsInDeath := before < pasteHead && after < closingLines && e.isFatal()
	return log.engine() != "" || slices.ContainsFunc(e, isEngines) || isPasted || endsInDeath
}

package llamacpp

import (
	"bytes"

	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// bareTiming reads a line of a timing block that names no slot.
func (s *source) bareTiming(m *message) bool {
	if m.function != nil && string(m.function) != "print_timings" {
		return false
	}
	if m.starts("draft acceptance rate =") && dialect.Has(m.body, "accepted /") {
		if t := s.runOf(m).timed; t != nil {
			t.cite(m.line.Number)
			readAcceptance(t, m)
		}
		return true
	}
	stage, rest, ok := cutStage(m.body)
	if !ok {
		return false
	}
	figures := parseTiming(rest)
	if (stage == totalStage || figures.tokens == unknown && !m.line.Unended) && !s.adjacent && !s.awaitsTiming(m, stage) {
		return false // any program might print this
	}
	if opensPerfBlock(m) {
		return false
	}
	r := s.runOf(m)
	if stage == evalStage && r.timed == nil && lostItsPrompt(m) {
		stage = promptStage
	}
	switch t := r.timed; {
	case t != nil && t.timings.follows(stage):
	case t != nil && t.header > t.last.line: // the same id again, as in two excerpts
		r.timed = r.replace(t.slot, t.id)
	default:
		r.timed = r.unnamedTask()
	}
	if figures.seen {
		r.addTiming(r.timed, stage, figures)
	}
	return true
}

// blockLines is how far apart the lines of one timing block lie at most.
const blockLines = 8

// awaitsTiming reports whether a block that began a few lines before m lacks that stage.
func (s *source) awaitsTiming(m *message, stage stage) bool {
	p := s.find(m.line.Stream, m.port)
	return p != nil && p.run.timed != nil && p.run.timed.timings.follows(stage) && m.line.Number-p.run.now.line <= blockLines
}

// unnamedTask returns the task that a block with no header belongs to: the only busy one, or a new one.
func (r *run) unnamedTask() *task {
	if len(r.busy) == 1 {
		return r.busy[0]
	}
	r.flush(r.unslotted)
	r.unslotted = r.newTask(noSlot, noTask)
	return r.unslotted
}

// lostItsPrompt reports whether a line that begins with "eval time" is a prompt's line that was cut
// after its first word. It is if each total below it has an eval line without it.
func lostItsPrompt(m *message) bool {
	if !scan.HasPrefix(bytes.TrimPrefix(m.line.Text, []byte(" ")), "eval time") {
		return false
	}
	evals, totals := 0, 0
	for l := range m.line.Ahead() {
		if !dialect.Has(l.Text, " time") {
			break
		}
		if dialect.Has(l.Text, "total time") {
			totals++
			continue
		}
		if totals > 0 {
			break
		}
		if dialect.Has(l.Text, "eval time") && !dialect.Has(l.Text, "prompt eval") {
			evals++
		}
	}
	return evals == max(totals, 1)
}

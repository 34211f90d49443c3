package llamacpp

import (
	"bytes"
	"strings"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
	"tokscope/parse/internal/format"
)

const serverFormat = "llama-server"

func newServer(sink *format.Sink) format.Reader {
	s := sourceOf(sink)
	s.server = s.newTool(serverFormat, serverProgram{s})
	return s.server
}

// serverProgram keeps no state of its own, since a server's is that of its run.
type serverProgram struct{ s *source }

func (p serverProgram) line(m *message) bool { return p.s.serverLine(m) }

func (serverProgram) finish() {}

func (s *source) serverLine(m *message) bool {
	if m.speaker == plain && m.line.Number <= s.quotedThrough {
		return true
	}
	if m.speaker == plain {
		return s.bareTiming(m) || s.structuredLine(m) || s.earlySlotLine(m) || s.swapLine(m) || s.studioLine(m)
	}
	r := s.runOf(m)
	r.beginDump(m)
	switch {
	case m.speaker == server:
		if !serviceRules.apply(r, m, m.body) && !r.routerLine(m) {
			r.libraryLine(m)
		}
	case m.task == noTask && !r.nameTimedTask(m):
		if !idleSlotRules.apply(r, m, m.body) {
			r.trouble(m, noTask)
		}
	case !taskRules.apply(r, m, m.body):
		r.otherTaskLine(m)
	}
	return true
}

// nameTimedTask gives a timing line the id of its slot's task, which ik_llama.cpp has cleared by then.
func (r *run) nameTimedTask(m *message) bool {
	if !dialect.Has(m.text[:len(m.text)-len(m.body)], "print_timing") {
		return false
	}
	if m.slot < len(r.slots) && r.slots[m.slot] != nil {
		m.task = r.slots[m.slot].id
	}
	return true
}

// routine is the lines that every request prints, some at level W, and that say nothing more.
var routine = ignoring(
	"all slots are idle", "- saving prompt", "- prompt ", "- cache state", "updating prompt cache", "response:",
	"Chat format", "no tokens to decode", "sampler chain", "need to evaluate at least", "n_past was set to", "Checking checkpoint",
	"created context checkpoint", "init sampler", "graphs reused", "graph reallocs", "acc per pos", "prompt done", "prompt processing done",
	"saving idle slot", "clearing prompt",
)

// serviceRules read the lines of the server as a whole.
var serviceRules = newRules([]rule{
	{"request:", readAccess},
	{"done request:", readAccess},
	{"- looking for better prompt", readBetterPrompt},
	{"- found better prompt", readBetterPrompt},
	{"- prompt state size", func(r *run, m *message, _ []byte) { r.libraryLine(m) }},
}, routine)

// idleSlotRules read the lines of a slot that has no task yet.
var idleSlotRules = newRules([]rule{
	{"selected slot by", readChoice},
	{"new slot", func(r *run, m *message, _ []byte) {
		r.setCount("n_ctx_slot", &r.setup.Context, m.count("n_ctx_slot =", "n_ctx ="))
	}},
}, routine)

// taskRules read the lines that name a task. Of those with one first letter, the most frequent come first.
var taskRules = newRules([]rule{
	{"n_gen =", func(r *run, m *message, rest []byte) { r.decodePoint(m, rest, 1) }},
	{"n_decoded =", func(r *run, m *message, rest []byte) { r.decodePoint(m, rest, 0) }},
	{"n_tokens =", readBatchStart},
	{"cached n_tokens =", readBatchStart},
	{"kv cache rm [", readBatchStart},
	{"new prompt", readNewPrompt},
	{"n_past =", readMatch},
	{"processing task", func(r *run, m *message, _ []byte) { r.launch(m.slot, m.task) }},
	{"prompt eval time =", timingOf(promptStage)},
	{"eval time =", timingOf(evalStage)},
	{"generation eval time =", timingOf(evalStage)},
	{"total time =", timingOf(totalStage)},
	{"prompt processing,", readPrefillPoint},
	{"PP,", readPrefillPoint},
	{"prompt processing progress", readQueuedBatch},
	{"stop processing", readRelease},
	{"draft acceptance", func(r *run, m *message, _ []byte) { readAcceptance(r.task(m.slot, m.task), m) }},
	{"selected slot by", readChoice}, // some builds name the slot's last task here
	{"old: ...", func(r *run, m *message, rest []byte) { r.task(m.slot, m.task).oldText = r.quotedTokens(m, rest) }},
	{"new: ...", func(r *run, m *message, rest []byte) { r.task(m.slot, m.task).newText = r.quotedTokens(m, rest) }},
}, routine)

// otherTaskLine reads a task's line that no rule knows.
func (r *run) otherTaskLine(m *message) {
	switch b := m.body; {
	case len(b) == 0: // the header of a block whose lines have no prefix
		r.timed = r.task(m.slot, m.task)
		r.timed.header = r.now.line
	case len(bytes.Trim(b, "0123456789 ")) == 0: // the quoted tokens again, by number
	case dialect.HasAny(b, "tokens per second", " t/s"):
		dialect.Unread(r.s.Sink, m.line, "A timing line of llama-server")
	default:
		r.trouble(m, m.task)
	}
}

func readChoice(r *run, m *message, _ []byte) {
	r.choice = choice{true, m.slot, [2]int{r.now.line}, orMissing(m.after("sim_best =")), orMissing(m.after("f_keep ="))}
}

func readBetterPrompt(r *run, m *message, _ []byte) {
	r.choice.similarity, r.choice.lines[1] = orMissing(m.after("sim =")), r.now.line
}

func readNewPrompt(r *run, m *message, _ []byte) {
	r.task(m.slot, m.task).whole = m.count("task.n_tokens =", "n_prompt_tokens =")
	r.setCount("n_ctx_slot", &r.setup.Context, m.count("n_ctx_slot ="))
}

// readBatchStart reads "kv cache rm [512, end)" and "n_tokens = 512, memory_seq_rm [512, end)".
func readBatchStart(r *run, m *message, _ []byte) {
	if t := r.taskInProgress(m.slot, m.task); !t.reuseTold {
		t.cite(r.now.line)
		t.resumeAt(m.count("rm ["))
	}
}

// readMatch reads "n_past = 512, ..., pos_min = 0", which says how much of the prompt the slot holds.
func readMatch(r *run, m *message, rest []byte) {
	if !dialect.Has(rest, "pos_min") {
		r.otherTaskLine(m)
		return
	}
	r.task(m.slot, m.task).matched = toCount(m.number(rest))
}

func readRelease(r *run, m *message, rest []byte) {
	r.release(r.task(m.slot, m.task), m, m.count("n_tokens =", "n_past ="), scan.Contains(rest, "truncated = 1"))
}

func timingOf(s stage) action {
	return func(r *run, m *message, rest []byte) { r.taskTiming(m.slot, m.task, s, rest) }
}

// quotedTokens returns the ten tokens that LLAMA_SERVER_SLOTS_DEBUG prints around a change, which may hold newlines.
func (r *run) quotedTokens(m *message, first []byte) string {
	const mostLines = 10
	parts := []string{string(first)}
	for l := range m.line.Ahead() {
		if dialect.Has(l.Text, "| task ") {
			r.s.quotedThrough = l.Number - 1
			return strings.Join(parts, "\n")
		}
		if len(parts) == mostLines {
			break
		}
		parts = append(parts, string(l.Text))
	}
	return parts[0]
}

// resumeAt notes where a batch of the prompt begins. Only a task's first batch begins at the end of what is reused.
func (t *task) resumeAt(position int) {
	if position != unknown && !t.reuseTold && (t.launched || t.whole != unknown) {
		t.reused, t.reuseTold = position, true
	}
}

func (r *run) taskTiming(slot, id int, s stage, rest []byte) {
	t := r.task(slot, id)
	if !t.timings.follows(s) {
		t = r.replace(t.slot, id)
	}
	if figures := parseTiming(rest); figures.seen {
		r.addTiming(t, s, figures)
	}
}

// readAcceptance reads "= 0.85088 (97 accepted / 114 generated), mean len = 2.70" and "= 45.7% (4828 / 10563 accepted)".
func readAcceptance(t *task, m *message) {
	accepted, drafted := m.count("("), m.count("/")
	if accepted == unknown || drafted == unknown {
		return
	}
	t.accepted, t.drafted = accepted, drafted
	for _, phrase := range [...]string{"mean len =", "mean acceptance length ="} {
		if rest, ok := scan.After(m.body, phrase); ok {
			// It is printed with two decimals, so with both it is whole even at the end of the log.
			if length, n := scan.Measure(rest); n > 0 && (halfUnit(rest[:n]) < 0.01 || !m.line.Unended) {
				t.draftLength = length
			}
		}
	}
}

func (r *run) release(t *task, m *message, held int, truncated bool) {
	if t.released {
		return
	}
	t.released, t.held = true, held
	r.idle(t)
	if !given(t.last.seconds) {
		t.last.seconds, t.last.wall = r.now.seconds, r.now.wall
	}
	if !truncated || t.shifted || t.cutTold {
		return
	}
	if !t.launched {
		t.held = unknown // a shift may lie before the start of the log
	}
	d := r.event(record.Warning, record.TopicTruncated, bytes.TrimSpace(m.body), t.id)
	d.Set(record.Limit, dialect.Positive(r.setup.Context))
	r.s.Add(d)
}

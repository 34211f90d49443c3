package llamacpp

import (
	"slices"

	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect"
)

const (
	noTask   = -1
	noSlot   = -1
	maxSlots = 1024
	// draftSlack is how many drafted tokens a slot may hold or lack when it is released.
	draftSlack = 64
)

// serving is a server's requests in flight.
type serving struct {
	slots     []*task // each slot's latest; it stays until the next, since lines follow its release
	busy      []*task
	awaiting  []*task // they have left their slots, and their access lines may follow
	routes    bool    // it is a router, whose requests are in its children's lines
	timed     *task   // whom timing lines with no id belong to
	unslotted *task   // a block that named no slot
	choice    choice
	ended     [32]int // 1 + the ids of the last tasks that completed or failed
	endedAt   int
	generates bool // a request has printed timings
	embeds    bool // a request has asked for embeddings or a ranking
}

// A choice is what the server said on picking a slot, before the task has an id there.
type choice struct {
	made       bool
	slot       int
	lines      [2]int  // the one that says so, and a later one that found a better prompt
	similarity float64 // the share of the new prompt that the slot holds
	kept       float64 // the share of what it holds that the prompt uses
}

// A task is a request being read.
type task struct {
	id, slot  int
	launched  bool // its start is in the log
	start     float64
	startedAt int    // the line that printed that time
	last      moment // its first timing line, else the latest
	status    record.Status
	header    int   // the line of the last header of its timing block, or 0
	lines     []int // that gave it values

	access           *record.Draft // the request as its access line tells of it, or nil
	accessTimed      bool          // that line is a proxy's, and has the time that the client waited
	oldText, newText string        // around the place where its prompt changed

	whole     int // tokens of the prompt, reused or not
	reused    int
	matched   int
	held      int // in the slot on release
	choice    choice
	reuseTold bool // a line gave reused
	released  bool
	abandoned bool // if it has no timings, that is because its client left
	shifted   bool
	cutTold   bool
	rollback  bool

	timings           block
	drafted, accepted int
	draftLength       float64

	peak, recentPeak int // busy slots, over the request and since its last point
	progress
}

func (r *run) newTask(slot, id int) *task {
	var t *task
	if n := len(r.s.spare); n > 0 {
		t, r.s.spare = r.s.spare[n-1], r.s.spare[:n-1]
	} else {
		t = &task{}
	}
	*t = task{
		id: id, slot: slot, start: missing, last: r.now, status: record.Unfinished,
		whole: unknown, reused: unknown, matched: unknown, held: unknown, drafted: unknown, draftLength: missing,
		progress: progress{points: t.points[:0]}, lines: t.lines[:0],
	}
	r.started = true
	r.reach(record.Ready)
	return t
}

// task returns the slot's task with that id, ending the one before it. The current line gives it a value.
func (r *run) task(slot, id int) *task {
	t := r.taskInProgress(slot, id)
	t.cite(r.now.line)
	return t
}

func (t *task) cite(line int) {
	const mostLines = 64
	switch n := len(t.lines); {
	case n > 0 && (n == mostLines || t.lines[n-1] == line):
		t.lines[n-1] = line
	default:
		t.lines = append(t.lines, line)
	}
}

// taskInProgress is task for a line that is a record of its own.
func (r *run) taskInProgress(slot, id int) *task {
	slot = min(slot, maxSlots-1)
	for len(r.slots) <= slot {
		r.slots = append(r.slots, nil)
	}
	t := r.slots[slot]
	if t == nil || t.id != id {
		t = r.replace(slot, id)
	}
	if !t.timings.any() {
		t.last = r.now
	}
	return t
}

func (r *run) replace(slot, id int) *task {
	if last := r.slots[slot]; last != nil {
		// Older servers print nothing else when a client leaves. Embeddings have no timings either.
		last.abandoned = last.header == 0 && (r.generates && !r.embeds || last.whole != unknown && last.held > last.whole)
		r.retire(last)
	}
	t := r.newTask(slot, id)
	r.slots[slot], r.busy = t, append(r.busy, t)
	for _, other := range r.busy {
		other.peak, other.recentPeak = max(other.peak, len(r.busy)), max(other.recentPeak, len(r.busy))
	}
	return t
}

func (r *run) launch(slot, id int) {
	t := r.task(slot, id)
	if t.launched || t.released || t.timings.any() { // the same id again, as in two excerpts
		t = r.replace(t.slot, id)
	}
	t.launched, t.start, t.startedAt = true, r.now.seconds, r.now.timedAt
	t.cite(r.now.line)
	if r.choice.made && r.choice.slot == slot {
		t.choice = r.choice
	}
	if id == 0 {
		t.reused = 0 // a server that has just started holds nothing; a later line may still say otherwise
	}
	r.choice.made = false
}

// withID returns the task with an id, if a slot still has it.
func (r *run) withID(id int) *task {
	for _, t := range r.slots {
		if t != nil && t.id == id {
			return t
		}
	}
	return nil
}

// idle takes a task off the busy ones.
func (r *run) idle(t *task) {
	if i := slices.Index(r.busy, t); i >= 0 {
		r.busy = slices.Delete(r.busy, i, i+1)
	}
}

func (r *run) markEnded(id int) {
	r.ended[r.endedAt], r.endedAt = id+1, (r.endedAt+1)%len(r.ended)
}

func (r *run) hasEnded(id int) bool { return slices.Contains(r.ended[:], id+1) }

func (r *run) addTiming(t *task, s stage, figures timing) {
	if !t.timings.any() {
		t.last = r.now
		r.idle(t)
		r.markEnded(t.id)
	}
	t.timings[s], r.generates = figures, true
	t.cite(r.now.line)
	r.s.noteTiming(r.now.line, s, figures)
}

func (r *run) closeTasks() {
	for _, t := range slices.Concat(r.awaiting, r.slots) {
		r.flush(t)
	}
	r.flush(r.unslotted)
	r.awaiting, r.slots = nil, nil
}

// flush adds a task's records. t may be nil.
func (r *run) flush(t *task) {
	if t == nil {
		return
	}
	r.idle(t)
	if r.timed == t {
		r.timed = nil
	}
	if r.unslotted == t {
		r.unslotted = nil
	}
	defer dialect.GoBackTo(r.s.Sink, t.last.line).Restore()
	t.settlePrompt()
	r.addPoints(t)
	// The last lines of a request that ended before the log began say nothing about it.
	if t.launched || t.accessTimed || t.timings.any() || t.status != record.Unfinished || !t.released && (t.pointed || t.whole != unknown) {
		r.addRequest(t)
	}
	r.s.spare = append(r.s.spare, t)
}

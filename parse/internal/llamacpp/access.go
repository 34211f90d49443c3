package llamacpp

import (
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/parse/internal/dialect"
)

// An access line names no task. It is matched to one by where it stands, and by its duration if it has one.
const (
	// answerLines is how far below a task's last line its access line may stand.
	answerLines = 40
	// maxAwaiting bounds the tasks that have left their slots and may yet get an access line.
	maxAwaiting = 8
	// clockSlack is how much longer than its access line says a task may seem to have taken, in seconds.
	clockSlack = 0.1
)

// readAccess reads the server's own "request: POST /v1/chat/completions 127.0.0.1 200".
func readAccess(r *run, m *message, rest []byte) {
	var a dialect.Access
	a.Method, rest = dialect.Word(rest)
	a.Path, rest = dialect.Word(rest)
	a.Client, rest = dialect.Word(rest)
	a.Status = toCount(m.number(rest))
	r.access(m, a, missing)
}

// access gives an access line to its task. One with no task is a request of its own if it failed,
// or if the log has no other lines about requests.
func (r *run) access(m *message, a dialect.Access, seconds float64) {
	r.embeds = r.embeds || a.Embeds()
	if !a.Generates() || a.Status == unknown {
		return
	}
	d := r.s.Draft(r.formatOf(serverFormat), record.Request, r.now.line)
	a.Fill(d)
	d.Set(record.TotalS, seconds)
	isProxy := given(seconds)
	switch {
	case isProxy && r.s.Answer(d, m.line), !isProxy && r.answerOwn(d):
	case d.Status == record.OK && (len(r.slots) > 0 || r.unslotted != nil || r.routes || !isProxy && r.launchFollows(m)):
		r.s.Drop(d)
	default:
		r.place(d, r.now)
		d.Set(record.StartS, r.now.seconds-seconds)
		r.s.Add(d)
	}
}

// launchFollows reports whether a task starts soon after m. Some builds log a streamed request as it arrives.
func (r *run) launchFollows(m *message) bool {
	for l := range m.line.Ahead() {
		if dialect.Has(l.Text, "| task ") {
			return true
		}
	}
	return false
}

// answerOwn matches the server's own access line, which some builds print when a stream begins and
// others when it ends, and reports whether it found a task.
func (r *run) answerOwn(d *record.Draft) bool {
	t := r.lastEnded(d)
	if t == nil && d.Status == record.OK {
		if i := slices.IndexFunc(r.busy, func(t *task) bool { return t.access == nil }); i >= 0 {
			t = r.busy[i]
		}
	}
	if t == nil || d.Status != record.OK && t.status == record.Unfinished && t.timings.any() {
		return false
	}
	t.access = d
	return true
}

// Answer matches the access line of a program in front of the server, and reports whether it found a task.
func (s *source) Answer(d *record.Draft, l *text.Line) bool {
	for _, p := range s.processes {
		r := p.run
		t := r.lastEnded(d)
		if t == nil {
			t = r.endingSoon(d, l)
		}
		if t == nil {
			continue
		}
		t.accessTimed = true
		if t.access != nil { // the server's own line, which names the proxy as its client
			d.Cite(t.access.Line)
			s.Drop(t.access)
		}
		t.access = d
		return true
	}
	return false
}

// lastEnded returns the task that ended last, just above an access line, and could be its request.
func (r *run) lastEnded(d *record.Draft) *task {
	seconds, timed := d.Num(record.TotalS)
	var last *task
	for _, tasks := range [...][]*task{r.awaiting, r.slots, {r.unslotted}} {
		for _, t := range tasks {
			switch {
			case t == nil, !t.hasEnded(), t.accessTimed, t.access != nil && !timed, d.Line-t.lastLine() > answerLines:
			case timed && t.timings[totalStage].seconds > seconds+clockSlack:
			case timed && d.Status == record.Failed && seconds < t.timings[totalStage].seconds:
			case last == nil, t.lastLine() > last.lastLine():
				last = t
			}
		}
	}
	return last
}

// endingSoon returns a busy task whose end follows an access line: the server notices late that a client has left.
func (r *run) endingSoon(d *record.Draft, l *text.Line) *task {
	const leastSeconds = 0.1 // a quicker answer is a refusal
	if seconds, _ := d.Num(record.TotalS); seconds < leastSeconds {
		return nil
	}
	var next message
	for ahead := range l.Ahead() {
		next.parse(ahead, ahead.Text)
		id := noTask
		switch {
		case next.starts("cancel task"):
			id = next.count("id_task =")
		case next.speaker == slot && next.starts("stop processing") && d.Status == record.OK:
			id = next.task
		case dialect.Has(ahead.Text, "POST "):
			return nil
		}
		if t := r.withID(id); id != noTask && t != nil && !t.accessTimed {
			return t
		}
	}
	return nil
}

func (t *task) hasEnded() bool { return t.released || t.timings.any() || t.status != record.Unfinished }

func (t *task) lastLine() int {
	if len(t.lines) == 0 {
		return t.last.line
	}
	return max(t.last.line, t.lines[len(t.lines)-1])
}

// retire takes a task out of its slot. The next may start before the access line of this one is printed.
func (r *run) retire(t *task) {
	if !t.hasEnded() || t.accessTimed {
		r.flush(t)
		return
	}
	r.idle(t)
	r.awaiting = append(r.awaiting, t)
	for len(r.awaiting) > 0 && (len(r.awaiting) > maxAwaiting || r.now.line-r.awaiting[0].lastLine() > answerLines) {
		r.flush(r.awaiting[0])
		r.awaiting = slices.Delete(r.awaiting, 0, 1)
	}
}

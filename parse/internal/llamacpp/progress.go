package llamacpp

import (
	"math"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

const (
	// maxPoints bounds the points that wait for the end of their request, which gives their depth.
	maxPoints = 1 << 14
	// maxRounding is the share of a window that the rounding of its ends may make up.
	maxRounding = 0.1
)

// progress is a task's points so far.
type progress struct {
	points   []point
	pointed  bool
	decoding bool
	anchor   reading // where the next point's window begins
	anchored bool
	// clockAtAnchor is the logger's time there.
	clockAtAnchor float64
	// queued is the depth that the batch now running will reach, in the builds that print no speed.
	queued int
}

// A reading is how far a phase has come.
type reading struct {
	tokens   int
	seconds  float64
	rounding float64 // how far seconds may be off
}

type point struct {
	at          moment
	decode      bool
	tokens      int
	seconds     float64
	speed       float64
	average     float64
	share       float64
	concurrency int
}

// speedTo returns the speed from the anchor to a reading, and moves the anchor there. Where
// rounding would swamp so short a window, it returns nothing and lets the window grow.
func (t *task) speedTo(now reading) float64 {
	from, anchored := t.anchor, t.anchored
	window := now.seconds - from.seconds
	if anchored && now.tokens >= from.tokens && !(window*maxRounding > now.rounding+from.rounding) {
		return missing
	}
	t.anchor, t.anchored = now, true
	if !anchored || now.tokens <= from.tokens {
		return missing
	}
	return math.Round(float64(now.tokens-from.tokens)/window*100) / 100
}

// fromAverage works a phase's time out of its running average, which has more digits than a printed time.
func fromAverage(tokens int, steps, average, rounding float64) reading {
	seconds := steps / average
	return reading{tokens, seconds, seconds * rounding / average}
}

// readPrefillPoint reads "n_tokens = 6144, progress = 0.06, t = 5.70 s / 1078.10 tokens per second".
func readPrefillPoint(r *run, m *message, rest []byte) {
	t := r.taskInProgress(m.slot, m.task)
	rest, _ = scan.After(rest, "n_tokens =")
	tokens, n := scan.Int(rest)
	rest, _ = scan.Cut(rest[n:], ", progress =")
	share, n := scan.Measure(rest)
	rest, _ = scan.Cut(rest[n:], ", t =")
	_, n = scan.Measure(rest)
	seconds, after, ok := cutSeconds(rest)
	after, _ = scan.Cut(after, "/")
	average, rounding := cutRate(after)
	if !ok || !given(average) {
		dialect.Unread(r.s.Sink, m.line, "A progress line of llama-server")
	}
	if !ok || !(average > 0) {
		return
	}
	now := reading{tokens, seconds, halfUnit(rest[:n])}
	if derived := fromAverage(tokens, float64(tokens), average, rounding); derived.rounding < now.rounding {
		now = derived
	}
	p := point{tokens: tokens, seconds: now.seconds, average: average, share: share, speed: t.speedTo(now)}
	if !t.pointed && t.launched {
		p.speed = average
	}
	r.addPoint(t, p)
}

// readQueuedBatch reads the older progress line, which is printed before its batch runs and has no
// speed. With the logger's clock, each one tells that the batch before it is done.
func readQueuedBatch(r *run, m *message, _ []byte) {
	t := r.taskInProgress(m.slot, m.task)
	done := t.queued - t.reused
	first := t.queued == 0
	t.queued = max(m.count("n_past =", "n_tokens ="), 0)
	switch {
	case !m.clocked || !t.reuseTold:
	case first:
		t.anchored, t.clockAtAnchor = true, m.clock
	case done > 0 && t.anchored:
		// A GPU may still be at the end of a batch when the next is queued.
		const lag = 0.01
		now := reading{done, m.clock - t.clockAtAnchor, lag}
		if speed := t.speedTo(now); given(speed) {
			r.addPoint(t, point{tokens: done, seconds: now.seconds, speed: speed, average: missing, share: missing})
		}
	}
}

// decodePoint reads "101, tg = 32.89 t/s, tg_3s = 33.22 t/s". The average leaves out uncounted tokens.
func (r *run) decodePoint(m *message, rest []byte, uncounted int) {
	t := r.taskInProgress(m.slot, m.task)
	tokens, n := scan.Int(rest)
	rest, ok := scan.Cut(rest[n:], ", tg =")
	average, rounding := cutRate(rest)
	if ok && !given(average) {
		dialect.Unread(r.s.Sink, m.line, "A progress line of llama-server")
	}
	if !ok || n == 0 || tokens < uncounted || !(average > 0) {
		return
	}
	now := fromAverage(tokens, float64(tokens-uncounted), average, rounding)
	first := !t.decoding
	if first {
		t.decoding, t.anchored = true, false
	}
	p := point{decode: true, tokens: tokens, average: average, share: missing}
	if m.clocked && t.anchored && given(t.clockAtAnchor) {
		// The clock is finer than the average, unless the two disagree, as after a suspended machine.
		const tick = 0.005
		if seconds := t.anchor.seconds + m.clock - t.clockAtAnchor; math.Abs(seconds-now.seconds) < 1+now.rounding {
			now, t.anchor.rounding = reading{tokens, seconds, tick}, tick
		}
	}
	p.seconds, p.speed = now.seconds, t.speedTo(now)
	if t.anchor == now {
		t.clockAtAnchor = orMissing(m.clock, m.clocked)
	}
	if recent := rateAfter(rest, "tg_3s ="); given(recent) {
		p.speed = recent
	} else if first && (t.launched || t.pointed) {
		p.speed = average
	}
	r.addPoint(t, p)
}

func (r *run) addPoint(t *task, p point) {
	p.at, p.concurrency = r.now, max(t.recentPeak, 1)
	t.recentPeak, t.pointed = len(r.busy), true
	t.points = append(t.points, p)
	if len(t.points) == maxPoints {
		r.addPoints(t)
	}
}

func (r *run) addPoints(t *task) {
	defer dialect.GoBackTo(r.s.Sink, t.last.line).Restore()
	for i := range t.points {
		p := &t.points[i]
		r.s.At = p.at.line
		d := r.draft(serverFormat, record.Progress, p.at)
		r.identify(d, t)
		phase, before := dialect.Prefill, t.reused
		if p.decode {
			phase, before = dialect.Decode, t.whole
		}
		d.SetText(record.Phase, phase.Name)
		d.Set(phase.Tokens, float64(p.tokens))
		d.Set(phase.Seconds, math.Round(p.seconds*1e3)/1e3)
		d.Set(phase.Speed, p.speed)
		d.Set(record.AverageTPS, p.average)
		d.Set(record.Concurrency, float64(p.concurrency))
		if depth := before + p.tokens; before != unknown && (!t.shifted || !p.decode || depth < r.setup.Context) {
			d.Set(record.ContextTokens, float64(depth))
		}
		d.PutNum(r.s.names.progress, p.share)
		r.s.Add(d)
	}
	t.points = t.points[:0]
}

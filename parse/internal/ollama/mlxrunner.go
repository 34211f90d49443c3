package ollama

import (
	"slices"
	"strconv"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// maxRuns bounds the replies of the MLX runner that wait for their access lines.
const maxRuns = 8

// An mlxRun is a request as Ollama's MLX runner tells of it. That runner serves one at a time, and prints no speeds.
type mlxRun struct {
	draft    *record.Draft
	id       string // its place in the log, since the runner prints none
	ended    bool
	answered bool // its access line has come, which may be before the runner's last lines
	began    clock.Stamp
	// The last point of its prefill.
	computed int
	pointAt  clock.Stamp
}

// mlxEntry reads an entry about a request of the MLX runner, and reports whether it was one.
func (s *server) mlxEntry(e *entry) bool {
	message := string(e.message)
	if (message == "cache hit" || message == "cache miss") && e.text("left") != nil {
		s.beginRun(e)
		return true
	}
	if len(s.runs) == 0 || s.runs[len(s.runs)-1].ended {
		return false
	}
	run := &s.runs[len(s.runs)-1]
	switch message {
	case "Prompt processing progress":
		s.prefillPoint(run, e)
	case "speculative decode stats":
		if e.text("accepted") == nil {
			break
		}
		run.draft.Set(record.DraftTokens, float64(e.count("drafted")))
		run.draft.Set(record.DraftAccepted, float64(e.count("accepted")))
		if accepted, n := scan.Measure(e.text("avg_accepted")); n > 0 {
			run.draft.Set(record.DraftLength, 1+accepted)
		}
	case "peak memory":
		run.draft.Set(record.MemoryBytes, dialect.Positive(e.size("size")))
		run.ended = true
		if run.answered {
			s.flushRuns(0)
		} else {
			run.draft.Status = record.OK
		}
	default:
		return false
	}
	return true
}

func (s *server) beginRun(e *entry) {
	if n := len(s.runs); n > 0 && s.runs[n-1].answered {
		s.flushRuns(0)
	}
	s.flushRuns(maxRuns)
	d := s.sink.Draft(serverName, record.Request, e.line.Number)
	d.Scope, d.Status = s.current(e.line), record.Unfinished
	s.stamp(d, e.stamp)
	s.runCount++
	id := strconv.Itoa(s.runCount)
	d.SetText(record.RequestID, id)
	d.Set(record.ContextTokens, float64(e.count("total")))
	d.Set(record.MatchedTokens, float64(e.count("matched")))
	d.Set(record.CachedTokens, float64(e.count("cached")))
	d.Set(record.PromptTokens, float64(e.count("left")))
	s.runs = append(s.runs, mlxRun{draft: d, id: id, began: e.stamp, pointAt: e.stamp})
}

// prefillPoint reads how many tokens are done. The last token of a prompt goes with the first step of decode.
func (s *server) prefillPoint(run *mlxRun, e *entry) {
	computed, window := e.count("processed"), e.stamp.Seconds-run.pointAt.Seconds
	if computed <= run.computed || window <= 0 || run.began.Form == clock.None || e.text("total") == nil {
		return
	}
	seconds := e.stamp.Seconds - run.began.Seconds
	cached, _ := run.draft.Num(record.CachedTokens)
	d := s.sink.Draft(serverName, record.Progress, e.line.Number)
	d.Scope = run.draft.Scope
	s.stamp(d, e.stamp)
	d.SetText(record.RequestID, run.id)
	d.SetText(record.Phase, record.Prefill)
	d.Set(record.PromptTokens, float64(computed))
	d.Set(record.ContextTokens, cached+float64(computed))
	d.Set(record.PrefillS, seconds)
	d.Set(record.PrefillTPS, float64(computed-run.computed)/window)
	s.sink.Add(d)
	run.computed, run.pointAt = computed, e.stamp
	if computed+1 >= e.count("total") {
		run.draft.Set(record.PrefillS, seconds)
	}
}

// answerRun returns the oldest run, if an access line of that duration can be its request, or else nil.
// The run stays in the list.
func (s *server) answerRun(seconds float64) *mlxRun {
	const leastSeconds = 0.1 // a quicker answer is a refusal
	if len(s.runs) == 0 {
		return nil
	}
	run := &s.runs[0]
	if prefill, _ := run.draft.Num(record.PrefillS); run.answered || prefill > seconds || !run.ended && seconds < leastSeconds {
		return nil
	}
	run.answered, run.draft.Status = true, record.OK
	return run
}

// flushRuns adds the runs, but for the last few.
func (s *server) flushRuns(keep int) {
	for len(s.runs) > keep {
		s.sink.Add(s.runs[0].draft)
		s.runs = slices.Delete(s.runs, 0, 1)
	}
}

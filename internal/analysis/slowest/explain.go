package slowest

import (
	"cmp"
	"fmt"
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A Cause is the chief reason for a request's time. Scripts rely on these names.
type Cause string

// The causes.
const (
	LongReply     Cause = "long-reply"
	LongPrompt    Cause = "long-prompt"
	PromptChanged Cause = "prompt-changed"
	CacheMiss     Cause = "cache-miss"
	Queue         Cause = "queue"
	Load          Cause = "load"
	Shared        Cause = "shared"
	SlowDecode    Cause = "slow-decode"
	SlowPrefill   Cause = "slow-prefill"
	Unknown       Cause = "unknown" // also for a request that took no longer than usual
)

func (c Cause) isFault() bool { return c != LongReply && c != LongPrompt && c != Unknown }

const (
	// faultShare is the share of a request's time from which a fault outranks the request's length.
	faultShare = 0.25
	// lengthShare is the share of it that tokens beyond the usual must take, to be its cause.
	lengthShare = 0.2
	// A speed is slow at this share of the expected one, and from so many tokens; fewer are mostly overhead.
	slowShare, fewestTimedTokens = 2.0 / 3, 32
)

// An Explanation is why one request took its time.
type Explanation struct {
	Request record.Row
	Seconds float64
	Cause   Cause
	Detail  string // with no full stop

	phases                          phases
	reuse                           reuse
	expectedPrefill, expectedDecode float64 // tokens a second, or 0
}

// A suspect is a possible cause, with the seconds that it cost.
type suspect struct {
	cause   Cause
	seconds float64
	detail  string
}

func costliest(suspects ...suspect) suspect {
	return slices.MaxFunc(suspects, func(a, b suspect) int { return cmp.Compare(a.seconds, b.seconds) })
}

func (s *server) explain(index int, seconds float64) Explanation {
	r, only := s.requests.At(index), s.requests.Slice(index, index+1)
	u := s.usualFor(r)
	e := Explanation{
		Request: r, Seconds: seconds, phases: phasesOf(r), reuse: s.reuseOf(index, u),
		expectedPrefill: s.speedBeforeDrop(r, doc.IDPrefillDrop, record.PrefillTPS, u.prefill.expected(only)),
		expectedDecode:  s.speedBeforeDrop(r, doc.IDDecodeDrop, record.DecodeTPS, u.decode.expected(only)),
	}
	fault := costliest(e.queued(), s.behindAnother(index), e.loaded(), e.changed(), e.missed(), e.shared(u),
		e.slow(SlowPrefill, record.PromptTokens, record.PrefillTPS, e.expectedPrefill),
		e.slow(SlowDecode, record.OutputTokens, record.DecodeTPS, e.expectedDecode))
	length := costliest(e.longReply(u), e.longPrompt(u))
	drop, dropped := s.dropWithin(r)
	var chosen suspect
	switch {
	case dropped && (drop.seconds >= fault.seconds || fault.seconds < faultShare*seconds):
		chosen = drop
	case fault.seconds >= faultShare*seconds:
		chosen = fault
	case length.seconds >= lengthShare*seconds:
		chosen = length
	default:
		chosen = e.unexplained()
	}
	e.Cause, e.Detail = chosen.cause, chosen.detail
	return e
}

// dropWithin returns the fall in speed that a rule found among r's own progress points.
func (s *server) dropWithin(r record.Row) (suspect, bool) {
	for _, f := range s.drops {
		isOwn := f.ID == doc.IDDecodeDrop && f.At.Source == r.Source() && f.Request != "" && f.Request == r.Text(record.RequestID)
		if isOwn && f.At.Line < r.Line() && f.At.Line >= s.firstLine(r) {
			detail := fmt.Sprintf("Decode fell from %s to %s tok/s", human.Number(f.Values[doc.ValueBeforeTPS]), human.Number(f.Values[doc.ValueAfterTPS]))
			return suspect{SlowDecode, f.CostS, detail}, true
		}
	}
	return suspect{}, false
}

// firstLine returns the line of r's first progress point, or its own. Ids start again when a server does.
func (s *server) firstLine(r record.Row) int {
	if points := s.decodePoints(r); points.Len() > 0 {
		return points.At(0).Line()
	}
	return r.Line()
}

func (s *server) decodePoints(r record.Row) record.Rows {
	for _, t := range s.system.Traces() {
		if t.Request == r {
			return t.Decode
		}
	}
	return record.Rows{}
}

// speedBeforeDrop returns the speed from before a fall over requests that r is one of, since
// a long fall would otherwise pass for the usual. For any other request it returns expected.
func (s *server) speedBeforeDrop(r record.Row, id doc.FindingID, speed record.Field, expected float64) float64 {
	for _, f := range s.drops {
		if f.ID == id && f.At.Source == r.Source() && f.At.Line <= r.Line() && r.Line() <= f.EndLine {
			before, after := f.Values[doc.ValueBeforeTPS], f.Values[doc.ValueAfterTPS]
			if after > 0 { // at more depth or load than is typical, r would have been slower than that
				before = min(before, r.Or(speed, 0)*before/after)
			}
			return max(before, expected)
		}
	}
	return expected
}

func (e Explanation) queued() suspect {
	return suspect{Queue, e.phases.queue, "Waited " + human.Seconds(e.phases.queue) + " before the engine began"}
}

// behindAnother finds the wait of a request that only an access line tells of, on a server with one slot.
func (s *server) behindAnother(index int) suspect {
	r := s.requests.At(index)
	start, timed := r.Num(record.StartS)
	if setup := r.Setup(); !timed || setup == nil || setup.Slots != 1 || r.Has(record.PrefillS) || r.Has(record.QueueS) {
		return suspect{}
	}
	for i := index - 1; i >= max(index-slotSearch, 0); i-- {
		if earlier := s.requests.At(i); earlier.Setup() == r.Setup() && earlier.Status() == record.OK && earlier.Or(record.StartS, start) < start {
			const tick = 1 // an access line's clock has whole seconds
			wait := min(earlier.Or(record.TimeS, 0)-start, r.Or(record.TotalS, 0))
			if wait <= tick {
				break
			}
			return suspect{Queue, wait, "Waited about " + human.RoughSeconds(wait) + " for the request before it"}
		}
	}
	return suspect{}
}

func (e Explanation) loaded() suspect {
	return suspect{Load, e.phases.load, "Waited " + human.Seconds(e.phases.load) + " for the model to load"}
}

// prefillOf returns the part of the prefill time that some of the computed tokens took.
func (e Explanation) prefillOf(tokens float64) float64 {
	return e.phases.prefill * min(tokens/max(e.Request.Or(record.PromptTokens, 0), 1), 1)
}

func (e Explanation) changed() suspect {
	detail := e.reuse.changeText()
	if e.reuse.oldText != "" {
		detail += fmt.Sprintf(": “%s” became “%s”", oneLine(e.reuse.oldText), oneLine(e.reuse.newText))
	}
	return suspect{PromptChanged, e.prefillOf(e.reuse.changed), detail}
}

func (e Explanation) missed() suspect {
	return suspect{CacheMiss, e.prefillOf(e.reuse.missed), e.reuse.missText()}
}

func (e Explanation) shared(u *usual) suspect {
	streams, speed := e.Request.Or(record.Concurrency, 1), e.Request.Or(record.DecodeTPS, 0)
	if streams <= 1 || speed == 0 || u.aloneDecodeTPS == 0 {
		return suspect{}
	}
	// Sharing explains the time down to the speed that is usual at this load, and no more.
	lost := e.phases.decode * (speed/max(speed, e.expectedDecode) - speed/u.aloneDecodeTPS)
	return suspect{Shared, lost, fmt.Sprintf("Shared the server with up to %s: %s tok/s, against %s alone",
		human.Plural(streams-1, "other request"), human.Number(speed), human.Number(u.aloneDecodeTPS))}
}

func (e Explanation) slow(cause Cause, tokensField, speedField record.Field, expected float64) suspect {
	tokens, speed := e.Request.Or(tokensField, 0), e.Request.Or(speedField, 0)
	if tokens < fewestTimedTokens || speed == 0 || speed > slowShare*expected {
		return suspect{}
	}
	return suspect{cause, tokens/speed - tokens/expected,
		fmt.Sprintf("%s was %s tok/s, where %s is usual", speedField.Title(), human.Number(speed), human.Number(expected))}
}

// beyond returns the part of a phase's time that went to more tokens than usual.
func beyond(seconds, tokens, usual float64) float64 {
	return seconds * max(tokens-usual, 0) / max(tokens, 1)
}

func (e Explanation) longReply(u *usual) suspect {
	tokens, seconds := e.Request.Or(record.OutputTokens, 0), e.phases.decode
	if !e.Request.Has(record.DecodeS) && u.output > 0 {
		seconds = e.phases.other
	}
	return suspect{LongReply, beyond(seconds, tokens, u.output), "Long reply: " + human.Plural(tokens, "token")}
}

func (e Explanation) longPrompt(u *usual) suspect {
	tokens := e.Request.Or(record.PromptTokens, e.Request.Or(record.ContextTokens, 0))
	return suspect{LongPrompt, beyond(e.phases.prefill, tokens, u.prompt), "Long prompt: " + human.Plural(tokens, "token") + " to compute"}
}

func (e Explanation) unexplained() suspect {
	detail := "Nothing unusual"
	switch status := e.Request.Status(); {
	case status == record.Failed:
		detail = "It failed"
	case status == record.Cancelled:
		detail = "Its client left"
	case e.phases.prefill+e.phases.decode == 0:
		detail = "The log does not time its prefill or decode"
	case e.phases.other >= faultShare*e.Seconds:
		detail = human.Seconds(e.phases.other) + " went to neither prefill nor decode"
	case e.phases.decode >= e.phases.prefill:
		detail += e.work(record.OutputTokens, "token", record.DecodeTPS)
	default:
		detail += e.work(record.PromptTokens, "prompt token", record.PrefillTPS)
	}
	return suspect{cause: Unknown, detail: detail}
}

func (e Explanation) work(tokens record.Field, noun string, speed record.Field) string {
	if !e.Request.Has(tokens) || !e.Request.Has(speed) {
		return ""
	}
	return fmt.Sprintf(": %s at %s tok/s", human.Plural(e.Request.Or(tokens, 0), noun), human.Number(e.Request.Or(speed, 0)))
}

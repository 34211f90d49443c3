package findings

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	// minorFailureShare is the share of the requests below which their failure is minor.
	minorFailureShare = 0.05

	shortestTimeoutS = 1
	timeoutTolerance = 0.03 // between the durations of requests that one timeout ended
	fewestTimeouts   = 3
	timedOutShare    = 0.5  // of the requests that failed or were cancelled
	usualTolerance   = 0.06 // within which the completed requests took as long, so that it is no timeout
	// Fewer failures show a timeout too, if they took a whole number of minutes to within this.
	wholeMinuteToleranceS = 0.3
	// One in byChance failures may end on a whole minute for no reason.
	byChance = 20
)

func init() {
	register(rule{
		id: doc.IDTimeout, section: failureRules, symptom: true, check: timeouts, label: "Timeouts", mark: "timeout",
		advice: tips("Raise the timeout of the client, or of a proxy in between. A retry will otherwise time out again."),
		manual: manual{
			sentence: "A client or a proxy gave up on requests.",
			example:  "5 requests ended after the same 5 s.",
			thresholds: []string{
				fmt.Sprintf("%v requests, and %v of those that ended early, took %v s or more, within %v of each other. Fewer count if they took whole minutes, within %v s.",
					fewestTimeouts, human.WholePercent(timedOutShare), shortestTimeoutS, human.WholePercent(timeoutTolerance), wholeMinuteToleranceS),
			},
		},
	}, rule{
		id: doc.IDFailed, section: failureRules, symptom: true, check: failed, label: "Requests failed", mark: "failed",
		manual: manual{
			sentence:   "Requests got an error that no other finding explains.",
			example:    "8 of 24 requests failed.",
			thresholds: []string{fmt.Sprintf("A problem if most failed. Under %v, any other warning goes first.", human.WholePercent(minorFailureShare))},
		},
	})
}

// weigh makes a finding about so many lost requests a failure if they are most.
func (f *report) weigh(lost, succeeded float64) {
	if lost > succeeded {
		f.Severity, f.Failure = doc.Problem, doc.RequestsFailed
	}
}

func timeouts(s *source) []doc.Finding {
	requests, delay := s.timedOut()
	if requests.Len() == 0 {
		return nil
	}
	f := s.reportAll(doc.IDTimeout, doc.Warning, requests)
	f.weigh(float64(requests.Len()), float64(s.Completed.Len()))
	f.CostS = delay * float64(requests.Len())
	if requests.Len() == 1 {
		f.title("A request failed after exactly %s, so a client or a proxy seems to have given up", human.RoughSeconds(delay))
	} else {
		f.title("%s ended after the same %s, so a client or a proxy gave up", human.Plural(requests.Len(), "request"), human.RoughSeconds(delay))
		f.citeRecord(requests.At(1))
	}
	f.say("%s completed.", human.Plural(s.Completed.Len(), "other request"))
	return f.done()
}

// timedOut returns the requests that a timeout ended, and its length.
func (s *source) timedOut() (record.Rows, float64) {
	if s.Failed.Len()+s.Cancelled.Len() == 0 || s.hasFailure() {
		return record.Rows{}, 0
	}
	ended := s.Rows.OfKind(record.Request).Where(func(r record.Row) bool {
		return r.Role() == record.Measured && (r.Status() == record.Failed || r.Status() == record.Cancelled) && lifetime(r) > 0
	})
	low, high := commonestLifetime(ended)
	alike := ended.Where(func(r record.Row) bool { return lifetime(r) >= low && lifetime(r) <= high })
	if alike.Len() == 0 || float64(alike.Len()) < timedOutShare*float64(ended.Len()) {
		return record.Rows{}, 0
	}
	delay := stats.Median(lifetimes(alike))
	usual := stats.Median(lifetimes(s.Completed))
	isUsual := s.Completed.Len() > 0 && math.Abs(usual-delay) <= usualTolerance*delay
	if isUsual || alike.Len() < fewestTimeouts && (!isWholeMinutes(delay) || alike.At(0).Status() != record.Failed) {
		return record.Rows{}, 0
	}
	return alike, delay
}

func isWholeMinutes(seconds float64) bool {
	return math.Round(seconds/60) > 0 && math.Abs(math.Remainder(seconds, 60)) <= wholeMinuteToleranceS
}

// commonestLifetime returns the narrow range of durations that holds most of some requests.
func commonestLifetime(requests record.Rows) (low, high float64) {
	seconds := lifetimes(requests)
	slices.Sort(seconds)
	first, most := 0, 0
	for i, longest := range seconds {
		for seconds[first] < longest*(1-timeoutTolerance) {
			first++
		}
		if longest >= shortestTimeoutS && i-first+1 > most {
			low, high, most = seconds[first], longest, i-first+1
		}
	}
	return low, high
}

func lifetimes(requests record.Rows) []float64 {
	seconds := make([]float64, requests.Len())
	for i := range seconds {
		seconds[i] = lifetime(requests.At(i))
	}
	return seconds
}

// lifetime is how long a request ran, or 0.
func lifetime(r record.Row) float64 {
	if total, ok := r.Num(record.TotalS); ok {
		return max(total, 0)
	}
	end, hasEnd := r.Num(record.TimeS)
	if start, ok := r.Num(record.StartS); ok && hasEnd {
		return max(end-start, 0)
	}
	return 0
}

func failed(s *source) []doc.Finding {
	requests := s.unexplainedFailures()
	// A load test's count and its list of requests are the same failures.
	worst, _ := largest(s.Summaries, record.FailedRuns)
	lost, succeeded := s.Summaries.Sum(record.FailedRuns), s.Summaries.Sum(record.Runs)
	var f *report
	switch {
	case lost > 0 && lost >= float64(requests.Len()):
		f = s.report(doc.IDFailed, doc.Warning, worst)
		f.Values[doc.ValueCount] = lost
	case requests.Len() == 0 || succeeded >= float64(s.Completed.Len()+s.Failed.Len()):
		return nil // a source may count them all as successful, as it does an empty reply
	default:
		f = s.reportAll(doc.IDFailed, doc.Warning, requests)
		lost, succeeded = float64(requests.Len()), float64(s.Completed.Len())
	}
	f.weigh(lost, succeeded)
	isServer := s.Failed.Len() > 0 && s.Failed.At(0).Traits().Class == record.Server
	f.Minor = lost < minorFailureShare*(lost+succeeded)
	switch {
	case succeeded > 0:
		f.title("%s of %s failed", human.Count(lost), human.Plural(lost+succeeded, "request"))
	case lost > 1:
		f.title("All %s failed", human.Plural(lost, "request"))
	default:
		f.title("The request failed")
	}
	commonest := f.sayStatuses(requests)
	if round := requests.Where(func(r record.Row) bool { return isWholeMinutes(lifetime(r)) }); round.Len() > requests.Len()/byChance {
		f.say("%s ended on a whole minute, which usually means that the client's timeout ran out.", human.Count(round.Len()))
		f.citeRecord(round.At(0))
	}
	if !isServer && succeeded > 0 {
		f.say("The speeds and latencies cover only the requests that succeeded, so they flatter the server.")
	}
	f.advise(s.failureAdvice(commonest, isServer)...)
	if f.sayMessage(requests) && httpErrors[commonest].advice == nil {
		f.advise(advice.Say("Start from that message. The server's own log around that time should say more."))
	}
	return f.done()
}

// unexplainedFailures leaves out the failed requests that have a finding of their own.
func (s *source) unexplainedFailures() record.Rows {
	timedOut, _ := s.timedOut()
	explained := map[record.Row]bool{}
	for r := range timedOut.All() {
		explained[r] = true
	}
	// Where a refusal names no request, it explains the next failure.
	for e := range s.Topic(record.TopicContextOverflow).All() {
		if later := s.after(s.Failed, e); !e.Has(record.RequestID) && later.Len() > 0 {
			explained[later.At(0)] = true
		}
	}
	return except(s.Failed, s.requestsWith(record.TopicContextOverflow)).Where(func(r record.Row) bool { return !explained[r] })
}

// An httpError is what a status means, and what to do about it.
type httpError struct {
	meaning string
	advice  []advice.Tip
}

var overloadAdvice = tips("Send fewer requests at once, and retry after a pause.", advice.Say("A longer queue is set by {}.", advice.Raise(advice.Queue)))

var httpErrors = map[float64]httpError{
	400: {"a bad request", tips("The reply's body says what the server objects to, often the prompt's length or a parameter.")},
	401: {"no valid API key", tips("Check the client's API key.")},
	403: {"forbidden", tips("Check the client's API key, and the origins that the server allows.")},
	404: {"no such model or path", tips("Check the model's name and the path that the client sends.")},
	408: {"a timeout", tips("Raise the timeout of the server or of a proxy in between.")},
	413: {"too large a request", tips("Send less, or raise the limit on a request's size in the proxy.")},
	422: {"an invalid request", tips("The reply's body names the field that the server objects to.")},
	429: {"too many requests", tips("A rate limit was hit. Send fewer requests at once, or have the limit raised.")},
	500: {"an error in the server", nil},
	502: {"the proxy got no reply", tips("Look at the log of the server behind the proxy.")},
	503: {"busy, or not ready", overloadAdvice},
	504: {"the proxy timed out", tips("Raise the proxy's timeout, or stream the reply.")},
}

// sayStatuses lists the HTTP statuses of some failed requests, and returns the commonest, or 0.
func (f *report) sayStatuses(requests record.Rows) float64 {
	const listed = 3
	groups := requests.Having(record.HTTPStatus).GroupBy(record.HTTPStatus.Name())
	if len(groups) == 0 {
		return 0
	}
	slices.SortStableFunc(groups, func(a, b record.Group) int { return cmp.Compare(b.Rows.Len(), a.Rows.Len()) })
	var parts []string
	for _, g := range groups[:min(len(groups), listed)] {
		part := g.Key[0].String()
		if known, ok := httpErrors[g.Rows.At(0).Or(record.HTTPStatus, 0)]; ok {
			part += " (" + known.meaning + ")"
		}
		parts = append(parts, human.Count(g.Rows.Len())+" got status "+part)
		f.citeRecord(g.Rows.At(0))
	}
	f.say("%s.", strings.Join(parts, "; "))
	return groups[0].Rows.At(0).Or(record.HTTPStatus, 0)
}

// sayMessage quotes the commonest error that some failed requests carry, if they carry any.
func (f *report) sayMessage(requests record.Rows) bool {
	groups := requests.Having(record.Message).GroupBy(record.Message.Name())
	if len(groups) == 0 {
		return false
	}
	commonest := slices.MaxFunc(groups, func(a, b record.Group) int { return cmp.Compare(a.Rows.Len(), b.Rows.Len()) })
	f.say("%s ended with “%s”.", human.Count(commonest.Rows.Len()), shortened(commonest.Key[0].String()))
	f.citeRecord(commonest.Rows.At(0))
	return true
}

func (s *source) failureAdvice(status float64, isServer bool) []advice.Tip {
	// A server that could not get its port logs no requests, so these are another's.
	explains := func(f *failure) bool { return f.endsWork() && f.root.Remedy != record.ChangePort }
	switch line, logged := s.requestError(); {
	case slices.ContainsFunc(s.failures, explains):
		return tips("Mend the engine's failure first.")
	case logged:
		return tips(fmt.Sprintf("The error at line %d may be the reason.", line))
	case httpErrors[status].advice != nil:
		return httpErrors[status].advice
	case isServer:
		return tips("This log shows no cause. The reply's body, as the client got it, should give one.",
			advice.Say("If its runner was killed for memory, `dmesg` says so.").For(record.EngineOllama),
			advice.Say("{} makes the server say more.", advice.Enable(advice.Verbosity)))
	}
	return tips("This log shows no cause. The server's own log around that time should give one.")
}

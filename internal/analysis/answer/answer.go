// Package answer chooses the sentence that a document opens on. In order, that is a failure, a
// problem, a comparison, a warning, a benchmark's result, or else what ran and what was checked.
package answer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/findings"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// Input is what an answer is chosen from.
type Input struct {
	Dataset *dataset.Dataset
	Sources []doc.Source
	Figures []doc.Figure // the Overview's

	// Findings are those in view, and Hidden those that the filter or the zoom hides; each the worst first.
	Findings, Hidden []doc.Finding

	// The outcomes that other analyses offer. Any may be nil.
	Comparison *doc.Answer
	Offer      *doc.Answer // the Overview's own; a Result, such as a sweep's decision, outranks the comparison
	Hardware   *doc.Answer // the speed, held against the hardware's
	// AskedToCompare says that the user chose the comparison, which then outranks any offer.
	AskedToCompare bool
	// TimeSpent says where a server's time went. It is called only where no finding leads.
	TimeSpent func() *doc.Answer
}

// Choose returns the answer, and the findings that it leaves to be listed below it.
func Choose(in Input) (doc.Answer, []doc.Finding) {
	var a doc.Answer
	leader := in.leader()
	if leader < 0 {
		a = in.outcome()
	}
	if leader < 0 && a.Verdict != doc.Result {
		leader = slices.IndexFunc(in.Findings, canLead) // a minor one
	}
	rest := slices.Clone(in.Findings)
	if leader >= 0 {
		a = in.fromFinding(in.Findings[leader])
		rest = slices.Delete(rest, leader, leader+1)
	}
	in.addHidden(&a)
	if a.Verdict == doc.Normal || a.Verdict == doc.Unjudged {
		say(&a, unread(in.Sources))
		in.addCoverage(&a)
	}
	return a, merged(rest)
}

// explains lists, for a finding that tells where or why things went wrong, those that only show that they did.
var explains = map[doc.FindingID][]doc.FindingID{
	doc.IDOddInstance:        slices.Concat(loadSymptoms, []doc.FindingID{doc.IDIncident, doc.IDDecodeDrop, doc.IDThroughputCollapse}),
	doc.IDIncident:           slices.Concat(loadSymptoms, []doc.FindingID{doc.IDErrors, doc.IDThroughputCollapse}),
	doc.IDKVFull:             {doc.IDQueueing, doc.IDThroughputCollapse},
	doc.IDThroughputCollapse: {doc.IDQueueing},
	doc.IDMemoryTight:        {doc.IDPartialOffload, doc.IDSlowForHardware, doc.IDDecodeDrop},
	doc.IDRemoteLayers:       {doc.IDSlowForHardware},
	doc.IDPartialOffload:     {doc.IDSlowForHardware, doc.IDReloads, doc.IDTruncated, doc.IDContextShift, doc.IDQueueing, doc.IDTimeout},
	doc.IDCPUAttention:       {doc.IDSlowForHardware},
	doc.IDTooManyThreads:     {doc.IDSlowForHardware},
	doc.IDThrottling:         {doc.IDSlowForHardware, doc.IDDrift},
	doc.IDQueueing:           {doc.IDFailed, doc.IDTimeout},
}

var loadSymptoms = []doc.FindingID{doc.IDKVFull, doc.IDQueueing, doc.IDFailed, doc.IDTimeout}

// refinesComparison lists the warnings that say more than a comparison of the same runs does.
var refinesComparison = []doc.FindingID{doc.IDRegression, doc.IDOddInstance}

func canLead(f doc.Finding) bool { return f.Severity != doc.Note && !f.Caveat }

func isFailure(f doc.Finding) bool { return f.Failure != "" }

// leader returns the index of the finding that outranks any outcome, or -1.
func (in Input) leader() int {
	tests := []func(doc.Finding) bool{
		func(f doc.Finding) bool { return isFailure(f) && findings.NamesCause(f) },
		func(f doc.Finding) bool { return f.Severity == doc.Problem && findings.NamesCause(f) },
		isFailure,
		func(f doc.Finding) bool {
			return canLead(f) && !f.Minor && !in.isExplained(f) && !in.yieldsToComparison(f)
		},
	}
	for _, test := range tests {
		if i := slices.IndexFunc(in.Findings, test); i >= 0 {
			return i
		}
	}
	return -1
}

func (in Input) isExplained(symptom doc.Finding) bool {
	for id, symptoms := range explains {
		if slices.Contains(symptoms, symptom.ID) && slices.ContainsFunc(in.Findings, func(f doc.Finding) bool { return f.ID == id && canLead(f) }) {
			return true
		}
	}
	return false
}

// comparison returns the outcome that weighs alternatives against each other, or nil.
func (in Input) comparison() *doc.Answer {
	if in.Offer != nil && in.Offer.Verdict == doc.Result && (!in.AskedToCompare || in.Comparison == nil) {
		return in.Offer
	}
	return in.Comparison
}

func (in Input) yieldsToComparison(f doc.Finding) bool {
	return in.comparison() != nil && f.Severity == doc.Warning && !slices.Contains(refinesComparison, f.ID)
}

func (in Input) fromFinding(f doc.Finding) doc.Answer {
	a := restingOn(f)
	a.Verdict, a.Label = doc.Trouble, findings.LabelOf(f)
	if i := slices.IndexFunc(in.Findings, isFailure); i >= 0 {
		a.Verdict = doc.Failed
		a.Label = string(cmp.Or(f.Failure, in.Findings[i].Failure))
		a.Facts = factsAt(in.Dataset, f.At)
	}
	return a
}

func restingOn(f doc.Finding) doc.Answer {
	return doc.Answer{Text: sentence(f.Title), Detail: f.Detail, Advice: f.Advice, Options: f.Options, Finding: f.ID, At: f.At, Evidence: f.Evidence}
}

// outcome is the answer where no finding leads.
func (in Input) outcome() doc.Answer {
	var a doc.Answer
	switch speed := in.unclearSpeed(); {
	case in.comparison() != nil:
		a = *in.comparison()
		sayIfRoom(&a, in.remarks(canLead)...)
		return a
	case speed != "":
		return doc.Answer{
			Verdict: doc.Unjudged, Label: "Which speed?", Text: fmt.Sprintf("Is “%s” the speed of decode, of prefill, or of all streams together?", dataset.Clip(speed)),
			Advice: "Say which under Fields, or with the command's `-field`, to get the figures.",
		}
	case in.Offer != nil:
		return *in.Offer
	default:
		a = in.describe()
	}
	if in.Hardware != nil && a.Finding == "" {
		addHardware(&a, *in.Hardware, a.At != doc.Ref{})
	}
	sayIfRoom(&a, in.remarks(func(f doc.Finding) bool { return f.ID != a.Finding && f.Severity != doc.Note })...)
	if in.TimeSpent != nil && a.Verdict != doc.Result {
		in.addTimeSpent(&a)
	}
	sayIfRoom(&a, in.remarks(isRemarkable)...)
	return a
}

// addHardware adds how the speed stands against the hardware's. An answer about particular lines, such as a sweep's best setting, still leads.
func addHardware(a *doc.Answer, hardware doc.Answer, keepsText bool) {
	switch {
	case hardware.Verdict == doc.Normal && !keepsText:
		say(&hardware, a.Detail)
		*a = hardware
	case a.Verdict == doc.Unjudged && !keepsText:
		a.Detail = human.Join(" ", hardware.Detail, a.Detail)
		a.Controls = hardware.Controls
	case hardware.Verdict == doc.Normal:
		sayIfRoom(a, hardware.Text)
	}
}

// longSessionS is the work from which the likelier question is where the time went, and not whether the speed is normal.
const longSessionS = 1800

func (in Input) addTimeSpent(a *doc.Answer) {
	spent := in.TimeSpent()
	if spent == nil {
		return
	}
	requests := in.Dataset.Matched.OfKind(record.Request)
	if requests.Sum(record.PrefillS)+requests.Sum(record.DecodeS) < longSessionS {
		sayIfRoom(a, spent.Text)
		return
	}
	say(spent, a.Text)
	a.Label, a.Text, a.Detail = spent.Label, spent.Text, spent.Detail
}

// isRemarkable reports whether a note changes how the answer is to be read.
func isRemarkable(f doc.Finding) bool {
	return f.Severity == doc.Note && !f.Normal && (!f.Caveat || f.ID == doc.IDLoadDominates)
}

// remarks returns the titles of the first findings of a sort.
func (in Input) remarks(wanted func(doc.Finding) bool) []string {
	const most = 2
	var titles []string
	for _, f := range in.Findings {
		if title := sentence(f.Title); wanted(f) && len(titles) < most && !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	return titles
}

// addHidden says that the selection hides what would otherwise lead.
func (in Input) addHidden(a *doc.Answer) {
	hidden := slices.DeleteFunc(slices.Clone(in.Hidden), func(f doc.Finding) bool { return !canLead(f) })
	if len(hidden) == 0 {
		return
	}
	worst, selection := hidden[0], "filter"
	if strings.TrimSpace(in.Dataset.View.Filter) == "" {
		selection = "zoom"
	}
	told := fmt.Sprintf("The %s hides a %s: %s", selection, worst.Severity, sentence(worst.Title))
	if len(hidden) > 1 {
		told += " It hides " + human.Count(len(hidden)-1) + " more."
	}
	switch a.Verdict {
	case doc.Normal, doc.Unjudged:
		*a = doc.Answer{
			Verdict: doc.Unjudged, Label: "Hidden by the " + selection, Text: told, Detail: "Of what is shown: " + a.Text,
			Advice: "Clear the " + selection + " to see it.", At: worst.At,
		}
	case doc.Failed, doc.Trouble, doc.Result:
		say(a, told)
	}
}

// say adds sentences to the detail.
func say(a *doc.Answer, sentences ...string) {
	a.Detail = human.Join(" ", append([]string{a.Detail}, sentences...)...)
}

// A detail takes optional sentences until it has mostSentences, or would pass longestDetail characters.
const mostSentences, longestDetail = 3, 300

func sayIfRoom(a *doc.Answer, sentences ...string) {
	for _, s := range sentences {
		if strings.Count(a.Detail+" ", ". ") < mostSentences && len(a.Detail)+len(s) < longestDetail {
			say(a, s)
		}
	}
}

func sentence(title string) string { return strings.TrimSuffix(title, ".") + "." }

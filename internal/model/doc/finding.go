package doc

import "slices"

// A Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Problem Severity = "problem"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Compare orders severities, the worst first.
func (s Severity) Compare(other Severity) int {
	order := []Severity{Problem, Warning, Note}
	return slices.Index(order, s) - slices.Index(order, other)
}

// A Failure says how far the work got before it failed. The zero Failure means that it went on.
type Failure string

// The failures, as the answer labels them.
const (
	DidNotStart    Failure = "Did not start"
	Died           Failure = "Crashed"
	Hangs          Failure = "Hangs"
	RequestsFailed Failure = "Requests failed"
	Errored        Failure = "Failed" // the log does not show how far it got
)

// A Finding is something that the log shows, with its evidence.
type Finding struct {
	ID       FindingID
	Severity Severity
	Failure  Failure `json:",omitempty"`
	At       Ref
	EndLine  int    // the last line of the evidence, where it is a stretch
	Request  string // the request that it lies in, where there is one
	Title    string
	Detail   string   // what the log proves
	Advice   string   // what to do, with options in backticks
	Options  []Option `json:",omitempty"` // those that Advice names
	// Cited lists further lines of At's source that show it, in any order.
	Cited []int `json:",omitempty"`
	// Evidence is the text of At's line, the cited ones and their neighbours. The engine fills it in.
	Evidence []LogLine `json:",omitempty"`
	Values   map[ValueName]float64
	CostS    float64 // seconds lost, where known; ranks the findings
	// Caveat says that it qualifies a result, as a doubt about the measurement does, and so never leads an answer.
	Caveat bool `json:",omitempty"`
	// Minor says that it leads an answer only where there is no other finding and no result.
	Minor bool `json:",omitempty"`
	// Normal says that it only explains what is usual, so that an answer does not mention it.
	Normal bool `json:",omitempty"`
	// Mark is how a chart points it out. It is zero for a finding about a whole source.
	Mark FindingMark `json:",omitzero"`
}

// A FindingMark is the wording of a finding on a chart.
type FindingMark struct {
	Label, Detail string
	Stretch       bool // it lasts from At to EndLine, and is no count of events between them
}

// An Option is an engine's flag or variable that advice changes.
type Option struct {
	Name string // "--max-model-len"
	Turn Turn
	Copy string // what to type, such as "--max-model-len 8736"; empty where no value can be given
}

// A Turn is the way in which to change an Option.
type Turn string

// The turns.
const (
	Set   Turn = ""
	Raise Turn = "raise"
	Lower Turn = "lower"
)

// Turned returns the names of the options that are turned in one way.
func Turned(options []Option, turn Turn) []string {
	var names []string
	for _, o := range options {
		if o.Turn == turn {
			names = append(names, o.Name)
		}
	}
	return names
}

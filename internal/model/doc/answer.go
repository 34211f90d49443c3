package doc

import "tokscope/internal/model/view"

// A Verdict says what kind of answer a log gets.
type Verdict string

// The verdicts.
const (
	Failed   Verdict = "failed"   // the engine did not start, died or hangs, or most requests failed
	Trouble  Verdict = "trouble"  // it ran, and a problem or a warning leads
	Result   Verdict = "result"   // the outcome of a benchmark or a comparison leads
	Normal   Verdict = "normal"   // nothing was found, and the speed was held against the hardware
	Unjudged Verdict = "unjudged" // nothing was found, and the speed could not be judged
)

// An Answer is what a document opens on: a sentence, its evidence, and one thing to do.
type Answer struct {
	Verdict Verdict
	Label   string // a word or three above the sentence, such as "Did not start"
	Text    string // the sentence
	Detail  string
	Advice  string // with options in backticks
	Options []Option

	// Finding and At are what it rests on, if anything. The document's Findings leave that one out.
	Finding  FindingID
	At       Ref
	Evidence []LogLine

	Checked   []string  // what was looked for
	Unchecked []string  // what the log cannot show, each with how to get a log that does
	Facts     []Fact    // what a maintainer would ask for beside a failure
	Controls  []Control // what the user can add to get a better answer
	More      view.Tab  // the tab that shows more; Overview for none
}

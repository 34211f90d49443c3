package dataset

import (
	"math"
	"slices"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
)

const (
	// FewestTokens is the shortest reply or prompt whose speed is more than the cost of starting.
	FewestTokens = 16
	// ShortestPrompt is the fewest computed tokens whose prefill speed tells about the server, and not about the prompt.
	ShortestPrompt = 100
)

// HasServer reports whether one of a source's formats is a server's.
func HasServer(t *record.Table) bool {
	return slices.ContainsFunc(t.Formats, func(c record.Claim) bool { return c.Traits.Class == record.Server })
}

// PromptDepth returns the context that a request's decoding starts from, as far as the log tells.
func PromptDepth(r record.Row) float64 {
	return r.Or(record.ContextTokens, r.Or(record.PromptTokens, 0))
}

// DecodeSteps counts a request's passes of the model: each gives one token of its own, and the drafts that it accepts.
func DecodeSteps(r record.Row) float64 {
	return r.Or(record.OutputTokens, 0) - r.Or(record.DraftAccepted, 0)
}

// Drafts returns the records that count both drafted and accepted tokens, and the two sums.
func Drafts(rows record.Rows) (counted record.Rows, drafted, accepted float64) {
	counted = rows.Having(record.DraftTokens).Having(record.DraftAccepted)
	return counted, counted.Sum(record.DraftTokens), counted.Sum(record.DraftAccepted)
}

// Alone reports whether the log shows no other stream beside r's.
func Alone(r record.Row) bool { return r.Or(record.Concurrency, 1) <= 1 }

// DecodeRuns returns the requests whose Estimate is a server's decode speed. A few short replies do not
// move a median, so they stay. Where they are half or more, only the longer ones count, if there are any.
func DecodeRuns(requests record.Rows) record.Rows {
	requests = requests.Having(record.DecodeTPS)
	short := 0
	for _, tokens := range VectorOf(requests, record.OutputTokens) {
		if tokens < FewestTokens {
			short++
		}
	}
	if 2*short < requests.Len() || short == requests.Len() {
		return requests
	}
	return requests.Where(func(r record.Row) bool { return r.Or(record.OutputTokens, FewestTokens) >= FewestTokens })
}

// GroupOf returns some requests as one group, without the cost of relating their logs.
func GroupOf(requests record.Rows) *Group {
	records := newRecords(requests)
	return newGroup(records, records.Completed, true)
}

// VaryingTerms is Terms from the median of xs. It returns nil where they do not vary.
func (c Condition) VaryingTerms(xs Vector) [][]float64 {
	if least, most := xs.Range(); least >= most {
		return nil
	}
	return c.Terms(xs, len(xs), stats.Median(slices.DeleteFunc(slices.Clone(xs), math.IsNaN)))
}

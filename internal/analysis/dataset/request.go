package dataset

import "tokscope/internal/model/record"

// FewestTokens is the shortest reply or prompt whose speed is more than the cost of starting.
const FewestTokens = 16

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

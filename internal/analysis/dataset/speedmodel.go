package dataset

import (
	"math"
	"slices"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
)

// A Condition is something about a request or a window that changes its speed, however well the server works.
type Condition struct {
	Field record.Field
	// Of reads it from each record. The Vector is nil where no record tells it.
	Of func(record.Rows) Vector
	// Slack is the difference that is too small to matter, even between small values.
	Slack float64
	// curves are smooth functions of it, scaled so that a slope of 1 on the logarithm of speed is plausible.
	curves []func(float64) float64
}

func logOver(scale float64) func(float64) float64 {
	return func(x float64) float64 { return math.Log1p(max(x, 0) / scale) }
}

func sizeCondition(f record.Field, slack float64, scales ...float64) Condition {
	c := Condition{Field: f, Slack: slack, Of: func(rows record.Rows) Vector { return VectorOf(rows, f) }}
	for _, scale := range scales {
		c.curves = append(c.curves, logOver(scale))
	}
	return c
}

// A token's time grows in a straight line with depth and with load, so the logarithm of speed follows log(1 + x/scale)
// for an unknown scale. A blend of a few fixed scales comes close to any.
var (
	depthCondition   = sizeCondition(record.ContextTokens, 512, 2048, 32768, 262144)
	streamsCondition = sizeCondition(record.Concurrency, 0, 0.1, 8)
	runningCondition = sizeCondition(record.Running, 0, 0.1, 8)
	promptCondition  = sizeCondition(record.PromptTokens, 16, 1, 64, 2048)
	replyCondition   = sizeCondition(record.OutputTokens, 16, 1, 128)
	draftCondition   = Condition{Field: record.DraftRate, Slack: 0.1, Of: acceptedShares, curves: []func(float64) float64{
		func(share float64) float64 { return -math.Log(1 - min(share, 0.97)) }, // the logarithm of the tokens a step
		func(share float64) float64 { return share },
	}}
)

// acceptedShares returns the share of each reply that came from accepted drafts, or else the acceptance rate.
// A request that drafted nothing has 0.
func acceptedShares(rows record.Rows) Vector {
	rates := VectorOf(rows, record.DraftRate)
	accepted, outputs := VectorOf(rows, record.DraftAccepted), VectorOf(rows, record.OutputTokens)
	for i := range rates {
		rates[i] = rates.Or(i, 0)
		if accepted.Has(i) && outputs.Or(i, 0) > 0 {
			rates[i] = accepted[i] / outputs[i]
		}
	}
	return rates
}

// ConditionsOf returns what a field's value depends on.
func ConditionsOf(f record.Field) []Condition {
	shared := []Condition{depthCondition, streamsCondition, runningCondition}
	switch f.Base() {
	case record.DecodeTPS, record.TPOTS, record.ITLS, record.OutputThroughput:
		return append(shared, draftCondition)
	case record.PrefillTPS:
		return append(shared, promptCondition)
	case record.PrefillS, record.TTFTS:
		return shared // how much of the prompt had to be computed is the server's doing
	case record.DecodeS, record.TotalS, record.OverallTPS:
		return append(shared, draftCondition, replyCondition)
	}
	return []Condition{streamsCondition, runningCondition}
}

// Terms returns the columns for a regression on the values xs, measured from a typical value, which also stands in for an absent one.
func (c Condition) Terms(xs Vector, n int, typical float64) [][]float64 {
	terms := make([][]float64, len(c.curves))
	for j, curve := range c.curves {
		terms[j] = make([]float64, n)
		origin := curve(typical)
		for i, x := range xs {
			if x >= lowest {
				terms[j][i] = curve(x) - origin
			}
		}
	}
	return terms
}

// A SpeedModel tells what one server does at a depth, a load and a draft acceptance.
type SpeedModel struct {
	field      record.Field
	conditions []Condition
	typical    []float64 // for each condition
	fit        stats.Regression
}

// speedModelRuns is how many records a SpeedModel is fitted on.
const speedModelRuns = 2000

// FitSpeed fits a speed or a time on the records of one setup that have it. A few wild ones do not move the fit.
func FitSpeed(rows record.Rows, f record.Field) SpeedModel {
	rows = Sample(rows.Where(func(r record.Row) bool { return r.Or(f, 0) > 0 }), speedModelRuns)
	m := SpeedModel{field: f}
	for _, c := range ConditionsOf(f) {
		if known := c.Of(rows).compact(); len(known) > 0 && slices.Min(known) < slices.Max(known) {
			m.conditions = append(m.conditions, c)
			m.typical = append(m.typical, stats.Median(known))
		}
	}
	logs := rows.Nums(f)
	for i, x := range logs {
		logs[i] = math.Log(x)
	}
	m.fit = stats.Regress([][]float64{slices.Repeat([]float64{1}, len(logs))}, m.terms(rows), logs)
	return m
}

func (m SpeedModel) terms(rows record.Rows) [][]float64 {
	var terms [][]float64
	for i, c := range m.conditions {
		terms = append(terms, c.Terms(c.Of(rows), rows.Len(), m.typical[i])...)
	}
	return terms
}

// Expected returns the value to expect under each record's conditions.
func (m SpeedModel) Expected(rows record.Rows) []float64 {
	expected := slices.Repeat(m.fit.Coefficients[:1], rows.Len())
	for j, term := range m.terms(rows) {
		for i, x := range term {
			expected[i] += m.fit.Coefficients[j+1] * x
		}
	}
	for i, x := range expected {
		expected[i] = math.Exp(x)
	}
	return expected
}

// Relative returns each record's value over the expected one.
func (m SpeedModel) Relative(rows record.Rows) Vector {
	values := Column(rows, m.field.Name())
	for i, expected := range m.Expected(rows) {
		values[i] /= expected
	}
	return values
}

package findings

import (
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/record"
)

const (
	// fewestModelled is how many requests it takes to learn what depth, load and drafts cost.
	fewestModelled = 24
	// doublingDepth is the least context over which a token's time doubles. It bounds the cost of depth where that was not learnt.
	doublingDepth = 2000
	// A long stretch is slower if, with an error rate of shiftAlpha, the earlier one is at least leastShift times as fast.
	shiftAlpha, leastShift = 0.01, 1.1
)

// A history is one phase's speed in successive requests to one model with one setup.
type history struct {
	phase phase
	label string // of its settings, where the log has several
	runs  record.Rows
	// steps has each request's speed as printed. In level, what its conditions explain is taken out.
	steps, level []trace.Step
	modelled     bool                 // else level allows only for drafts
	positions    map[record.Row]int32 // built on first use
}

func newHistory(runs record.Rows, phase phase, label string, isTraffic bool) *history {
	h := &history{phase: phase, label: label, runs: runs, modelled: isTraffic && runs.Len() >= fewestModelled}
	sizes := dataset.VectorOf(runs, phase.tokens)
	usualSize := max(stats.Mean(runs.Nums(phase.tokens)), 1) // for a request that gives none
	h.steps = make([]trace.Step, runs.Len())
	for i, tps := range dataset.VectorOf(runs, phase.speed) {
		tokens := sizes.Or(i, usualSize)
		h.steps[i] = trace.Step{At: runs.At(i), Tokens: tokens, Seconds: tokens / tps}
	}
	h.levelOut()
	return h
}

func (h *history) levelOut() {
	h.level = slices.Clone(h.steps)
	if h.phase == decodePhase && (h.runs.MayHave(record.DraftAccepted) || h.runs.MayHave(record.DraftLength)) {
		for i, step := range h.steps {
			h.level[i].Seconds *= tokensPerStep(step.At)
		}
	}
	if h.modelled {
		for i, effect := range h.conditionEffects() {
			h.level[i].Seconds *= math.Exp(effect)
		}
	}
}

// terms returns the columns of the dataset's model of speed for some of the requests.
func (h *history) terms(runs record.Rows) [][]float64 {
	var terms [][]float64
	for _, c := range dataset.ConditionsOf(h.phase.speed) {
		terms = append(terms, c.VaryingTerms(c.Of(runs))...)
	}
	return terms
}

// conditionEffects returns what each request's conditions add to the logarithm of its speed. They are
// learnt within blocks of neighbouring requests, so that a change over time is not taken for one of them.
func (h *history) conditionEffects() []float64 {
	const blockLength, mostBlocks = 12, 30
	terms, n := h.terms(h.runs), len(h.level)
	if len(terms) == 0 {
		return nil
	}
	blocks := min(n/blockLength, mostBlocks)
	levels, sampled := make([][]float64, blocks), make([][]float64, len(terms))
	var logs []float64
	for b := range blocks {
		levels[b] = make([]float64, blocks*blockLength)
		for i := b * n / blocks; i < b*n/blocks+blockLength; i++ {
			levels[b][len(logs)] = 1
			logs = append(logs, math.Log(h.level[i].TPS()))
			for j := range terms {
				sampled[j] = append(sampled[j], terms[j][i])
			}
		}
	}
	effects := make([]float64, n)
	for j, slope := range stats.Regress(levels, sampled, logs).Coefficients[blocks:] {
		for i, x := range terms[j] {
			effects[i] += slope * x
		}
	}
	return effects
}

// logSpeeds returns the logarithm of each step's speed.
func logSpeeds(steps []trace.Step) []float64 {
	logs := make([]float64, len(steps))
	for i, step := range steps {
		logs[i] = math.Log(step.TPS())
	}
	return logs
}

// isLike returns a test for requests whose conditions are no harder than some that the given ones had.
func (h *history) isLike(steps []trace.Step) func(record.Row) bool {
	if h.phase == throughputPhase {
		return isLikeWindow(steps)
	}
	const margin, share = 1.1, 0.95
	deepest := margin*quantileOf(steps, meanDepth, share) + doublingDepth*(margin-1)
	busiest := quantileOf(steps, streamsOf, share)
	shortest := quantileOf(steps, promptSize, 1-share) / margin
	return func(r record.Row) bool {
		return meanDepth(r) <= deepest && streamsOf(r) <= busiest && (h.phase == decodePhase || promptSize(r) >= shortest)
	}
}

// slowdownBetween returns how many times as fast the early requests are as late ones under like conditions,
// if that is beyond doubt.
func (h *history) slowdownBetween(early, late []trace.Step) (ratio float64, ok bool) {
	const fewest, most = 8, 300
	isLike := h.isLike(early)
	early = early[max(len(early)-most, 0):]
	compared := slices.Clone(early)
	for _, step := range late {
		if len(compared) == len(early)+most {
			break
		}
		if isLike(step.At) {
			compared = append(compared, step)
		}
	}
	if min(len(early), len(compared)-len(early)) < fewest {
		return 0, false
	}
	positions := make([]int32, len(compared))
	for i, step := range compared {
		positions[i] = h.position(step.At)
	}
	runs := h.runs.Pick(positions)
	shift := stats.SerialShift(h.terms(runs), logSpeeds(compared), len(early))
	_, high := shift.Bounds(shiftAlpha)
	return math.Exp(-shift.Value), high < -math.Log(leastShift)
}

// position returns a request's index in h.runs.
func (h *history) position(r record.Row) int32 {
	if h.positions == nil {
		h.positions = make(map[record.Row]int32, len(h.steps))
		for i, step := range h.steps {
			h.positions[step.At] = int32(i)
		}
	}
	return h.positions[r]
}

func quantileOf(steps []trace.Step, value func(record.Row) float64, p float64) float64 {
	const looked = 300
	steps = steps[max(len(steps)-looked, 0):]
	values := make([]float64, len(steps))
	for i, s := range steps {
		values[i] = value(s.At)
	}
	return stats.Quantile(values, p)
}

func medianOf(steps []trace.Step, value func(record.Row) float64) float64 {
	return quantileOf(steps, value, 0.5)
}

// meanDepth is the context in the middle of a request's reply.
func meanDepth(r record.Row) float64 { return dataset.PromptDepth(r) + r.Or(record.OutputTokens, 0)/2 }

func streamsOf(r record.Row) float64 { return max(r.Or(record.Concurrency, 1), 1) }

func promptSize(r record.Row) float64 { return max(r.Or(record.PromptTokens, 1), 1) }

func tokensPerStep(r record.Row) float64 {
	if !r.Has(record.DraftAccepted) {
		return max(r.Or(record.DraftLength, 1), 1)
	}
	return max(r.Or(record.OutputTokens, 1)/max(dataset.DecodeSteps(r), 1), 1)
}

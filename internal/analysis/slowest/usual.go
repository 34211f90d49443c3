package slowest

import (
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/record"
)

const (
	// fewestForUsual is how many requests it takes to say what is usual, and fewestForModel to allow for depth and load.
	fewestForUsual, fewestForModel = 3, 8
	// usualRequests is how many requests the usual is taken from at most.
	usualRequests = 4000
	// chatReuse is the share of its prompt that a typical request reuses, from which a log is one of conversations.
	chatReuse = 0.3
)

// A usual is what requests are like under one setup. A figure that the log cannot give is 0.
type usual struct {
	prompt, output  float64 // median tokens computed and generated
	prefill, decode speed
	aloneDecodeTPS  float64 // of requests that had the server to themselves
	reuses          bool    // most requests go on from a cached prompt
}

// A speed tells what one phase's speed should be under a request's conditions.
type speed struct {
	median float64
	model  *dataset.SpeedModel
}

func newSpeed(requests record.Rows, f record.Field) speed {
	requests = requests.Having(f)
	s := speed{median: median(requests, f)}
	if requests.Len() >= fewestForModel {
		model := dataset.FitSpeed(requests, f)
		s.model = &model
	}
	return s
}

// expected returns the speed for the one request in rows, or 0.
func (s speed) expected(rows record.Rows) float64 {
	if s.model == nil {
		return s.median
	}
	return s.model.Expected(rows)[0]
}

func median(rows record.Rows, f record.Field) float64 {
	values := rows.Nums(f)
	if len(values) < fewestForUsual {
		return 0
	}
	return stats.Median(values)
}

// usualFor returns what is usual for the requests that have r's setup.
func (s *server) usualFor(r record.Row) *usual {
	if s.usuals == nil {
		s.usuals, s.byKey = map[*record.Setup]*usual{}, map[string]*usual{}
	}
	setup := r.Setup()
	if u := s.usuals[setup]; u != nil && setup != nil {
		return u
	}
	model := r.Text(record.Model)
	key := model
	if setup != nil {
		key = dataset.SetupKey(setup)
	}
	if s.byKey[key] == nil {
		s.byKey[key] = newUsual(s.alike(setup, model))
	}
	s.usuals[setup] = s.byKey[key]
	return s.byKey[key]
}

// alike returns some of the completed requests of a setup, or where there is none, of a model.
func (s *server) alike(setup *record.Setup, model string) record.Rows {
	same := map[*record.Setup]bool{}
	for _, other := range s.system.Setups {
		same[other] = setup != nil && dataset.SameSetup(setup, other)
	}
	return dataset.Sample(s.system.Completed.Where(func(r record.Row) bool {
		return same[r.Setup()] || setup == nil && r.Setup() == nil && r.Text(record.Model) == model
	}), usualRequests)
}

func newUsual(requests record.Rows) *usual {
	var reused []float64
	for r := range requests.Having(record.CachedTokens).All() {
		reused = append(reused, r.Or(record.CachedTokens, 0)/max(r.Or(record.ContextTokens, 0), 1))
	}
	alone := requests.Where(func(r record.Row) bool { return r.Or(record.Concurrency, 0) == 1 })
	return &usual{
		prompt: median(requests, record.PromptTokens), output: median(requests, record.OutputTokens),
		prefill: newSpeed(requests, record.PrefillTPS), decode: newSpeed(requests, record.DecodeTPS),
		aloneDecodeTPS: median(alone, record.DecodeTPS),
		reuses:         len(reused) >= fewestForUsual && stats.Median(reused) >= chatReuse,
	}
}

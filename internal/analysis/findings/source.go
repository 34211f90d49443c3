package findings

import (
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/record"
)

// A source is one log's records, sorted once into the parts that the rules share.
type source struct {
	table *record.Table
	rows  record.Rows
	// filtered says that some records are hidden, so that an absence proves nothing.
	filtered bool

	completed                     record.Rows // measured requests that ended well
	cancelled, failed, unfinished record.Rows
	warmups, discarded            record.Rows
	summaries, intervals, samples record.Rows
	topics                        map[string]record.Rows // events
	traces                        []trace.Trace
	setups                        []*record.Setup
	design                        dataset.Design // of the completed requests
	summaryDesign                 dataset.Design
	series                        []series
	drops                         []*drop
}

func newSource(table *record.Table, rows record.Rows) *source {
	s := &source{table: table, rows: rows, filtered: rows.Len() < table.Len(), traces: trace.Join(rows)}
	s.split()
	s.setups = table.Setups
	if s.filtered && len(s.setups) > 0 {
		shown := map[*record.Setup]bool{}
		for r := range rows.All() {
			shown[r.Setup()] = true
		}
		s.setups = slices.DeleteFunc(slices.Clone(s.setups), func(u *record.Setup) bool { return !shown[u] })
	}
	s.design, s.summaryDesign = dataset.Infer(s.completed), dataset.Infer(s.summaries)
	s.splitSeries()
	s.drops = s.findDrops()
	return s
}

func (s *source) split() {
	counting := func(k record.Kind) record.Rows {
		return s.rows.OfKind(k).Where(func(r record.Row) bool { return r.Role() == record.Measured })
	}
	s.summaries, s.intervals, s.samples = counting(record.Summary), counting(record.Interval), counting(record.Sample)
	s.topics = map[string]record.Rows{}
	for _, g := range counting(record.Event).Having(record.Topic).GroupBy(record.Topic.Name()) {
		s.topics[g.Key[0].String()] = g.Rows
	}
	completed := func(r record.Row) bool { return r.Role() == record.Measured && r.Status() == record.OK }
	requests := s.rows.OfKind(record.Request)
	if s.completed = requests.Where(completed); s.completed.Len() == requests.Len() {
		return
	}
	rest := requests.Where(func(r record.Row) bool { return !completed(r) })
	withRole := func(role record.Role) record.Rows {
		return rest.Where(func(r record.Row) bool { return r.Role() == role })
	}
	ended := func(status record.Status) record.Rows {
		return withRole(record.Measured).Where(func(r record.Row) bool { return r.Status() == status })
	}
	s.warmups, s.discarded = withRole(record.Warmup), withRole(record.Discarded)
	s.cancelled, s.failed, s.unfinished = ended(record.Cancelled), ended(record.Failed), ended(record.Unfinished)
}

// A requestKey names a request within a source.
type requestKey struct {
	setup *record.Setup
	id    string
}

func keyOf(r record.Row) requestKey { return requestKey{r.Setup(), r.Text(record.RequestID)} }

// requestsWith returns the requests that have an event on one of the topics.
func (s *source) requestsWith(topics ...string) map[requestKey]bool {
	keys := map[requestKey]bool{}
	for _, topic := range topics {
		for e := range s.topics[topic].All() {
			if key := keyOf(e); key.id != "" {
				keys[key] = true
			}
		}
	}
	return keys
}

// except leaves out the records of some requests.
func except(rows record.Rows, requests map[requestKey]bool) record.Rows {
	if len(requests) == 0 {
		return rows
	}
	return rows.Where(func(r record.Row) bool { return !requests[keyOf(r)] })
}

// oncePerRequest keeps the first event of each request, and those that belong to none.
func oncePerRequest(events record.Rows) record.Rows {
	seen := map[requestKey]bool{}
	return events.Where(func(e record.Row) bool {
		key := keyOf(e)
		first := key.id == "" || !seen[key]
		seen[key] = true
		return first
	})
}

func last(rows record.Rows) record.Row { return rows.At(rows.Len() - 1) }

// largest is dataset.Peak for a field that is above zero wherever it tells anything.
func largest(rows record.Rows, f record.Field) (record.Row, float64) {
	at, most, _ := dataset.Peak(rows, f)
	return at, max(most, 0)
}

// alone reports whether the log shows no other stream beside r's.
func alone(r record.Row) bool { return r.Or(record.Concurrency, 1) <= 1 }

// promptDepth is the context that a request's decoding starts from, as far as the log tells.
func promptDepth(r record.Row) float64 {
	if depth, ok := r.Num(record.ContextTokens); ok {
		return depth
	}
	return r.Or(record.PromptTokens, 0)
}

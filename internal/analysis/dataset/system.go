package dataset

import (
	"slices"
	"sync"

	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// A System is one instance of an engine, or any other program that logs, over time.
// Its Rows are in time order, and may come from several sources.
type System struct {
	Name     string // tells it from the other systems
	Instance string // as the log names it, or ""
	Tables   []*record.Table
	Setups   []*record.Setup
	Records

	dataset           *Dataset
	topics            func() map[string]record.Rows
	traces            func() []trace.Trace
	layout            func() layout
	requests, results func() *Group
}

func (d *Dataset) findSystems() []*System {
	rowsOf := map[*record.Table]record.Rows{}
	for _, rows := range BySource(d.All) {
		rowsOf[rows.At(0).Table()] = rows
	}
	var systems []*System
	for _, t := range d.All.Tables() {
		s := d.newSystem(t.Source, rowsOf[t])
		s.Tables, s.Setups = []*record.Table{t}, t.Setups
		systems = append(systems, s)
	}
	return systems
}

func (d *Dataset) newSystem(name string, rows record.Rows) *System {
	s := &System{Name: name, Records: newRecords(rows), dataset: d}
	s.topics = sync.OnceValue(s.findTopics)
	s.traces = sync.OnceValue(func() []trace.Trace { return trace.Join(rows) })
	s.layout = sync.OnceValue(func() layout { return classify(rows) })
	s.requests = sync.OnceValue(func() *Group { return newGroup(s.Records, s.Completed) })
	s.results = sync.OnceValue(func() *Group { return newGroup(s.Records, s.Summaries) })
	return s
}

func (s *System) findTopics() map[string]record.Rows {
	topics := map[string]record.Rows{}
	for _, g := range s.Events.Having(record.Topic).GroupBy(record.Topic.Name()) {
		topics[g.Key[0].String()] = g.Rows
	}
	return topics
}

// Topic returns the events on one of record's topics.
func (s *System) Topic(topic string) record.Rows { return s.topics()[topic] }

// Traces returns the requests that have progress points, with those points.
func (s *System) Traces() []trace.Trace { return s.traces() }

// Groups returns the system's records as groups of like work.
func (s *System) Groups() []*Group { return s.layout().groups }

// Requests returns all the completed requests as one group.
func (s *System) Requests() *Group { return s.requests() }

// Results returns all the summaries as one group.
func (s *System) Results() *Group { return s.results() }

// Peers returns the other replicas that ran together with s.
func (s *System) Peers() []*System { return nil }

// Position orders the system's records: it grows with time, as a line number does within one file.
func (s *System) Position(r record.Row) int { return r.Line() }

// Time returns r's time_s on the clock that all systems share.
func (s *System) Time(r record.Row) (seconds float64, ok bool) { return s.dataset.Time(r) }

// Faults returns those of a table's faults that the system printed.
func (s *System) Faults(t *record.Table) []record.Fault { return t.Faults }

// SetupRef returns the line at which one of the system's setups begins.
func (s *System) SetupRef(setup *record.Setup) doc.Ref {
	i := slices.IndexFunc(s.Tables, func(t *record.Table) bool { return slices.Contains(t.Setups, setup) })
	return doc.Ref{Source: s.Tables[max(i, 0)].Source, Line: setup.Line}
}

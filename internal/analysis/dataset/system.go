package dataset

import (
	"slices"
	"strings"
	"sync"

	"tokscope/internal/analysis/trace"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

// A System is one instance of an engine, or any other program that logs, over time.
// Its Rows are in time order, and may come from several sources.
type System struct {
	Name     string          // tells it from the other systems
	Instance string          // as the log names it, or ""
	Tables   []*record.Table // its parts, oldest first
	Setups   []*record.Setup
	Records

	dataset    *Dataset
	streams    []*stream // one for each of Tables
	deployment []*System

	topics            func() map[string]record.Rows
	traces            func() []trace.Trace
	layout            func() layout
	work              func() []Work
	positions         func() map[*record.Table][]int32
	requests, results func() *Group
}

func (d *Dataset) newSystem(parts []*stream) *System {
	s := &System{Instance: parts[0].instance, dataset: d, streams: parts}
	rows := joinedRows(parts)
	for _, part := range parts {
		s.Tables = append(s.Tables, part.table)
		s.Setups = append(s.Setups, slices.DeleteFunc(slices.Clone(part.table.Setups), func(setup *record.Setup) bool {
			return !part.owns(setup.Instance)
		})...)
	}
	s.Records = newRecords(rows)
	s.topics = sync.OnceValue(s.findTopics)
	s.traces = sync.OnceValue(s.findTraces)
	s.layout = sync.OnceValue(func() layout { return classify(rows, true) })
	s.work = sync.OnceValue(s.findWork)
	s.positions = sync.OnceValue(s.findPositions)
	s.requests = sync.OnceValue(func() *Group { return newGroup(s.Records, s.Completed, true).sharingDesign(s.Groups) })
	s.results = sync.OnceValue(func() *Group { return newGroup(s.Records, s.Summaries, true) })
	return s
}

// printed reports whether what an instance printed into one of the system's tables belongs to the system.
func (s *System) printed(t *record.Table, instance string) bool {
	i := slices.Index(s.Tables, t)
	return i < 0 || s.streams[i].owns(instance)
}

// nameSystems calls each by its newest source, its instance, or both.
func (d *Dataset) nameSystems() {
	uses := map[string]int{}
	for _, s := range d.logs.systems {
		uses[s.Instance]++
	}
	for _, s := range d.logs.systems {
		switch newest := s.streams[len(s.streams)-1]; {
		case newest.siblings == nil:
			s.Name = newest.table.Source
		case uses[s.Instance] == 1 && s.Instance != "":
			s.Name = s.Instance
		default:
			s.Name = strings.TrimSpace(newest.table.Source + " " + s.Instance)
		}
	}
}

func (s *System) findTopics() map[string]record.Rows {
	topics := map[string]record.Rows{}
	for _, g := range s.Events.Having(record.Topic).GroupBy(record.Topic.Name()) {
		topics[g.Key[0].String()] = g.Rows
	}
	return topics
}

func (s *System) findTraces() []trace.Trace {
	if len(s.streams) == 1 {
		return trace.Join(s.Rows)
	}
	return trace.JoinParts(s.Rows, s.SetupOf)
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

func (s *System) isServer() bool { return slices.ContainsFunc(s.streams, (*stream).isServer) }

// clock returns that of the first part that has times.
func (s *System) clock() *sourceClock {
	i := slices.IndexFunc(s.streams, func(part *stream) bool { return part.clock.timed })
	return s.streams[max(i, 0)].clock
}

// IsMeter reports whether the system is a sensor's log.
func (s *System) IsMeter() bool { return s.streams[0].isMeter() }

// Peers returns the other replicas that ran together with s.
func (s *System) Peers() []*System {
	return slices.DeleteFunc(slices.Clone(s.deployment), func(other *System) bool { return other == s })
}

// Position orders the system's records: it grows with time, as a line number does within most files.
func (s *System) Position(r record.Row) int {
	if byLine := s.positions()[r.Table()]; r.Line() < len(byLine) {
		return int(byLine[r.Line()])
	}
	return r.Line()
}

// findPositions returns the position of each line, or nil where the lines are in time order.
func (s *System) findPositions() map[*record.Table][]int32 {
	if len(s.streams) == 1 && slices.IsSorted(s.streams[0].positions) {
		return nil
	}
	byLine := map[*record.Table][]int32{}
	for i := range s.Rows.Len() {
		r := s.Rows.At(i)
		lines := byLine[r.Table()]
		if r.Line() >= len(lines) {
			lines = append(lines, make([]int32, r.Line()+1-len(lines))...)
			byLine[r.Table()] = lines
		}
		lines[r.Line()] = int32(i + 1)
	}
	return byLine
}

// Time returns r's time_s on the shared clock.
func (s *System) Time(r record.Row) (seconds float64, ok bool) { return s.dataset.Time(r) }

// Faults returns those of a table's faults that the system printed.
func (s *System) Faults(t *record.Table) []record.Fault {
	return slices.DeleteFunc(slices.Clone(t.Faults), func(f record.Fault) bool { return !s.printed(t, f.Instance) })
}

// SetupRef returns the line at which one of the system's setups begins.
func (s *System) SetupRef(setup *record.Setup) doc.Ref {
	i := slices.IndexFunc(s.Tables, func(t *record.Table) bool { return slices.Contains(t.Setups, setup) })
	return doc.Ref{Source: s.Tables[max(i, 0)].Source, Line: setup.Line}
}

// SetupOf returns the start of the engine that r belongs to, or nil. A part with no start-up lines goes on with the one before it.
func (s *System) SetupOf(r record.Row) *record.Setup {
	setup := r.Setup()
	for i := slices.Index(s.Tables, r.Table()); i > 0 && !isStart(setup); i-- {
		if rows := s.streams[i-1].rows; rows.Len() > 0 {
			setup = rows.At(rows.Len() - 1).Setup()
		}
	}
	return setup
}

// InstanceAt names the instance that printed a line, where the source holds several. Else it returns "".
func (s *System) InstanceAt(at doc.Ref) string {
	for _, part := range s.streams {
		if part.table.Source != at.Source || part.siblings == nil {
			continue
		}
		for r := range part.rows.All() {
			if r.Line() == at.Line {
				return r.Text(record.Instance)
			}
		}
		if i := slices.IndexFunc(part.table.Faults, func(f record.Fault) bool { return f.Line == at.Line }); i >= 0 {
			return part.table.Faults[i].Instance
		}
		return hostOf(s.Instance)
	}
	return ""
}

// A Share is the part of some rows that belongs to one system.
type Share struct {
	System *System
	Rows   record.Rows
}

// BySystem splits rows of d.All, and leaves out the systems that have none.
func (d *Dataset) BySystem(rows record.Rows) []Share {
	systems := d.Systems()
	if rows.Len() == 0 {
		return nil
	}
	if len(systems) == 1 {
		return []Share{{systems[0], rows}}
	}
	type printer struct {
		table    *record.Table
		instance int32
	}
	// Only the systems that have rows get a code, so that a call costs nothing for each of the others.
	var present []int
	codeOfSystem, codeOfPrinter := map[int]int32{}, map[printer]int32{}
	codes, instances := rows.Codes(record.Instance.Name())
	for i, instance := range codes {
		p := printer{rows.At(i).Table(), instance}
		if _, known := codeOfPrinter[p]; !known {
			sharing := d.logs.systemsOf[p.table]
			k := sharing[slices.IndexFunc(sharing, func(k int) bool { return systems[k].printed(p.table, instances[instance].String()) })]
			if _, known := codeOfSystem[k]; !known {
				codeOfSystem[k] = int32(len(present))
				present = append(present, k)
			}
			codeOfPrinter[p] = codeOfSystem[k]
		}
		codes[i] = codeOfPrinter[p]
	}
	split := rows.Split(codes, len(present))
	slices.Sort(present)
	shares := make([]Share, len(present))
	for i, k := range present {
		shares[i] = Share{systems[k], split[codeOfSystem[k]]}
	}
	return shares
}

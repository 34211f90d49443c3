package dataset

import (
	"sync"

	"tokscope/internal/model/record"
)

// A Kind says what sort of work a Group is.
type Kind uint8

// The kinds of group, in the order of the Overview.
const (
	LoadTest  Kind = iota // a load generator's results, with their requests where it lists them
	Report                // a few named sections that each measure something of their own
	Benchmark             // runs that follow a plan, or a table of their results
	Windows               // a server's own statistics, printed at intervals
	Traffic               // requests that follow no plan, with their progress points
	Readings              // a sensor's samples
)

// A Group is records of like work.
type Group struct {
	Kind Kind
	Records
	// Runs are the records that figures come from. They are all of one record.Kind, unless a filter named several.
	Runs record.Rows

	oneLog  bool // its sources are parts of one log, and so are no setting
	design  func() Design
	repeats func() []record.Group
}

// newGroup returns a group whose kind follows from its runs.
func newGroup(records Records, runs record.Rows, oneLog bool) *Group {
	g := &Group{Kind: kindOf(runs), Records: records, Runs: runs, oneLog: oneLog}
	g.design = sync.OnceValue(func() Design { return infer(runs, oneLog) })
	g.repeats = sync.OnceValue(func() []record.Group { return g.Design().Repeats(runs) })
	return g
}

// sharingDesign makes g take its design, when that is first needed, from one of some groups that has the same runs.
func (g *Group) sharingDesign(others func() []*Group) *Group {
	own := *g
	source := sync.OnceValue(func() *Group {
		for _, other := range others() {
			if other.Runs.Equal(g.Runs) && (other.oneLog == g.oneLog || len(g.Runs.Tables()) == 1) {
				return other
			}
		}
		return &own
	})
	g.design = func() Design { return source().Design() }
	g.repeats = func() []record.Group { return source().Repeats() }
	return g
}

func kindOf(runs record.Rows) Kind {
	switch {
	case runs.Len() == 0:
		return Traffic
	case runs.At(0).Kind() == record.Interval:
		return Windows
	case runs.At(0).Kind() == record.Sample:
		return Readings
	case isLoadTest(runs.At(0)):
		return LoadTest
	case isTraffic(runs):
		return Traffic
	}
	return Benchmark
}

// IsServed reports whether the requests, completed or not, are what a server's clients sent.
func (g *Group) IsServed() bool { return isServed(g.Rows) }

// Design returns the settings that were varied among the runs.
func (g *Group) Design() Design { return g.design() }

// Repeats returns the runs at each combination of the settings, keyed and sorted by the design's Names.
// The caller must not change the list.
func (g *Group) Repeats() []record.Group { return g.repeats() }

// Where returns the group of the runs that keep accepts. It has a design of its own.
func (g *Group) Where(keep func(record.Row) bool) *Group {
	runs := g.Runs.Where(keep)
	if runs.Len() == g.Runs.Len() {
		return g
	}
	part := newGroup(g.Records, runs, g.oneLog)
	part.Kind = g.Kind
	return part
}

package compare

import (
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/record"
)

// A runSet is the runs that hold one value, and what is known of their layout.
type runSet struct {
	ds     *dataset.Dataset
	group  *dataset.Group
	runs   record.Rows
	sample record.Rows // of runs, for proposals
	value  string
	better record.Direction
	design dataset.Design
	// splitters are the ways to tell sides apart that no field offers.
	splitters map[string]splitter
}

var source = record.SourceField.Name()

// Proposals look at sampleRuns of all the runs, and at sampleRepeats of one setting's.
const sampleRuns, sampleRepeats = 6000, 200

// A table of over minTableRows rows outweighs a source's one block of timings.
const minTableRows = 2

func newRunSet(ds *dataset.Dataset, value string) *runSet {
	g := comparableGroup(ds, value)
	p := &runSet{ds: ds, group: g, runs: g.Runs, sample: dataset.Sample(g.Runs, sampleRuns), value: value, design: g.Design()}
	p.better, _ = dataset.Better(value)
	p.splitters = p.findSplitters()
	return p
}

// comparableGroup amends the dataset's choice of runs where it would leave nothing worth comparing.
func comparableGroup(ds *dataset.Dataset, value string) *dataset.Group {
	g := ds.Measured(value)
	switch {
	case g.Runs.Len() == 0:
	case g.Runs.At(0).Kind() == record.Request:
		summaries := ds.MeasuredOfKind(value, record.Summary)
		have, offered := countSources(g.Runs), countSources(summaries.Runs)
		onlyOneListsRuns := have < 2 && offered > have
		// A benchmark's table may end in one timing block for the whole process.
		closingBlocks := offered >= have && g.Runs.Len() == have && summaries.Runs.Len() > minTableRows*have
		if onlyOneListsRuns || closingBlocks {
			return summaries
		}
	case g.Kind == dataset.Windows && dataset.UnitOf(value) == record.TokensPerSecond:
		col := record.Col(value)
		return g.Where(func(r record.Row) bool {
			x, _ := col.Num(r)
			return x > 0 // idle windows measure nothing
		})
	}
	return g
}

// incidental reports whether the value is a number that a few lines of an ordinary log happen to hold.
func (p *runSet) incidental() bool {
	const leastShare = 0.2
	_, own := record.FieldNamed(p.value)
	return !own && float64(p.runs.Len()) < leastShare*float64(p.ds.Matched.Len())
}

func countSources(rows record.Rows) int { return len(dataset.BySource(rows)) }

// describing returns every field that says what a run was: the settings, their aliases and what follows from them.
func (p *runSet) describing() []string {
	var names []string
	for _, s := range p.design.Settings {
		names = append(append(names, s.Name), s.Aliases...)
	}
	names = append(names, p.design.Linked...)
	// The source's own "model" is ours over again.
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		bare, shadowed := strings.CutPrefix(name, record.SourcePrefix)
		return shadowed && slices.Contains(names, bare)
	})
}

func (p *runSet) allHave(name string) bool {
	_, values := p.sample.Codes(name)
	return !slices.Contains(values, record.Value{})
}

// noun is the reader's word for one of the runs.
func (p *runSet) noun() string {
	switch kind := p.runs.At(0).Kind(); {
	case kind == record.Interval:
		return "window"
	case kind == record.Sample:
		return "reading"
	case kind == record.Summary:
		return "result"
	case kind == record.Request && !p.design.Traffic:
		return "run"
	case kind == record.Request || kind == record.Progress:
		return "request"
	}
	return "record"
}

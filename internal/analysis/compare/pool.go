package compare

import (
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/record"
)

// A pool is the runs that hold one value, and what is known of their layout.
type pool struct {
	all, runs record.Rows
	sample    record.Rows // of runs, for proposals
	value     string
	anyKind   bool
	design    dataset.Design
	// dividers are the ways to tell sides apart that no field offers.
	dividers map[string]divider
}

var source = record.SourceField.Name()

const sampleRuns = 6000

func newPool(all record.Rows, value string, anyKind bool) *pool {
	p := &pool{all: all, runs: dataset.Measured(all, value, anyKind), value: value, anyKind: anyKind}
	if p.runs.Len() > 0 && !anyKind {
		p.runs = p.comparable()
	}
	p.sample = dataset.Sample(p.runs, sampleRuns)
	p.design = dataset.Infer(p.sample)
	p.dividers = p.findDividers()
	return p
}

// comparable amends the choice of runs where it would leave nothing worth comparing.
func (p *pool) comparable() record.Rows {
	switch kind := p.runs.At(0).Kind(); {
	case kind == record.Request:
		// One source may list its runs while the other has only summaries,
		// and a benchmark's table may end in one timing block for the whole process.
		summaries := dataset.Measured(p.all.OfKind(record.Summary), p.value, false)
		have, offered := countSources(p.runs), countSources(summaries)
		if have < 2 && offered > have || offered >= have && p.runs.Len() == have && summaries.Len() > 2*have {
			return summaries
		}
	case kind == record.Interval && dataset.UnitOf(p.value) == record.TokensPerSecond:
		col := record.Col(p.value)
		return p.runs.Where(func(r record.Row) bool { x, _ := col.Num(r); return x > 0 }) // idle windows measure nothing
	}
	return p.runs
}

// incidental reports whether the value is a number that a few lines of an ordinary log happen to hold.
func (p *pool) incidental() bool {
	_, own := record.FieldNamed(p.value)
	return !own && 5*p.runs.Len() < p.all.Len()
}

func countSources(rows record.Rows) int {
	_, names := dataset.Sample(rows, 64).Codes(source)
	return len(names)
}

// describing returns every field that says what a run was: the settings, their aliases and what follows from them.
func (p *pool) describing() []string {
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

func (p *pool) allHave(name string) bool {
	_, values := p.sample.Codes(name)
	return !slices.Contains(values, record.Value{})
}

// noun is the reader's word for one of the runs.
func (p *pool) noun() string {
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

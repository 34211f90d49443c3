package compare

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// propose fills the gaps in q, and lays out the runs. A choice that does not fit is proposed afresh, and the others stay.
func propose(ds *dataset.Dataset, q view.Comparison) Result {
	q, unfit := withKnownFields(ds.Matched, q)
	values := withNames(dataset.Results(ds.Matched), q.Value)
	if len(values) == 0 {
		empty := "There are no measurements to compare. Add a log that has speeds or times, or loosen the filter."
		return Result{Comparison: doc.Comparison{Empty: empty}, Unfit: unfit}
	}
	p := chooseRuns(ds, q.Value, values)
	r := p.propose(q)
	r.Values, r.Unfit = choices(values), append(unfit, r.Unfit...)
	return r
}

// withKnownFields takes out of q the fields that no record has.
func withKnownFields(rows record.Rows, q view.Comparison) (known view.Comparison, unfit []error) {
	unknown := func(name string) bool {
		err := dataset.CheckNames(rows, name)
		if err != nil {
			unfit = append(unfit, err)
		}
		return err != nil
	}
	if q.Value != "" && unknown(q.Value) {
		q.Value = ""
	}
	if q.By != "" && q.By != setupField && q.By != tableField && unknown(q.By) {
		q.By = ""
	}
	if len(q.Match) > 0 {
		q.Match = slices.DeleteFunc(slices.Clone(q.Match), unknown)
		if len(q.Match) == 0 {
			q.Match = nil
		}
	}
	return q, unfit
}

// chooseRuns proposes the likeliest value that two sources share, if there are two.
func chooseRuns(ds *dataset.Dataset, asked string, values []string) *runSet {
	const tried = 8
	if asked != "" {
		return newRunSet(ds, asked)
	}
	wanted := min(len(ds.Matched.Tables()), 2)
	i := slices.IndexFunc(values[:min(len(values), tried)], func(value string) bool { return countSources(comparableGroup(ds, value).Runs) >= wanted })
	return newRunSet(ds, values[max(i, 0)])
}

func (p *runSet) propose(q view.Comparison) Result {
	var r Result
	if (q.By == setupField || q.By == tableField) && p.splitters[q.By] == nil && dataset.CheckNames(p.ds.Matched, q.By) != nil {
		r.Unfit = []error{fmt.Errorf("the runs all have the same %s", q.By)}
		q.By = ""
	}
	proposed, offered := p.bys()
	r.Chosen, r.Bys = q, choices(withNames(offered, q.By))
	r.Chosen.Value = p.value
	if q.By != "" {
		proposed = []string{q.By}
	} else if q.Base != "" {
		proposed = p.holding(q.Base, offered, proposed)
	}
	switch {
	case q.Value == "" && q.By == "" && p.incidental():
		r.Empty = "There are no speeds or times to compare. To compare another number, choose it and the field to compare it across."
		return r
	case p.runs.Len() == 0 || len(proposed) == 0:
		r.Empty = p.whyNoSides()
		return r
	}
	for _, by := range proposed {
		if result := p.layOut(r, by); result.Empty == "" || by == source {
			return result
		}
	}
	return p.layOut(r, proposed[0])
}

// holding narrows the proposals to the field that has the baseline among its values.
func (p *runSet) holding(base string, offered, proposed []string) []string {
	for _, by := range offered {
		if _, values := p.split(by, p.sample); slices.ContainsFunc(values, func(v record.Value) bool { return side{value: v}.is(base) }) {
			return []string{by}
		}
	}
	return proposed
}

// layOut completes r with the comparison across one field.
func (p *runSet) layOut(r Result, by string) Result {
	q := r.Chosen
	s := &comparison{runSet: p, by: by, proposedMatch: q.Match == nil}
	r.Chosen.By, r.Chosen.Base = by, ""
	r.Empty = s.findSides()
	if r.Empty != "" {
		return r
	}
	r.Bases = mapped(s.sides, func(d side) string { return d.name().String() })
	varying := s.varyingSettings()
	if s.proposedMatch {
		s.matchProposed(varying)
	} else {
		s.matchOn(slices.DeleteFunc(slices.Clone(q.Match), func(name string) bool { return name == by }))
	}
	r.Chosen.Match, r.Matches = s.match, choices(withNames(varying, s.match...))
	if len(s.settings) > maxSettings {
		r.Empty = fmt.Sprintf("Matching on %s makes %s settings, and at most %s can be compared. Match on fewer fields, or filter some out.",
			human.List(s.match), human.Count(len(s.settings)), human.Count(maxSettings))
		return r
	}
	s.base = slices.IndexFunc(s.sides, func(d side) bool { return q.Base != "" && d.is(q.Base) })
	if s.base < 0 && q.Base != "" {
		r.Unfit = append(slices.Clip(r.Unfit), fmt.Errorf("no run with %s has %s %q; the baselines on offer are %s",
			dataset.Term(p.value), by, q.Base, dataset.Some(r.Bases, 40)))
	}
	if s.base < 0 {
		s.base = s.proposeBase()
	}
	r.Chosen.Base = r.Bases[s.base]
	if s.shared(s.base) == 0 {
		r.Empty = s.whyNoMatch()
		return r
	}
	r.comparison = s
	return r
}

// mostPastedSections is the most sections that are taken for sides, and not for the parts of a report.
const mostPastedSections = 3

// bys returns the fields worth proposing for the sides, the likeliest first, and all those on offer.
func (p *runSet) bys() (proposed, offered []string) {
	d := p.design
	series, _ := d.Setting(d.Series)
	// Many files are more often one experiment's parts than its sides.
	if n := countSources(p.sample); n == 2 || n > 2 && (d.Series == "" || series.Is(source) || series.Levels == n) {
		proposed = append(proposed, source)
	}
	if p.splitters[tableField] != nil {
		proposed = append(proposed, tableField)
	}
	// A few tables that nothing else tells apart were pasted to be compared.
	if s, ok := d.Setting(record.Section.Name()); ok && s.Name == record.Section.Name() && s.Levels <= mostPastedSections {
		proposed = append(proposed, s.Name)
	}
	// A heading names a table better than a column that the other table lacks.
	if heading := record.Heading.Name(); series.Is(heading) && !p.allHave(d.Series) && p.allHave(heading) {
		proposed = append(proposed, heading)
	}
	proposed = withNames(proposed, d.Series)
	proposed = withNames(proposed, d.Names(d.Size)...)
	if p.splitters[setupField] != nil {
		proposed = append(proposed, setupField)
	}
	proposed = withNames(proposed, d.Size)
	offered = withNames(proposed, p.describing()...)
	if p.ds.Relation() == dataset.Parts {
		proposed = slices.DeleteFunc(slices.Clone(proposed), func(name string) bool { return name == source })
	}
	return proposed, offered
}

func (p *runSet) whyNoSides() string {
	term := dataset.Term(p.value)
	switch {
	case p.runs.Len() == 0:
		return fmt.Sprintf("No measured record has a number for %s. Choose another value, or loosen the filter.", term)
	case p.ds.Relation() == dataset.Parts:
		return "These logs are parts of one, so there is only one side. To compare them all the same, compare across source."
	case len(p.ds.Matched.Tables()) > 1:
		return fmt.Sprintf("Only %s has %s with %s, so there is no second side. Logs compare only with their like: "+
			"requests with requests, and benchmark tables with tables.", p.runs.At(0).Source(), p.noun()+"s", term)
	}
	return fmt.Sprintf("There is only one side: nothing but the measurements differs between the %s here. "+
		"Add a second log, made with the other engine, model or setting.", p.noun()+"s")
}

// withNames appends the names that the list lacks.
func withNames(list []string, names ...string) []string {
	list = slices.Clip(list)
	for _, name := range names {
		if name != "" && !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}

func choices(names []string) []doc.Choice {
	list := make([]doc.Choice, len(names))
	for i, name := range names {
		list[i] = doc.Choice{Name: name, Title: dataset.Title(name)}
	}
	return list
}

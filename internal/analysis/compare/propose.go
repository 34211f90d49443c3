package compare

import (
	"cmp"
	"fmt"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// A proposal is a question with its gaps filled. It has a study unless offer.Empty says why not.
type proposal struct {
	offer doc.Comparison
	study *study
}

func propose(rows record.Rows, q view.Comparison, anyKind bool) (proposal, error) {
	values := dataset.Results(rows)
	if q.Value != "" && !slices.Contains(values, q.Value) {
		if err := dataset.CheckNames(rows, q.Value); err != nil {
			return proposal{offer: doc.Comparison{Values: choices(values)}}, err
		}
		values = append(values, q.Value)
	}
	if len(values) == 0 {
		return proposal{offer: doc.Comparison{Empty: "There are no measurements to compare. Add a log that has speeds or times, or loosen the filter."}}, nil
	}
	p := choosePool(rows, q.Value, values, anyKind)
	if q.Value == "" && q.By == "" && p.incidental() {
		_, bys := p.bys()
		return proposal{offer: doc.Comparison{
			Chosen: view.Comparison{Value: p.value}, Values: choices(values), Bys: choices(bys),
			Empty: "There are no speeds or times to compare. To compare another number, choose it and the field to compare it across.",
		}}, nil
	}
	q.Value = p.value
	result, err := p.propose(q)
	result.offer.Values = choices(values)
	return result, err
}

// choosePool proposes the likeliest value that two sources share, if there are two.
func choosePool(rows record.Rows, asked string, values []string, anyKind bool) *pool {
	first := newPool(rows, cmp.Or(asked, values[0]), anyKind)
	if asked != "" {
		return first
	}
	wanted := min(len(rows.Tables()), 2)
	for _, value := range values[:min(len(values), 8)] {
		p := first
		if value != first.value {
			p = newPool(rows, value, anyKind)
		}
		if countSources(p.runs) >= wanted {
			return p
		}
	}
	return first
}

func (p *pool) propose(q view.Comparison) (proposal, error) {
	proposed, offered := p.bys()
	offer := doc.Comparison{Chosen: q, Bys: choices(withNames(offered, q.By))}
	names := slices.DeleteFunc(append(slices.Clone(q.Match), q.By), func(name string) bool { return name == "" || name == q.By && p.dividers[name] != nil })
	if err := dataset.CheckNames(p.all, names...); err != nil {
		return proposal{offer: offer}, err
	}
	if q.By != "" {
		proposed = []string{q.By}
	} else if q.Base != "" {
		proposed = p.holding(q.Base, offered, proposed)
	}
	if p.runs.Len() == 0 || len(proposed) == 0 {
		offer.Empty = p.whyNoSides()
		return proposal{offer: offer}, nil
	}
	var first proposal
	for i, by := range proposed {
		q.By = by
		result, err := p.attempt(q, offer)
		if err != nil || result.offer.Empty == "" || by == source {
			return result, err
		}
		if i == 0 {
			first = result
		}
	}
	return first, nil
}

// holding narrows the proposals to the field that has the baseline among its values.
func (p *pool) holding(base string, offered, proposed []string) []string {
	for _, by := range offered {
		if _, values := p.divide(by, p.sample); slices.ContainsFunc(values, func(v record.Value) bool { return side{value: v}.is(base) }) {
			return []string{by}
		}
	}
	return proposed
}

// attempt lays out the comparison by q.By.
func (p *pool) attempt(q view.Comparison, offer doc.Comparison) (proposal, error) {
	offer.Chosen = q
	s := &study{pool: p, by: q.By}
	if offer.Empty = s.findSides(); offer.Empty != "" {
		return proposal{offer: offer}, nil
	}
	for _, side := range s.sides {
		offer.Bases = append(offer.Bases, side.name().String())
	}
	varying := s.varyingSettings()
	offer.Matches = choices(withNames(varying, q.Match...))
	if s.proposedMatch = q.Match == nil; s.proposedMatch {
		s.arrangeProposed(varying)
	} else {
		s.arrange(slices.DeleteFunc(slices.Clone(q.Match), func(name string) bool { return name == q.By }))
	}
	if offer.Chosen.Match = s.match; len(s.cells) > maxSettings {
		offer.Empty = fmt.Sprintf("Matching on %s makes %s settings, and at most %s can be compared. Match on fewer fields, or filter some out.",
			human.List(s.match), human.Count(len(s.cells)), human.Count(maxSettings))
		return proposal{offer: offer}, nil
	}
	if q.Base == "" {
		s.base = s.proposeBase()
	} else if s.base = slices.IndexFunc(s.sides, func(d side) bool { return d.is(q.Base) }); s.base < 0 {
		return proposal{offer: offer}, fmt.Errorf("no run has %s %q; the baselines on offer are %s", q.By, q.Base, dataset.Some(offer.Bases, 40))
	}
	offer.Chosen.Base = offer.Bases[s.base]
	if s.shared(s.base) == 0 {
		offer.Empty = s.whyNoMatch()
	}
	return proposal{offer, s}, nil
}

// bys returns the fields worth proposing for the sides, the likeliest first, and all those on offer.
func (p *pool) bys() (proposed, offered []string) {
	d := p.design
	series, _ := d.Setting(d.Series)
	// Many files are more often one experiment's parts than its sides.
	if n := countSources(p.sample); n == 2 || n > 2 && (d.Series == "" || series.Is(source) || series.Levels == n) {
		proposed = append(proposed, source)
	}
	if p.dividers[tableField] != nil {
		proposed = append(proposed, tableField)
	}
	// A few tables that nothing else tells apart were pasted to be compared.
	if s, ok := d.Setting(record.Section.Name()); ok && s.Name == record.Section.Name() && s.Levels <= 3 {
		proposed = append(proposed, s.Name)
	}
	// A heading names a table better than a column that the other table lacks.
	if heading := record.Heading.Name(); series.Is(heading) && !p.allHave(d.Series) && p.allHave(heading) {
		proposed = append(proposed, heading)
	}
	proposed = withNames(proposed, d.Series)
	proposed = withNames(proposed, d.Names(d.Size)...)
	if p.dividers[setupField] != nil {
		proposed = append(proposed, setupField)
	}
	proposed = withNames(proposed, d.Size)
	return proposed, withNames(proposed, p.describing()...)
}

func (p *pool) whyNoSides() string {
	term := dataset.Term(p.value)
	switch {
	case p.runs.Len() == 0:
		return fmt.Sprintf("No measured record has a number for %s. Choose another value, or loosen the filter.", term)
	case len(p.all.Tables()) > 1:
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

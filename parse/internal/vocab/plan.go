package vocab

import (
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// A plan is what End worked out for one shape of row. A log has few shapes, so later rows only
// have their numbers converted.
type plan struct {
	traits traits
	senses []*sense
	kind   record.Kind
	steps  []step
}

// traits is all that decides a row's kind and fields, besides its names and some of their values.
type traits uint64

type step struct {
	value int
	field record.Field
	unit  *scan.Unit
}

const maxPlans = 8

func (in *Interpreter) traits() traits {
	r := &in.row
	t := traits(r.tags) | traits(r.level)<<32
	t |= bit(r.numbered)<<40 | bit(r.foreign)<<41 | bit(r.covers)<<42 | bit(r.times.present())<<43
	return t | bit(in.severalStreams)<<44 | bit(in.sawRun)<<45 | bit(in.draft.Has(record.Model))<<46
}

func bit(b bool) traits {
	if b {
		return 1
	}
	return 0
}

// follow fills in the draft by the plan for the row's shape, and reports whether there was one.
func (in *Interpreter) follow(t traits) bool {
	for i := range in.plans {
		if p := &in.plans[i]; p.traits == t && len(p.senses) == len(in.values) && p.fits(in.values) {
			in.draft.Kind = p.kind
			for _, s := range p.steps {
				in.draft.Set(s.field, s.unit.Convert(in.values[s.value].number))
			}
			return true
		}
	}
	return false
}

func (p *plan) fits(values []value) bool {
	for i := range values {
		if v := &values[i]; v.sense != p.senses[i] || !v.isTypical() {
			return false
		}
	}
	return true
}

// isTypical reports whether the value is one that a plan may assume: above zero, with no spread,
// and a count of streams or runs only if that is several.
func (v *value) isTypical() bool { return v.number > v.sense.least && v.form == scan.Single }

// remember makes a plan of the row just read, unless its numbers had a say in how it was read.
func (in *Interpreter) remember(t traits) {
	if in.draft.Kind == record.Summary || in.plansMade >= 64*maxPlans {
		return
	}
	for i := range in.values {
		v := &in.values[i]
		s := v.sense
		if s.field == record.Concurrency || s.field == record.Runs {
			s.least = 1
		}
		isRun := in.draft.Kind == record.Request
		if !v.isTypical() || !s.settled && isRun || s.gpu > 0 || s.use == stepCount || s.use == unclear && isRun || s.field.Unit() == record.Fraction && s.unit != scan.Percent {
			return
		}
	}
	p := plan{traits: t, kind: in.draft.Kind}
	for i := range in.values {
		p.senses = append(p.senses, in.values[i].sense)
		for _, c := range in.chosen {
			if c.value == i {
				p.steps = append(p.steps, step{i, c.field, in.values[i].sense.unit})
			}
		}
	}
	if len(in.plans) < maxPlans {
		in.plans = append(in.plans, p)
	} else {
		in.plans[in.plansMade%maxPlans] = p
	}
	in.plansMade++
}

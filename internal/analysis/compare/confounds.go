package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A confound is a field that changes along with the one compared across.
type confound struct {
	name        string
	side        side
	ours, their record.Value // the side's and the baseline's
}

// alsoDiffer names the confounds. Where one log merely tells more than the other, it is brief.
func (s *comparison) alsoDiffer() string {
	var certain, oneSided []confound
	for _, c := range s.confounds() {
		if c.ours.Present() && c.their.Present() {
			certain = append(certain, c)
		} else {
			oneSided = append(oneSided, c)
		}
	}
	const mostDetailed = 2
	if len(oneSided) <= mostDetailed {
		certain, oneSided = append(certain, oneSided...), nil
	}
	var sentences []string
	if parts := dataset.Some(mapped(certain, s.confoundText), namedItems); parts != "" && (dataset.IsContainer(s.by) || s.splitters[s.by] != nil) {
		sentences = append(sentences, "The sides differ in "+parts+".")
	} else if parts != "" {
		sentences = append(sentences, "The sides also differ in "+parts+", so "+dataset.Term(s.by)+" may not be the cause.")
	}
	if len(oneSided) > 0 {
		names := mapped(oneSided, func(c confound) string { return dataset.Term(c.name) })
		sentences = append(sentences, "Only one side logs "+dataset.Some(names, 4)+", so they may differ there too.")
	}
	return strings.Join(sentences, " ")
}

func (s *comparison) confoundText(c confound) string {
	term, base := dataset.Term(c.name), s.baseline().label
	ours, theirs := dataset.Clip(human.Value(c.name, c.ours)), dataset.Clip(human.Value(c.name, c.their))
	switch {
	case !c.ours.Present():
		return fmt.Sprintf("%s (%s for %s; %s does not log it)", term, theirs, base, c.side.label)
	case !c.their.Present():
		return fmt.Sprintf("%s (%s for %s; %s does not log it)", term, ours, c.side.label, base)
	case len(s.sides) > 2:
		return fmt.Sprintf("%s (%s for %s, %s for %s)", term, ours, c.side.label, theirs, base)
	}
	return fmt.Sprintf("%s (%s against %s)", term, ours, theirs)
}

// confounds leaves out what another note says, and the fields that repeat one already named.
func (s *comparison) confounds() []confound {
	var all []confound
	modelNamed := s.by == record.Model.Name()
	buildNamed := dataset.IsVersion(s.by)
	for _, name := range s.describing() {
		buildNamed = buildNamed || dataset.IsVersion(name) && slices.ContainsFunc(s.setupDifferences, func(c setupDifference) bool { return c.Is(name) })
		if name == s.by || s.matches(name) || dataset.IsContainer(name) || s.isWork(name) ||
			modelNamed && dataset.DescribesModel(name) || buildNamed && dataset.IsVersion(name) {
			continue
		}
		c, ok := s.confoundIn(name)
		if ok && !slices.ContainsFunc(all, func(d confound) bool { return d.ours == c.ours && d.their == c.their && c.ours.Type() == record.Text }) {
			all = append(all, c)
			modelNamed, buildNamed = modelNamed || name == record.Model.Name(), buildNamed || dataset.IsVersion(name)
		}
	}
	return all
}

// confoundIn finds the first setting at which the sides each hold one value of a field, and not the same.
func (s *comparison) confoundIn(name string) (confound, bool) {
	col := record.Col(name)
	for _, d := range s.results {
		for _, b := range d.settings {
			ours, theirs := b.setting.runs[d.index], b.setting.runs[s.base]
			v, w := col.Of(ours.At(0)), col.Of(theirs.At(0))
			restated := !dataset.IsContainer(s.by) && restates(v, d.side) && restates(w, s.baseline())
			if v != w && !restated && !varies(ours, name) && !varies(theirs, name) {
				return confound{name, d.side, v, w}, true
			}
		}
	}
	return confound{}, false
}

// restates reports whether v only says again which side it is, as a model's path does its name.
func restates(v record.Value, d side) bool {
	a, b := v.String(), d.value.String()
	const shortestName = 4 // a shorter one may lie in another by chance
	return a == b || v.Type() == record.Text && min(len(a), len(b)) >= shortestName && (strings.Contains(a, b) || strings.Contains(b, a))
}

// isWork reports whether a field is one of the workFields, under any name.
func (s *comparison) isWork(name string) bool {
	setting, _ := s.design.Setting(name)
	return setting.IsSize() || slices.ContainsFunc(workFields, func(f record.Field) bool { return f.Name() == name })
}

var workFields = []record.Field{record.ContextTokens, record.PromptTokens, record.OutputTokens, record.Concurrency, record.OfferedRate, record.Running}

// workGap is the factor between two sides' typical sizes from which they did different work.
const workGap = 1.25

// slightDepth is the difference in tokens of depth that changes no decode speed.
const slightDepth = 128

// workGaps words the sizes in which a side's work differed from the baseline's.
func (s *comparison) workGaps(d sideResult) []string {
	var gaps, told []string
	if s.isWork(s.by) || len(d.settings[0].equalised) > 0 {
		return nil // the work is what is being compared, or was held equal
	}
	for _, f := range workFields {
		if f.Name() == s.value || !s.runs.MayHave(f) || s.fixes(f) {
			continue
		}
		var ours, theirs []float64
		for _, b := range d.settings {
			x, y := dataset.Numbers(b.setting.runs[d.index], f.Name()), dataset.Numbers(b.setting.runs[s.base], f.Name())
			if len(x) > 0 && len(y) > 0 {
				ours, theirs = append(ours, stats.Median(x)), append(theirs, stats.Median(y))
			}
		}
		x, y := stats.Median(ours), stats.Median(theirs)
		if f != record.OfferedRate {
			x, y = math.Round(x), math.Round(y)
		}
		slight := s.value == record.DecodeTPS.Name() && f.Unit() == record.Tokens && f != record.OutputTokens && math.Abs(x-y) < slightDepth
		figures := human.Bare(f.Unit(), x) + " against " + human.Bare(f.Unit(), y)
		if max(x, y) > workGap*min(x, y) && !slight && !slices.Contains(told, figures) {
			gaps, told = append(gaps, dataset.Term(f.Name())+" "+figures), append(told, figures)
		}
	}
	return gaps
}

// fixes reports whether f follows from the matched settings, which spares reading it from every run.
func (s *comparison) fixes(f record.Field) bool {
	return len(s.sample.GroupBy(withNames(s.match, f.Name())...)) == len(s.sample.GroupBy(s.match...))
}

func (s *comparison) differentWork(d sideResult) string {
	if len(d.workGaps) == 0 {
		return ""
	}
	return fmt.Sprintf("%s and %s did different work: at the median, %s. That alone changes speeds and times. Give both the same work, or filter to work that is alike.",
		d.side.label, s.baseline().label, human.List(d.workGaps))
}

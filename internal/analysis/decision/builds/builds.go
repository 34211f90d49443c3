// Package builds puts a benchmark's results in the order of their builds, and finds the builds at which the speed steps.
package builds

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A History is the tests that several builds ran.
type History struct {
	builds []Build
	tests  []*test
	// Changes are in the order of the builds.
	Changes []Change
}

// A test is one speed under one setting, over the builds that ran it.
type test struct {
	label  string
	field  record.Field
	points []point
	levels []level
	// interest orders the charts: 2 for a test that fell, 1 for one that rose.
	interest int
}

type point struct {
	build int
	dataset.Estimate
	first record.Row
}

// A Change is the tests that step in one direction between the same two builds.
type Change struct {
	Before, After Build   // the last build at the old speed, and the first at the new
	Ratio         float64 // of the test that changed most
	At, BeforeAt  doc.Ref
	// Lasts says that the newest build has not undone it.
	Lasts bool
	// AlsoDiffer names other settings that changed between the two builds, and may be the cause.
	AlsoDiffer []string

	after int // an index into the builds
	steps []step
}

type step struct {
	test          *test
	before, after float64 // the levels' speeds
}

// Limits on the work: a longer history keeps its newest builds.
const maxBuilds, maxRuns = 500, 200_000

// Of returns the history of the first benchmark that has several builds.
func Of(ds *dataset.Dataset) History {
	for _, g := range ds.Groups() {
		if g.Kind != dataset.Benchmark && g.Kind != dataset.LoadTest && g.Kind != dataset.Traffic || g.Runs.Len() == 0 || g.Runs.Len() > maxRuns {
			continue
		}
		// Only a harness's own columns can make a history of runs that follow no plan.
		if g.Kind == dataset.Traffic && g.Runs.At(0).Traits().Class != record.General {
			continue
		}
		builds, index := buildsOf(g.Runs, g.Kind != dataset.Traffic)
		if len(builds) == 0 {
			continue
		}
		settings, confounds := settingsOf(g, index)
		h := History{builds: builds, tests: testsOf(g, settings, index, len(builds))}
		if len(h.tests) > 0 {
			h.findChanges(confounds)
			return h
		}
	}
	return History{}
}

// settingsOf returns the fields that tell tests apart, and those that change only along with the build.
func settingsOf(g *dataset.Group, build []int32) (settings, confounds []string) {
	followsBuild := func(name string) bool {
		codes, _ := g.Runs.Codes(name)
		seen := map[int32]int32{}
		for i, code := range codes {
			if first, ok := seen[build[i]]; ok && first != code {
				return false
			}
			seen[build[i]] = code
		}
		return true
	}
	for _, s := range g.Design().Settings {
		switch {
		case s.Name == record.LineField.Name():
		case followsBuild(s.Name):
			confounds = append(append(confounds, s.Name), s.Aliases...)
		case s.Name != record.SourceField.Name():
			settings = append(settings, s.Name)
		}
	}
	confounds = slices.DeleteFunc(append(confounds, g.Design().Linked...), func(name string) bool {
		return dataset.IsVersion(name) || dataset.IsContainer(name) || name == record.Model.Name() || strings.HasPrefix(name, record.SourcePrefix) ||
			strings.Contains(name, "date") || strings.Contains(name, "time")
	})
	return settings, confounds
}

// fixedFields are the same throughout a test, whether or not they were taken for settings.
var fixedFields = []string{record.Model.Name(), record.Concurrency.Name(), record.OfferedRate.Name()}

func testsOf(g *dataset.Group, settings []string, build []int32, builds int) []*test {
	fields := []record.Field{record.DecodeTPS, record.PrefillTPS}
	if g.Kind == dataset.LoadTest || !g.Runs.Any(record.DecodeTPS) {
		fields[0] = record.OutputThroughput
	}
	buildOf := placesOf(g.Runs, build)
	// Rows that only their place tells apart are matched by their order within each build.
	_, byPlace := g.Design().Setting(record.LineField.Name())
	var tests []*test
	for _, setting := range g.Runs.GroupBy(slices.Concat(settings, fixedFields)...) {
		for _, f := range fields {
			runs := setting.Rows.Having(f)
			codes, seen, places := make([]int32, runs.Len()), make([]int, builds), 1
			for i := range codes {
				b := buildOf[runs.At(i)]
				codes[i] = int32(seen[b]*builds + b)
				if byPlace && places < maxPlaces {
					seen[b]++
					places = max(places, seen[b])
				}
			}
			for place, parts := range slices.Collect(slices.Chunk(runs.Split(codes, (places+1)*builds), builds)) {
				t := newTest(f, parts)
				t.label = dataset.KeyLabel(settings, setting.Key)
				if places > 1 {
					t.label = strings.TrimPrefix(fmt.Sprintf("%s, result %d of each build", t.label, place+1), ", ")
				}
				if len(t.points) > 1 {
					tests = append(tests, t)
				}
			}
		}
	}
	return tests
}

const maxPlaces = 32

func newTest(f record.Field, runsByBuild []record.Rows) *test {
	t := &test{field: f}
	for b, runs := range runsByBuild {
		if e := dataset.EstimateOf(runs, f.Name()); e.Median > 0 {
			t.points = append(t.points, point{b, e, runs.At(0)})
		}
	}
	t.points = t.points[max(len(t.points)-maxBuilds, 0):]
	return t
}

func (h *History) findChanges(confounds []string) {
	for _, t := range h.tests {
		var logs, errors []float64
		for _, p := range t.points {
			logs = append(logs, math.Log(p.Median))
			if m := p.Moments(); m.N > 1 && m.Mean > 0 {
				errors = append(errors, m.LogMean().SE)
			}
		}
		t.levels = findLevels(logs, stats.Median(errors), len(h.tests))
		for i := 1; i < len(t.levels); i++ {
			if isStep(logs, t.levels, i) {
				h.addStep(t, i, confounds)
			}
		}
	}
	slices.SortStableFunc(h.Changes, func(a, b Change) int { return cmp.Compare(a.after, b.after) })
}

func (h *History) addStep(t *test, i int, confounds []string) {
	s := step{t, math.Exp(t.levels[i-1].mean()), math.Exp(t.levels[i].mean())}
	before, after := t.points[t.levels[i].from-1], t.points[t.levels[i].from]
	ratio, now := s.after/s.before, math.Exp(t.levels[len(t.levels)-1].mean())/s.before
	t.interest = max(t.interest, 1)
	if ratio < 1 {
		t.interest = 2
	}
	k := slices.IndexFunc(h.Changes, func(c Change) bool { return c.after == after.build && c.Ratio < 1 == (ratio < 1) })
	if k < 0 {
		k = len(h.Changes)
		h.Changes = append(h.Changes, Change{After: h.builds[after.build], after: after.build, Ratio: 1})
	}
	c := &h.Changes[k]
	c.Lasts = c.Lasts || now < 1 == (ratio < 1) && math.Abs(math.Log(now)) >= math.Log1p(SmallestStep)
	if math.Abs(math.Log(ratio)) <= math.Abs(math.Log(c.Ratio)) {
		c.steps = append(c.steps, s)
		return
	}
	c.steps = slices.Insert(c.steps, 0, s)
	c.Before, c.Ratio, c.At, c.BeforeAt = h.builds[before.build], ratio, after.At, before.At
	c.AlsoDiffer = slices.DeleteFunc(slices.Clone(confounds), func(name string) bool {
		was, is := before.first.Get(name), after.first.Get(name)
		return was == is || !was.Present() || !is.Present()
	})
}

func (t *test) name() string {
	if t.label == "" {
		return t.field.Title()
	}
	return t.field.Title() + " (" + t.label + ")"
}

// Field returns the speed that changed most.
func (c Change) Field() record.Field { return c.steps[0].test.field }

// Title says in a sentence what changed.
func (c Change) Title() string {
	what, size := dataset.Term(c.Field().Name()), fmt.Sprintf("%.0f%%", 100*math.Abs(c.Ratio-1))
	if len(c.steps) > 1 {
		size = "up to " + size
	}
	verb := "raised"
	if c.Ratio < 1 {
		verb = "lowered"
	}
	return fmt.Sprintf("Build %s %s %s by %s", c.After.Name, verb, what, size)
}

// Detail names the two builds and the tests.
func (c Change) Detail() string {
	const named = 3
	text := fmt.Sprintf("The last build before the gain is %s, and the first with it is %s.", c.Before, c.After)
	if c.Ratio < 1 {
		text = fmt.Sprintf("The last good build is %s, and the first bad one is %s.", c.Before, c.After)
	}
	for _, s := range c.steps[:min(len(c.steps), named)] {
		text += fmt.Sprintf(" %s went from %s to %s.", s.test.name(), human.Number(s.before), human.In(record.TokensPerSecond, s.after))
	}
	if more := len(c.steps) - named; more > 0 {
		text += " It shows in " + human.Plural(more, "more test") + "."
	}
	if len(c.AlsoDiffer) > 0 {
		text += " The two also differ in " + dataset.Some(c.AlsoDiffer, named) + ", so the build may not be the cause."
	}
	if !c.Lasts {
		text += " A later build undid it."
	}
	return text
}

package compare

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A study is a pool's runs laid out by side and by setting.
type study struct {
	*pool
	by            string
	sides         []side
	base          int // an index into sides
	match         []string
	proposedMatch bool
	cells         []cell
	contrasts     []contrast // between the sides' setups
}

// A side is the runs that share a value of the field compared across.
type side struct {
	value record.Value
	label string
	runs  record.Rows
}

// A cell is one setting, with the runs of each side there. A side may have none.
type cell struct {
	key  []record.Value
	runs []record.Rows
	// estimates has one for each side, once the duels are worked out.
	estimates []estimate
}

const (
	maxSides    = 100
	maxSettings = 10_000
	// noValue names the side whose runs lack the field. A table often leaves out a setting at its default.
	noValue = "(none)"
)

func (d side) name() record.Value {
	if !d.value.Present() {
		return record.Str(noValue)
	}
	return d.value
}

// is reports whether a user means this side: by its value, or a source by its name without the folder.
func (d side) is(name string) bool {
	if x, ok := d.value.Num(); ok {
		typed, err := strconv.ParseFloat(name, 64)
		return err == nil && typed == x
	}
	return d.name().String() == name || d.label == name
}

// findSides splits the runs, or says why they have no sides.
func (s *study) findSides() (whyNot string) {
	codes, values := s.divide(s.by, s.runs)
	switch term := dataset.Term(s.by); {
	case len(values) == 1 && !values[0].Present():
		return fmt.Sprintf("No %s with %s has the field %s. Compare across another field.", s.noun(), dataset.Term(s.value), s.by)
	case len(values) == 1:
		return fmt.Sprintf("Every %s with %s has the same %s (%s). Compare across another field, or add a second log.",
			s.noun(), dataset.Term(s.value), term, human.Value(s.by, values[0]))
	case len(values) > maxSides:
		return fmt.Sprintf("The field %s has %s values, and at most %d sides can be compared. Filter some out, or compare across another field.",
			s.by, human.Count(len(values)), maxSides)
	}
	labels := s.labels(values)
	for i, runs := range s.runs.Split(codes, len(values)) {
		s.sides = append(s.sides, side{values[i], labels[i], runs})
	}
	if !slices.ContainsFunc(values, func(v record.Value) bool { return v.Type() == record.Text }) {
		// Absent stands for a default, and "false" sorts before "true".
		slices.SortStableFunc(s.sides, func(a, b side) int {
			if !a.value.Present() || !b.value.Present() {
				return b.value.Compare(a.value)
			}
			return a.value.Compare(b.value)
		})
	}
	return ""
}

// labels words the sides. Paths lose their folders where the rest still tells them apart.
func (s *study) labels(values []record.Value) []string {
	full := mapped(values, func(v record.Value) string { return dataset.Label(s.by, v) })
	short := slices.Clone(full)
	for i := range full {
		if !strings.Contains(full[i], " ") || s.by == source {
			short[i] = full[i][strings.LastIndexAny(full[i], `/\`)+1:]
		}
		if short[i] == "" || slices.Contains(short[:i], short[i]) {
			return full
		}
	}
	return short
}

func mapped[A, B any](list []A, f func(A) B) []B {
	out := make([]B, len(list))
	for i, a := range list {
		out[i] = f(a)
	}
	return out
}

// varyingSettings returns the settings that vary within some side.
func (s *study) varyingSettings() []string {
	return slices.DeleteFunc(s.design.Names(), func(name string) bool {
		return !slices.ContainsFunc(s.sides, func(d side) bool { return varies(d.runs, name) })
	})
}

func varies(runs record.Rows, name string) bool {
	_, values := dataset.Sample(runs, sampleRuns).Codes(name)
	return len(values) > 1
}

// arrangeProposed matches on the settings. Files and headings are only where runs stand, so
// it lets go of those if they alone keep most runs from meeting.
func (s *study) arrangeProposed(settings []string) {
	s.arrange(settings)
	met := s.runsMet()
	if 2*met > s.runs.Len() || !slices.ContainsFunc(settings, dataset.IsContainer) {
		return
	}
	match, cells := s.match, s.cells
	if s.arrange(slices.DeleteFunc(slices.Clone(settings), dataset.IsContainer)); s.runsMet() <= met {
		s.match, s.cells = match, cells
	}
}

// runsMet counts the runs at settings that two sides share.
func (s *study) runsMet() int {
	n := 0
	for _, c := range s.cells {
		sizes := mapped(c.runs, record.Rows.Len)
		if all := stats.Total(sizes); all > slices.Max(sizes) {
			n += all
		}
	}
	return n
}

func (s *study) arrange(match []string) {
	s.match, s.cells = append([]string{}, match...), nil
	runs := map[string][]record.Rows{}
	var settings []record.Group
	for i, d := range s.sides {
		for _, g := range d.runs.GroupBy(match...) {
			key := keyText(g.Key)
			if runs[key] == nil {
				runs[key] = make([]record.Rows, len(s.sides))
				settings = append(settings, g)
			}
			runs[key][i] = g.Rows
		}
	}
	dataset.SortGroups(settings)
	for _, g := range settings {
		s.cells = append(s.cells, cell{g.Key, runs[keyText(g.Key)], make([]estimate, len(s.sides))})
	}
}

func (c cell) has(side int) bool { return c.runs[side].Len() > 0 }

// shared counts the pairs that a side would form as the baseline.
func (s *study) shared(base int) int {
	n := 0
	for _, c := range s.cells {
		n += c.rivals(base)
	}
	return n
}

// rivals counts the sides that meet the baseline in this cell.
func (c cell) rivals(base int) int {
	n := 0
	for i := 0; c.has(base) && i < len(c.runs); i++ {
		if i != base && c.has(i) {
			n++
		}
	}
	return n
}

var baselineWords = strings.Fields("base baseline before old control reference ref main master default stock vanilla original off none false")

// proposeBase picks, among the sides that match most others, one whose name says that it is the
// baseline. Else it picks the first, or of several rivals the runner-up, which the winner has to beat.
func (s *study) proposeBase() int {
	var fit []int
	most := 0
	for i := range s.sides {
		switch n := s.shared(i); {
		case n > most:
			fit, most = []int{i}, n
		case n == most:
			fit = append(fit, i)
		}
	}
	for _, i := range fit {
		label := s.sides[i].label
		words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return !unicode.IsLetter(r) })
		if s.by != record.Model.Name() && slices.ContainsFunc(words, func(w string) bool { return slices.Contains(baselineWords, w) && !s.allSay(w) }) {
			return i
		}
	}
	inOrder := dataset.IsContainer(s.by) || dataset.IsVersion(s.by) || s.sides[fit[0]].value.Type() != record.Text
	if len(fit) < 3 || inOrder {
		return fit[0]
	}
	direction, _ := dataset.Better(s.value)
	standing := s.standings()
	order := stats.Order(mapped(fit, func(i int) float64 { return -float64(direction) * standing[i] }))
	return fit[order[1]]
}

func (s *study) allSay(word string) bool {
	return !slices.ContainsFunc(s.sides, func(d side) bool { return !strings.Contains(strings.ToLower(d.label), word) })
}

// standings returns how far each side's logarithm lies above its rivals', summed over the settings.
func (s *study) standings() []float64 {
	standing := make([]float64, len(s.sides))
	for _, c := range s.cells {
		var present []int
		var logs []float64
		for i, runs := range c.runs {
			if centre := measure(dataset.Sample(runs, 200), s.value).centre(); centre > 0 {
				present, logs = append(present, i), append(logs, math.Log(centre))
			}
		}
		mean := stats.Mean(logs)
		for k, i := range present {
			standing[i] += logs[k] - mean
		}
	}
	return standing
}

func (s *study) whyNoMatch() string {
	other := (s.base + 1) % len(s.sides)
	return fmt.Sprintf("The sides share no setting: %s has %s, while %s has %s. Run both with the same settings, or match on fewer than %s.",
		s.sides[s.base].label, s.someSettings(s.cellsOnlyOf(s.base, other)),
		s.sides[other].label, s.someSettings(s.cellsOnlyOf(other, s.base)), human.List(s.match))
}

func (s *study) cellsOnlyOf(side, other int) []cell {
	return slices.DeleteFunc(slices.Clone(s.cells), func(c cell) bool { return !c.has(side) || c.has(other) })
}

func (s *study) settingLabel(key []record.Value) string {
	if label := dataset.KeyLabel(s.match, key); label != "" {
		return label
	}
	return "no " + human.List(mapped(s.match, dataset.Term))
}

// someSettings names a few cells.
func (s *study) someSettings(cells []cell) string {
	const shown = 3
	labels := mapped(cells[:min(len(cells), shown)], func(c cell) string { return s.settingLabel(c.key) })
	if len(cells) > shown {
		labels = append(labels, human.Count(len(cells)-shown)+" more")
	}
	if n := len(labels); len(s.match) > 1 && n > 1 {
		return strings.Join(labels[:n-1], "; ") + "; and " + labels[n-1]
	}
	return human.List(labels)
}

package dataset

import (
	"cmp"
	"slices"
	"strings"

	"tokscope/internal/model/record"
)

// A Design is how a benchmark was laid out. Its names are those that record.Col takes.
type Design struct {
	// Settings are what was varied on purpose, words before numbers. Runs that agree on them all are repeats.
	Settings []Setting
	// Size is the setting that was swept, for a chart's x axis; Series the one whose values compete,
	// such as the engine; and Panel the one that gets a chart for each value, such as the model.
	// Each is the Name of a setting, or "" where there is none for the part.
	Size, Series, Panel string
	// Linked names the fields that describe a run and vary, but follow from the settings.
	Linked []string
	// Traffic says that the runs are whatever a server's clients sent. Runs in one group then
	// did different work, and are not repeats of one experiment.
	Traffic bool
}

// A Setting is a field that was varied on purpose.
type Setting struct {
	Name string
	// Title is for an axis: "Prompt tokens" for a field N that always equals them.
	Title string
	// SizeField is the amount of work that it sets, under whatever name. It is meaningful only where IsSize.
	SizeField record.Field
	// Aliases are the fields that tell exactly the same runs apart.
	Aliases []string
	Numeric bool
	// Levels counts its values; of very many runs, it may miss rare ones.
	Levels int
}

// inferenceRuns is how many runs infer looks at.
const inferenceRuns = 6000

// infer works out the design of runs, which are records of one kind such as Measured returns.
func infer(runs record.Rows, oneLog bool) Design {
	if runs.Len() == 0 {
		return Design{}
	}
	d := Design{Traffic: isTraffic(runs)}
	if runs.Len() == 1 {
		return d
	}
	runs = sampleWithRareSettings(runs, d.Traffic)
	var families [][]*candidate // a setting, then its aliases
	var replies []int32         // the codes of the replies' lengths, where those are no setting
	groups := partition{make([]int32, runs.Len()), 1}
	for _, c := range candidates(runs, d.Traffic) {
		// Codes number values as they first appear, so aliases have equal codes.
		alias := slices.IndexFunc(families, func(f []*candidate) bool { return slices.Equal(f[0].codes, c.codes) })
		finer := groups.cross(c.partition)
		follows := finer.parts == groups.parts
		switch {
		case follows && !c.describes(groups), oneLog && c.name == record.SourceField.Name():
		case c.numbers != nil && slices.Equal(c.codes, replies): // the source's own name for them
		case alias >= 0:
			families[alias] = append(families[alias], c)
		case follows:
			d.Linked = append(d.Linked, c.name)
		case split{c, groups, finer}.isPlanned(runs):
			families = append(families, []*candidate{c})
			groups = finer
		case c.name == record.OutputTokens.Name():
			replies = c.codes
		}
	}
	for _, family := range families {
		d.Settings = append(d.Settings, newSetting(family))
	}
	d.separateUnlikeRuns(runs)
	d.assignParts()
	return d
}

// isTraffic reports whether most runs are a server's: its requests, requests that an engine numbered, or its windows.
// In a general format, request ids may number the runs of a sweep.
func isTraffic(runs record.Rows) bool {
	const looked = 256
	runs = Sample(runs, looked)
	served := runs.Where(func(r record.Row) bool {
		switch r.Kind() {
		case record.Request:
			class := r.Traits().Class
			return class == record.Server || class != record.General && r.Has(record.RequestID)
		case record.Progress, record.Interval, record.Sample:
			return true
		default:
			return false
		}
	})
	return 2*served.Len() > runs.Len()
}

// describes reports whether it means anything that c follows from the groups.
// Where a group is a single run, every number does.
func (c *candidate) describes(groups partition) bool {
	return c.trusted || c.numbers == nil || len(c.numbers) == 1 || len(c.codes) >= 2*groups.parts
}

// newSetting names a family of aliases.
func newSetting(family []*candidate) Setting {
	primary := family[0]
	if i := slices.IndexFunc(family, isSize); i >= 0 && primary.tier != identity && (primary.tier != named || primary.numbers != nil) {
		primary = family[i]
	} else if i := slices.IndexFunc(family, (*candidate).complete); i >= 0 {
		primary = family[i]
	}
	s := Setting{Name: primary.name, Title: Title(primary.name), Numeric: primary.numbers != nil, Levels: primary.parts}
	if f, own := record.FieldNamed(primary.name); own && s.Numeric {
		s.SizeField = f
	}
	// The log's own name for a size is the one that its author knows.
	if i := slices.IndexFunc(family, func(c *candidate) bool {
		_, own := record.FieldNamed(c.name)
		return isSize(primary) && !own && !strings.HasPrefix(c.name, record.SourcePrefix) && slices.Equal(c.values, primary.values)
	}); i >= 0 {
		s.Name = family[i].name
	}
	for _, c := range family {
		if c.name != s.Name {
			s.Aliases = append(s.Aliases, c.name)
		}
	}
	return s
}

func isSize(c *candidate) bool {
	return (c.tier == roundSize || c.tier == oddSize) && len(c.numbers) > 1
}

// Is reports whether name is the setting's, or one of its aliases.
func (s Setting) Is(name string) bool { return s.Name == name || slices.Contains(s.Aliases, name) }

// IsSize reports whether the setting is an amount of work: tokens, streams or a rate of requests.
func (s Setting) IsSize() bool { return slices.Contains(sizes, s.SizeField) }

// sizeScore ranks the settings for the x axis; 0 is unfit.
func (s Setting) sizeScore() int {
	switch {
	case !s.Numeric:
		return 0
	case s.IsSize():
		return 2*s.Levels + 3
	case s.Levels > 2:
		return 2 * s.Levels
	}
	return 0
}

// seriesScore ranks the settings as the one whose values compete.
func (s Setting) seriesScore() int {
	switch {
	case hasWord(wordsOf(s.Name), engineWords):
		return 7
	case IsVersion(s.Name), s.Name == record.SourceField.Name(), s.Name == record.Heading.Name():
		return 6
	case s.IsSize():
		return 1
	case s.Name == record.Model.Name(), s.Levels > 12:
		return 2
	case hintOf(s.Name) == label, s.Name == record.Section.Name(), s.Name == record.Phase.Name():
		return 1
	case hintOf(s.Name) == setting:
		return 5
	}
	return 4
}

func (s Setting) panelScore() int {
	if s.Name == record.Model.Name() {
		return 2
	}
	return 1
}

func (d *Design) assignParts() {
	free := slices.Clone(d.Settings)
	take := func(score func(Setting) int) string {
		if len(free) == 0 {
			return ""
		}
		best := slices.MaxFunc(free, func(a, b Setting) int { return cmp.Compare(score(a), score(b)) })
		if score(best) == 0 {
			return ""
		}
		free = slices.DeleteFunc(free, func(s Setting) bool { return s.Name == best.Name })
		return best.Name
	}
	d.Size = take(Setting.sizeScore)
	d.Series = take(Setting.seriesScore)
	d.Panel = take(Setting.panelScore)
	place := func(s Setting) int {
		switch {
		case s.Name == d.Size:
			return 2
		case s.Numeric:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(d.Settings, func(a, b Setting) int { return place(a) - place(b) })
}

// Setting returns the setting that has the name, or has it as an alias.
func (d Design) Setting(name string) (Setting, bool) {
	if i := slices.IndexFunc(d.Settings, func(s Setting) bool { return s.Is(name) }); i >= 0 {
		return d.Settings[i], true
	}
	return Setting{}, false
}

// Names returns the names of the settings, less any that are given.
func (d Design) Names(except ...string) []string {
	var names []string
	for _, s := range d.Settings {
		if !slices.Contains(except, s.Name) {
			names = append(names, s.Name)
		}
	}
	return names
}

// Repeats splits runs into the groups that agree on every setting, keyed and sorted by Names.
func (d Design) Repeats(runs record.Rows) []record.Group {
	groups := runs.GroupBy(d.Names()...)
	SortGroups(groups)
	return groups
}

// sampleWithRareSettings samples the runs. Where a field has one value throughout the sample, it adds
// some runs that have another, so that a dozen runs of a second engine among a million are not missed.
func sampleWithRareSettings(runs record.Rows, traffic bool) record.Rows {
	const maxAdded = 64
	positions := samplePositions(runs, inferenceRuns)
	if len(positions) == runs.Len() {
		return runs
	}
	sample := runs.Pick(positions)
	for _, name := range candidateNames(runs, traffic) {
		if name == record.SourceField.Name() || sample.Varies(name) || !runs.Varies(name) {
			continue
		}
		usual := record.Col(name).Of(sample.At(0))
		codes, values := runs.Codes(name)
		limit := len(positions) + maxAdded
		for i := 0; i < len(codes) && len(positions) < limit; i++ {
			if values[codes[i]] != usual {
				positions = append(positions, int32(i))
			}
		}
	}
	slices.Sort(positions)
	return runs.Pick(slices.Compact(positions))
}

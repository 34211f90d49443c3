// Package rank orders the settings of a sweep by the time of one turn: a prompt, and then a reply.
// A model or a quantisation is a choice of quality as well, so each has a ranking of its own.
package rank

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/internal/model/view"
)

// What the user can set.
const (
	PromptInput  view.Input = "prompt" // tokens; overrides the preset's
	OutputInput  view.Input = "output"
	presetInput  view.Input = "turn"
	rowsInput    view.Input = "heat-rows"
	columnsInput view.Input = "heat-columns"
)

// A turn is a prompt and its reply, in tokens.
type turn struct {
	name           string
	prompt, output float64
}

var presets = []turn{{"chat", 500, 500}, {"agent", 8000, 300}, {"long document", 32000, 500}}

// A Ranking is the settings of a sweep, the best first within each model.
type Ranking struct {
	options []string // the fields that were varied
	quality []string // the fields that choose the model
	models  []model
	// unlikeRepeats says that some results differ far too much to be the repeats that they seem. The last of each counts.
	unlikeRepeats bool
	preset        turn
	turn          turn
	typed         map[view.Input]string
	mistakes      map[view.Input]string
}

type model struct {
	key      []record.Value
	label    string
	settings []setting
	// tested words the tests that the speeds come from.
	tested [phases]string
}

// The phases of a turn.
const (
	prefill = iota
	decode
	phases
)

var (
	speedFields = [phases]record.Field{record.PrefillTPS, record.DecodeTPS}
	phaseNames  = [phases]string{"prefill", "decode"}
)

// A setting is one combination of the options.
type setting struct {
	key     []record.Value
	row     record.Row
	speeds  [phases]float64 // 0 where it was not measured
	at      [phases]doc.Ref
	seconds float64 // of a turn; infinite if the setting lacks a phase that others have
	noise   float64 // the standard error of seconds, as a share
}

const maxRuns, sampleRuns, maxTurnTokens = 200_000, 6000, 1e9

// Of ranks the first benchmark that varied an option.
func Of(ds *dataset.Dataset) Ranking {
	return rankIf(ds, func(options []string) bool { return len(options) > 0 })
}

// Leading returns the ranking if it is the data's main shape. Two settings, or several engines, are a comparison.
func Leading(ds *dataset.Dataset) (Ranking, bool) {
	r := rankIf(ds, func(options []string) bool {
		chosen := slices.DeleteFunc(slices.Clone(options), func(name string) bool { return dataset.IsContainer(name) || dataset.IsVersion(name) })
		return len(chosen) > 1 || len(chosen) == 1 && flagOf(chosen[0]) != nil
	})
	return r, !r.Empty() && len(r.main().settings) > 2 && !math.IsInf(r.main().settings[0].seconds, 1)
}

func rankIf(ds *dataset.Dataset, wanted func(options []string) bool) Ranking {
	r := Ranking{typed: ds.View.Inputs, mistakes: map[view.Input]string{}}
	r.readTurn()
	for _, g := range ds.Groups() {
		if g.Kind != dataset.Benchmark || g.Runs.Len() > maxRuns {
			continue
		}
		r.options, r.quality = optionsOf(dataset.Sample(g.Runs, sampleRuns).Where(hasLoneSpeed), g.Design())
		if !wanted(r.options) {
			continue
		}
		_, r.unlikeRepeats = g.Design().Setting(record.LineField.Name())
		for _, group := range g.Runs.Where(hasLoneSpeed).GroupBy(r.quality...) {
			r.models = append(r.models, r.rankModel(group))
		}
		break
	}
	return r
}

func hasLoneSpeed(row record.Row) bool {
	return dataset.Alone(row) && (row.Or(record.PrefillTPS, 0) > 0 || row.Or(record.DecodeTPS, 0) > 0)
}

func (r *Ranking) readTurn() {
	r.preset = presets[max(slices.IndexFunc(presets, func(t turn) bool { return t.name == r.typed[presetInput] }), 0)]
	r.turn = r.preset
	for input, tokens := range map[view.Input]*float64{PromptInput: &r.turn.prompt, OutputInput: &r.turn.output} {
		text := strings.TrimSpace(r.typed[input])
		n, ok := scan.Number(strings.ReplaceAll(text, ",", ""))
		switch {
		case ok && n >= 1 && n <= maxTurnTokens:
			*tokens = n
		case text != "":
			r.mistakes[input] = fmt.Sprintf("The %s %q is not a number of tokens, such as 2000.", input, text)
		}
	}
}

var workFields = []string{record.PromptTokens.Name(), record.OutputTokens.Name(), record.ContextTokens.Name()}

// optionsOf sorts the settings into options and those that choose the model. The sizes and names of the tests are neither.
func optionsOf(runs record.Rows, design dataset.Design) (options, quality []string) {
	tests := len(runs.GroupBy(workFields...))
	for _, s := range design.Settings {
		namesTest := len(runs.GroupBy(append(slices.Clip(workFields), s.Name)...)) == tests
		switch {
		case slices.ContainsFunc(append(slices.Clip(s.Aliases), s.Name), choosesModel):
			quality = append(quality, s.Name)
		case !namesTest && !s.IsSize() && !s.Is(record.Phase.Name()) && s.Name != record.LineField.Name():
			options = append(options, s.Name)
		}
	}
	// Results in different files or tables may differ in anything, so they compete only if nothing else does.
	if chosen := slices.DeleteFunc(slices.Clone(options), dataset.IsContainer); len(chosen) > 0 {
		places := slices.DeleteFunc(options, func(name string) bool { return !dataset.IsContainer(name) })
		return chosen, append(quality, places...)
	}
	return options, quality
}

func choosesModel(name string) bool {
	return dataset.DescribesModel(name) && !strings.Contains(name, "_size") ||
		slices.ContainsFunc([]string{"quant", "prec", "repo", "dtype", "bits"}, func(start string) bool { return strings.HasPrefix(strings.ToLower(name), start) })
}

func (r Ranking) rankModel(group record.Group) model {
	m := model{key: group.Key, label: dataset.KeyLabel(r.quality, group.Key)}
	combinations := group.Rows.GroupBy(r.options...)
	dataset.SortGroups(combinations)
	for _, c := range combinations {
		m.settings = append(m.settings, setting{key: c.Key, row: c.Rows.At(0)})
	}
	for phase, tokens := range [phases]float64{r.turn.prompt, r.turn.output} {
		f := speedFields[phase]
		test, ok := r.closestTest(group.Rows.Having(f), phase)
		if !ok {
			continue
		}
		m.tested[phase] = describeTest(test, phase)
		for i, c := range combinations {
			runs := c.Rows.Having(f).Where(func(row record.Row) bool { return sizeOf(row, phase) == test })
			if r.unlikeRepeats {
				runs = runs.Slice(max(runs.Len()-1, 0), runs.Len())
			}
			e := dataset.EstimateOf(runs, f.Name())
			s := &m.settings[i]
			s.speeds[phase], s.at[phase] = max(e.Median, 0), e.At
			seconds := tokens / s.speeds[phase]
			s.seconds += seconds
			if moments := e.Moments(); moments.N > 1 && moments.Mean > 0 {
				s.noise = math.Hypot(s.noise, seconds*moments.LogMean().SE)
			}
		}
	}
	for i, s := range m.settings {
		m.settings[i].noise = s.noise / s.seconds
	}
	slices.SortStableFunc(m.settings, func(a, b setting) int { return cmp.Compare(a.seconds, b.seconds) })
	return m
}

// A testSize is the work behind a speed: a prompt at a depth, or for decode only a depth.
type testSize struct{ prompt, depth float64 }

func sizeOf(row record.Row, phase int) testSize {
	prompt := row.Or(record.PromptTokens, 0)
	depth := row.Or(record.ContextTokens, prompt)
	if phase == decode {
		return testSize{depth: depth}
	}
	if row.Kind() == record.Request && depth == prompt {
		depth = 0 // a request's context is its whole prompt
	}
	return testSize{prompt, depth}
}

// closestTest returns the size that most settings ran, and of those the nearest to the turn's prompt.
func (r Ranking) closestTest(runs record.Rows, phase int) (testSize, bool) {
	coverage := map[testSize]int{}
	var sizes []testSize
	for _, c := range runs.GroupBy(r.options...) {
		seen := map[testSize]bool{}
		for row := range c.Rows.All() {
			seen[sizeOf(row, phase)] = true
		}
		for size := range seen {
			coverage[size]++
		}
	}
	sizes = slices.AppendSeq(sizes, maps.Keys(coverage))
	if len(sizes) == 0 {
		return testSize{}, false
	}
	// A prompt's tokens lie at half its length on average, and the reply follows all of it.
	wanted := [phases]float64{r.turn.prompt / 2, r.turn.prompt}[phase]
	distance := func(s testSize) float64 { return math.Abs(s.depth + s.prompt/2 - wanted) }
	return slices.MinFunc(sizes, func(a, b testSize) int {
		return cmp.Or(coverage[b]-coverage[a], cmp.Compare(distance(a), distance(b)), cmp.Compare(a.depth, b.depth), cmp.Compare(a.prompt, b.prompt))
	}), true
}

func describeTest(size testSize, phase int) string {
	text := phaseNames[phase]
	if size.prompt > 0 {
		text += fmt.Sprintf(" of %.0f tokens", size.prompt)
	}
	return text + fmt.Sprintf(" at a depth of %.0f", size.depth)
}

// Repeats of one setting agree better than two runs of it would, so settingNoise is added to each one's own.
const settingNoise, tieDeviations = 0.007, 2

// ties reports whether a setting is within noise of the best.
func (m model) ties(s setting) bool {
	best := m.settings[0]
	noise := math.Sqrt(s.noise*s.noise + best.noise*best.noise + 2*settingNoise*settingNoise)
	return math.Log(s.seconds/best.seconds) <= tieDeviations*noise
}

// Empty reports whether no option was varied.
func (r Ranking) Empty() bool { return len(r.models) == 0 }

// main returns the first of the models with the most settings.
func (r Ranking) main() model {
	return slices.MaxFunc(r.models, func(a, b model) int { return len(a.settings) - len(b.settings) })
}

// Mistakes returns a sentence for each input that cannot be used.
func (r Ranking) Mistakes() []string { return slices.Sorted(maps.Values(r.mistakes)) }

func measured(speed float64) record.Value {
	if speed <= 0 {
		return record.Value{}
	}
	return record.Num(speed)
}

// AppendJSONL appends a JSON object and a newline for each setting.
func (r Ranking) AppendJSONL(b []byte) []byte {
	for _, m := range r.models {
		for _, s := range m.settings {
			b = dataset.AppendKeyed(b, slices.Concat(r.quality, r.options), slices.Concat(m.key, s.key), []dataset.Member{
				{Name: "prefill_tps", Value: measured(s.speeds[prefill])},
				{Name: "decode_tps", Value: measured(s.speeds[decode])},
				{Name: "turn_s", Value: record.Num(s.seconds)},
				{Name: "ties_best", Value: record.Flag(m.ties(s))},
			})
		}
	}
	return b
}

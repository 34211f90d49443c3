package rank

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

const (
	shownSettings = 10 // of the main model
	shownOfOthers = 3
	shownModels   = 12
	shownLevels   = 16 // of one option
)

// Document returns the answer, the best settings, each option's effect and a heat map.
func (r Ranking) Document() doc.Document {
	m := r.main()
	g := m.grid()
	d := doc.Document{Answer: r.answer(m), Sections: []doc.Section{{Tables: []doc.Table{r.bestTable()}}}}
	if len(r.options) > 1 {
		d.Sections = append(d.Sections, doc.Section{Tables: []doc.Table{r.effectsTable(m, g)}}, r.heatMap(m, g))
	}
	return d
}

func (r Ranking) answer(m model) *doc.Answer {
	best := m.settings[0]
	a := &doc.Answer{Verdict: doc.Result, Label: "Best settings", At: doc.RefTo(best.row), Controls: r.turnControls()}
	work := fmt.Sprintf("a prompt of %s and a reply of %s tokens", human.Count(r.turn.prompt), human.Count(r.turn.output))
	if m.tested[prefill] == "" {
		work = fmt.Sprintf("a reply of %s tokens", human.Count(r.turn.output))
	} else if m.tested[decode] == "" {
		work = fmt.Sprintf("a prompt of %s tokens", human.Count(r.turn.prompt))
	}
	a.Text = fmt.Sprintf("The fastest of %s%s is %s.", human.Plural(len(m.settings), "setting"), m.forLabel(), r.spelling(best))
	detail := []string{fmt.Sprintf("It takes %s for %s.", human.Seconds(best.seconds), work)}
	if ties := len(slices.DeleteFunc(slices.Clone(m.settings[1:]), func(s setting) bool { return !m.ties(s) })); ties > 0 {
		detail = append(detail, "It ties with "+human.Plural(ties, "other")+", within noise.")
	}
	for phase := range phases {
		fastest := slices.MaxFunc(m.settings, func(a, b setting) int { return cmp.Compare(a.speeds[phase], b.speeds[phase]) })
		// Of those that are as fast but for noise, the best overall differs least.
		fastest = m.settings[slices.IndexFunc(m.settings, func(s setting) bool { return s.speeds[phase] >= (1-tieDeviations*settingNoise)*fastest.speeds[phase] })]
		if gain := fastest.speeds[phase] / best.speeds[phase]; gain > worthNaming && best.speeds[phase] > 0 {
			detail = append(detail, fmt.Sprintf("For %s alone, %s is %s as fast.", phaseNames[phase], r.spelling(fastest.differingFrom(best)), human.Ratio(gain)))
		}
	}
	if len(r.models) > 1 {
		detail = append(detail, "Each model or table is ranked on its own.")
	}
	a.Detail = strings.Join(detail, " ")
	if line, left := r.commandLine(best); line != "" && len(left) < len(r.options) {
		a.Advice, a.Options = "Start llama-server with `"+line+"`.", []doc.Option{{Name: line, Copy: line}}
		if len(left) > 0 {
			a.Advice += " Set " + human.List(left) + " as above too."
		}
	}
	return a
}

// worthNaming is how much faster in one phase another setting must be for the answer to say so.
const worthNaming = 1.05

// differingFrom returns s with only the options in which it differs from another.
func (s setting) differingFrom(other setting) setting {
	s.key = slices.Clone(s.key)
	for i, v := range other.key {
		if s.key[i] == v {
			s.key[i] = record.Value{}
		}
	}
	return s
}

func (r Ranking) turnControls() []doc.Control {
	preset := doc.Control{Input: presetInput, Label: "Turn", Value: r.preset.name}
	for _, t := range presets {
		preset.Choices = append(preset.Choices, doc.Choice{Name: t.name, Title: t.name})
	}
	tokens := func(input view.Input, label string, usual float64) doc.Control {
		return doc.Control{Input: input, Label: label, Typed: true, Value: r.typed[input], Hint: human.Count(usual), Mistake: r.mistakes[input]}
	}
	return []doc.Control{preset, tokens(PromptInput, "Prompt tokens", r.preset.prompt), tokens(OutputInput, "Reply tokens", r.preset.output)}
}

func (r Ranking) bestTable() doc.Table {
	main := r.main()
	t := doc.Table{Title: "The fastest settings"}
	for _, name := range slices.Concat(r.quality, r.options) {
		t.Columns = append(t.Columns, doc.Column{Title: dataset.Term(name)})
	}
	t.Columns = append(t.Columns,
		doc.Column{Title: "Prefill tok/s", Numeric: true, Unit: record.TokensPerSecond}, doc.Column{Title: "Decode tok/s", Numeric: true, Unit: record.TokensPerSecond},
		doc.Column{Title: "Turn", Numeric: true, Unit: record.Seconds}, doc.Column{Title: "Against the best"})
	all := 0
	for i, m := range r.models {
		all += len(m.settings)
		shown := shownSettings
		if len(r.models) > 1 {
			shown = shownOfOthers
		}
		for place, s := range m.settings[:min(len(m.settings), shown)] {
			if i < shownModels {
				t.Rows = append(t.Rows, r.bestRow(m, place, s))
			}
		}
	}
	t.Note = "The speeds are those of " + human.List(slices.DeleteFunc(slices.Clone(main.tested[:]), func(text string) bool { return text == "" })) + ", the closest tests to this turn."
	if len(t.Rows) < all {
		t.Note += fmt.Sprintf(" These are %d of %s; the command tokscope rank lists all as CSV.", len(t.Rows), human.Plural(all, "setting"))
	}
	return t
}

func (r Ranking) bestRow(m model, place int, s setting) doc.Row {
	row := doc.Row{At: doc.RefTo(s.row)}
	values := slices.Concat(m.key, s.key)
	for i, name := range slices.Concat(r.quality, r.options) {
		row.Cells = append(row.Cells, dataset.Cell(name, values[i]))
	}
	for phase, f := range speedFields {
		row.Cells = append(row.Cells, dataset.Cell(f.Name(), measured(s.speeds[phase])))
	}
	against := doc.TextCell(fmt.Sprintf("%.0f%% longer", 100*(s.seconds/m.settings[0].seconds-1)))
	switch {
	case math.IsInf(s.seconds, 1):
		against = doc.Cell{Text: "lacks a test", Tone: doc.Muted}
	case place == 0:
		against = doc.Cell{Text: "best", Tone: doc.Good}
	case m.ties(s):
		against = doc.Cell{Text: "tie", Tone: doc.Good}
	}
	row.Cells = append(row.Cells, dataset.Cell(record.TotalS.Name(), record.Num(s.seconds)), against)
	return row
}

func (r Ranking) effectsTable(m model, g grid) doc.Table {
	t := doc.Table{
		Title: "Each option's effect" + m.forLabel(), Note: "Median ratios to the option's first value, with the other options held equal.",
		Columns: []doc.Column{
			{Title: "Option"}, {Title: "Change"}, {Title: "Prefill speed", Numeric: true}, {Title: "Decode speed", Numeric: true}, {Title: "Time of a turn", Numeric: true},
		},
	}
	figures := []func(setting) float64{
		func(s setting) float64 { return s.speeds[prefill] }, func(s setting) float64 { return s.speeds[decode] }, func(s setting) float64 { return s.seconds },
	}
	for option, name := range r.options {
		levels := g.levels[option]
		for _, v := range levels[1:min(len(levels), shownLevels)] {
			cells := []doc.Cell{doc.TextCell(dataset.Term(name)), doc.TextCell(human.Value(name, levels[0]) + " → " + human.Value(name, v))}
			paired := false
			for _, figure := range figures {
				cell := doc.TextCell(human.Missing)
				if ratio, ok := m.effect(g, option, v, figure); ok {
					cell, paired = doc.NumberCell(human.Ratio(ratio), ratio), true
				}
				cells = append(cells, cell)
			}
			if paired {
				t.Rows = append(t.Rows, doc.Row{Cells: cells})
			}
		}
	}
	return t
}

// heatAxes returns the two options of the heat map: the user's, else those with the most values.
func (r Ranking) heatAxes(g grid) (down, across int) {
	order := make([]int, len(r.options))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(g.levels[b]) - len(g.levels[a]) })
	down, across = slices.Index(r.options, r.typed[rowsInput]), slices.Index(r.options, r.typed[columnsInput])
	other := func(taken int) int { return order[slices.IndexFunc(order, func(i int) bool { return i != taken })] }
	if down < 0 {
		down = other(across)
	}
	if across < 0 || across == down {
		across = other(down)
	}
	return down, across
}

// heatContrast makes a setting that is a tenth slower look clearly paler.
const heatContrast = 3.5

func (r Ranking) heatMap(m model, g grid) doc.Section {
	down, across := r.heatAxes(g)
	columns := g.levels[across][:min(len(g.levels[across]), shownLevels)]
	t := doc.Table{Columns: []doc.Column{{Title: dataset.Term(r.options[down])}}, Note: "The time of a turn, at the best of the other options. Darker is faster."}
	for _, v := range columns {
		t.Columns = append(t.Columns, doc.Column{Title: dataset.Clip(dataset.Label(r.options[across], v)), Numeric: true, Unit: record.Seconds})
	}
	for _, v := range g.levels[down][:min(len(g.levels[down]), shownLevels)] {
		row := doc.Row{Cells: []doc.Cell{dataset.Cell(r.options[down], v)}}
		for _, w := range columns {
			cell := doc.TextCell(human.Missing)
			if i := slices.IndexFunc(m.settings, func(s setting) bool { return s.key[down] == v && s.key[across] == w }); i >= 0 && !math.IsInf(m.settings[i].seconds, 1) {
				cell = dataset.Cell(record.TotalS.Name(), record.Num(m.settings[i].seconds))
				cell.Heat = math.Pow(m.settings[0].seconds/m.settings[i].seconds, heatContrast)
			}
			row.Cells = append(row.Cells, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	var choices []doc.Choice
	for _, name := range r.options {
		choices = append(choices, doc.Choice{Name: name, Title: dataset.Title(name)})
	}
	return doc.Section{Title: "Two options together" + m.forLabel(), Tables: []doc.Table{t}, Controls: []doc.Control{
		{Input: rowsInput, Label: "Rows", Value: r.options[down], Choices: choices},
		{Input: columnsInput, Label: "Columns", Value: r.options[across], Choices: choices},
	}}
}

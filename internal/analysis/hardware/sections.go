package hardware

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/model/view"
)

// Sections returns the gauge and the bars of memory with their controls, then the assumptions.
// Where there is nothing to draw, it returns one folded section that asks for what is missing.
func (r Report) Sections() []doc.Section {
	a, ok := r.Main()
	if !ok {
		return nil
	}
	section := doc.Section{Title: "Speed and memory on this hardware"}
	inputs := []view.Input{DeviceInput, ModelInput}
	if a.placed.usesHost() && !a.offGPU || r.inputs.typed[MemoryInput] != "" {
		inputs = append(inputs, MemoryInput)
	}
	if a.Ceiling > 0 {
		section.Charts = append(section.Charts, a.gauge())
	} else {
		section.Text, _ = a.whatIsMissing()
	}
	if a.memory.known() && !a.planned {
		section.Charts = append(section.Charts, a.memoryBars(r.inputs.tried(a.memory)))
		inputs = append(inputs, ContextInput, KVTypeInput)
	}
	for _, input := range inputs {
		section.Controls = append(section.Controls, r.control(a, input))
	}
	if len(section.Charts) == 0 {
		section.Title, section.Folded = "Is this speed normal?", len(r.inputs.mistakes) == 0
		return []doc.Section{section}
	}
	return []doc.Section{section, {Title: "Assumptions about the hardware and the model", Folded: true, Tables: []doc.Table{a.assumptions()}}}
}

// The palette's places for the usual range, and for the measured speed.
const rangeColour, measuredColour = 2, 0

func (a Assessment) gauge() doc.Chart {
	usual := "usual"
	if a.offGPU {
		usual = "usual with every layer on the GPU"
	}
	you := doc.Point{Y: a.Measured, Text: "you: " + human.Number(a.Measured), At: a.At, Tone: map[Verdict]doc.Tone{Slow: doc.Bad, Normal: doc.Good}[a.Verdict]}
	return doc.Chart{
		Title: "Decode speed" + a.atDepth(), Note: human.Join(" ", a.reading(), a.hostTime(), a.doubt()), Sideways: true,
		X: doc.Axis{Categories: []string{""}}, Y: dataset.Axis(record.DecodeTPS.Name()),
		Series: []doc.Series{
			{Name: fmt.Sprintf("%s: %s", usual, a.Range), Shape: doc.Spans, Colour: rangeColour, Pale: true, Points: []doc.Point{{Y: a.Expected, Low: a.Low, High: a.High}}},
			{Shape: doc.Dots, Colour: measuredColour, Points: []doc.Point{you}},
		},
		Limits: []doc.Limit{{Y: a.Ceiling, Label: "ceiling: " + rough(a.Ceiling)}},
	}
}

// memoryBars has a bar for each GPU. Buffers that the log does not place are shared out by free memory.
func (a Assessment) memoryBars(f fit) doc.Chart {
	c := doc.Chart{
		Title: "GPU memory, with every layer on it", Note: a.fitNote(f), Sideways: true, Stacked: true,
		Y: doc.Axis{Title: "Memory (MiB)", Unit: record.Count},
	}
	parts := []struct {
		name  string
		bytes float64
		uses  []string
	}{
		{"weights", f.weights, []string{record.UseWeights}},
		{"KV cache", f.cache, []string{record.UseKVCache, record.UseRecurrent}},
		{"compute", f.compute, []string{record.UseCompute, record.UseGraphs}},
		{"draft and vision models", f.other, nil},
	}
	gpus := a.gpus
	if a.setup.TensorParallel > 1 {
		gpus = gpus[:1] // the ranks are alike
	}
	spare := doc.Series{Name: "left free", Shape: doc.Bars, Colour: len(parts), Pale: true}
	for i, g := range gpus {
		c.X.Categories = append(c.X.Categories, cmp.Or(g.found.ID, g.name))
		spare.Points = append(spare.Points, doc.Point{X: float64(i), Y: g.free() / mebibyte})
	}
	for colour, part := range parts {
		series := doc.Series{Name: part.name + " " + human.Count(part.bytes/mebibyte), Shape: doc.Bars, Colour: colour}
		for i, g := range gpus {
			share := g.free() / f.free
			if here := allocated(a.setup, onDevice(g.found.ID), part.uses...); a.memory.measured && here > 0 {
				share = here / allocated(a.setup, onGPU, part.uses...)
			}
			bar := doc.Point{X: float64(i), Y: share * part.bytes / mebibyte, At: a.refTo(a.lineOf(part.uses...))}
			series.Points = append(series.Points, bar)
			spare.Points[i].Y = max(spare.Points[i].Y-bar.Y, 0)
		}
		if part.bytes >= mebibyte {
			c.Series = append(c.Series, series)
		}
	}
	if len(gpus) > 1 {
		c.Series = append(c.Series, spare)
		return c
	}
	c.X.Categories = []string{""}
	c.Limits = []doc.Limit{{Y: f.free / mebibyte, Label: "free: " + human.Count(f.free/mebibyte)}}
	return c
}

func (a Assessment) fitNote(f fit) string {
	note := fmt.Sprintf("At a context of %s it needs %s of %s", human.Plural(f.context, "token"), mib(f.needed()), mib(f.free))
	largest := f.largestContext()
	if trained := float64(a.setup.TrainedContext * max(a.setup.Slots, 1)); trained > 0 && largest > trained {
		return note + ". The model's whole context would fit."
	}
	switch {
	case !advice.IsLlamaCpp(a.engine()) && f.measured:
		return note + ". The engine fills what it is allowed with KV cache."
	case f.fits() && largest > f.context:
		return note + fmt.Sprintf(". About %s tokens would fit.", human.Count(largest))
	case f.fits() || f.measured && f.needed() <= f.free:
		return note + "."
	case largest > 0:
		return note + fmt.Sprintf(", so it does not fit with room to spare. About %s tokens would.", human.Count(largest))
	}
	return note + ", and would not fit at any context."
}

func (a Assessment) lineOf(uses ...string) int {
	i := slices.IndexFunc(a.setup.Memory, func(m record.Allocation) bool { return slices.Contains(uses, m.Use) })
	if i < 0 {
		return 0
	}
	return a.setup.Memory[i].Line
}

func (a Assessment) refTo(line int) doc.Ref {
	if line == 0 {
		return doc.Ref{}
	}
	return doc.Ref{Source: a.SetupSource, Line: line}
}

var basisWords = [...]string{
	fromLoader: "from the log",
	fromName:   "from its name and the table of families",
	fromSize:   "its layers and KV cache are guessed from its size",
}

func (a Assessment) assumptions() doc.Table {
	t := doc.Table{Columns: []doc.Column{{Title: "What"}, {Title: "Taken to be"}, {Title: "Line", Numeric: true}}}
	add := func(what string, line int, format string, args ...any) {
		at := doc.TextCell(human.Missing)
		if line > 0 {
			at = doc.CountCell(line)
		}
		t.Rows = append(t.Rows, doc.Row{At: a.refTo(line), Cells: []doc.Cell{doc.TextCell(what), doc.TextCell(fmt.Sprintf(format, args...)), at}})
	}
	for _, g := range a.gpus {
		if g.known {
			add("Device", g.found.Line, "%s, %s", g.name, g.bandwidth())
		}
		if g.free() > 0 {
			add("Free memory", g.found.Line, "%s", mib(g.free()))
		}
	}
	if a.hasModel {
		add("Model", a.model.line, "%s, %s; %s", a.model.name, human.Bytes(a.model.bytes), basisWords[a.model.basis])
		add("Weights read for a token", a.lineOf(record.UseWeights), "%s", human.Bytes(a.model.activeBytes()))
		add("KV cache read for a token", a.lineOf(record.UseKVCache), "%s, at a depth of %s",
			human.Bytes(a.model.kvElements(a.Depth)*a.elementBytes), human.Plural(math.Round(a.Depth), "token"))
	}
	switch p := a.placed; {
	case p.hostExperts > 0:
		add("In system memory", p.line, "%s of the layers, which read %s", human.Percent(p.hostLayers), a.host.bandwidth())
		if p.hostExperts > p.hostLayers {
			add("Experts in system memory", a.setup.OverrideLine, "%s", human.Percent(p.hostExperts))
		}
	case p.assumed:
		add("Placement", 0, "all on the GPU; the log does not say")
	case !p.unclear:
		add("Placement", p.line, "all on the GPU")
	}
	if a.setup.TensorParallel > 1 {
		add("Tensor parallelism", 0, "%d GPUs", a.setup.TensorParallel)
	}
	add("Measured", a.At.Line, "%s, the median of %s", speed(a.Measured), human.Count(a.runs.Len()))
	t.Rows[len(t.Rows)-1].At = a.At
	return t
}

// Band returns the usual range from one depth to another, for a chart of one setup's decode speed by depth.
func (r Report) Band(from, to float64) (doc.Series, bool) {
	a, ok := r.Main()
	if !ok || a.Ceiling == 0 || len(r.Best()) > 1 || a.drafted || a.doubt() != "" || to <= from {
		return doc.Series{}, false
	}
	const steps = 16
	band := doc.Series{Name: "usual on " + a.theDevice(), Shape: doc.Band, Colour: rangeColour}
	for i := range steps + 1 {
		depth := from + (to-from)*float64(i)/steps
		e := a.estimate(a.judged(), depth)
		band.Points = append(band.Points, doc.Point{X: depth, Y: e.Expected, Low: e.Low, High: e.High})
	}
	return band, true
}

// CeilingShares returns, by the place of each of their records, the share of the ceiling that runs with one stream reached.
func (r Report) CeilingShares() map[doc.Ref]float64 {
	shares := map[doc.Ref]float64{}
	for _, a := range r.Assessments {
		if a.planned && a.Ceiling > 0 && !a.shared && a.doubt() == "" {
			for row := range a.runs.All() {
				shares[doc.RefTo(row)] = a.Measured / a.Ceiling
			}
		}
	}
	return shares
}

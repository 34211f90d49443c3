package compare

import (
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// An aspect is something in which two setups can differ. Its text is "" where the log does not tell.
type aspect struct {
	title string
	text  func(*record.Setup) string
	// follows says that it results from the others, so it is shown but not blamed.
	follows bool
}

const build = "Build"

var aspects = []aspect{
	{title: "Engine", text: func(s *record.Setup) string { return s.Engine }},
	{title: build, text: func(s *record.Setup) string { return s.Build }},
	{title: "Device", text: func(s *record.Setup) string { return s.Device }},
	{title: "Model", text: func(s *record.Setup) string { return s.Model }},
	{title: "Quantisation", text: func(s *record.Setup) string { return s.Quant }},
	{title: "Draft model", text: func(s *record.Setup) string {
		if s.DraftModel == "" && s.Model != "" && s.Context > 0 { // the start-up lines are there, and name none
			return "none"
		}
		return s.DraftModel
	}},
	{title: "Layers on the GPU", text: func(s *record.Setup) string {
		if s.Layers == 0 {
			return known(s.GPULayers)
		}
		if s.GPULayers == s.Layers {
			return "all"
		}
		return fmt.Sprintf("%d of %d", s.GPULayers, s.Layers)
	}},
	{title: "Context", text: func(s *record.Setup) string { return known(s.Context) }},
	{title: "Slots", text: func(s *record.Setup) string { return known(s.Slots) }},
	{title: "Batch", text: func(s *record.Setup) string { return known(s.Batch) }},
	{title: "Micro-batch", text: func(s *record.Setup) string { return known(s.MicroBatch) }},
	{title: "Threads", text: func(s *record.Setup) string { return known(s.Threads) }},
	{title: "KV cache types", text: func(s *record.Setup) string { return strings.Trim(s.KeyType+"/"+s.ValueType, "/") }},
	{title: "Flash attention", text: func(s *record.Setup) string { return s.FlashAttention }},
	{title: "KV cache tokens", follows: true, text: func(s *record.Setup) string { return known(s.KVTokens) }},
	{title: "Graph splits", follows: true, text: func(s *record.Setup) string { return known(s.GraphSplits) }},
	{title: "GPU memory", follows: true, text: func(s *record.Setup) string { return memory(s, false) }},
	{title: "System memory", follows: true, text: func(s *record.Setup) string { return memory(s, true) }},
}

func known(n int) string {
	if n == 0 {
		return ""
	}
	return human.Count(n)
}

func memory(s *record.Setup, onHost bool) string {
	var bytes float64
	for _, a := range s.Memory {
		if a.OnHost == onHost {
			bytes += a.Bytes
		}
	}
	if bytes == 0 {
		return ""
	}
	return human.Bytes(bytes)
}

func fingerprint(s *record.Setup) string {
	var b strings.Builder
	for _, a := range aspects {
		if !a.follows {
			b.WriteString(a.text(s) + "\n")
		}
	}
	return b.String()
}

// setupsOf returns the setups that runs belong to, in order.
func setupsOf(runs record.Rows) []*record.Setup {
	if !slices.ContainsFunc(runs.Tables(), func(t *record.Table) bool { return len(t.Setups) > 0 }) {
		return nil
	}
	var setups []*record.Setup
	var last *record.Setup
	seen := map[*record.Setup]bool{nil: true}
	for r := range runs.All() {
		if s := r.Setup(); s != last && !seen[s] {
			setups, seen[s], last = append(setups, s), true, s
		}
	}
	return setups
}

// A contrast is an aspect in which the sides differ, with what each side had.
type contrast struct {
	aspect
	texts []string
}

// findContrasts needs two sides that tell: where a log is silent, nothing is known.
func (s *study) findContrasts() []contrast {
	setups := mapped(s.sides, func(d side) []*record.Setup { return setupsOf(d.runs) })
	var all []contrast
	for _, a := range aspects {
		texts := mapped(setups, func(list []*record.Setup) string {
			distinct := slices.Compact(slices.Sorted(slices.Values(mapped(list, a.text))))
			return dataset.Some(slices.DeleteFunc(distinct, func(text string) bool { return text == "" }), 3)
		})
		told := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
		if len(slices.Compact(told)) > 1 {
			all = append(all, contrast{a, texts})
		}
	}
	return all
}

// isCompared reports whether a contrast is the very field that the sides are told apart by.
func (s *study) isCompared(c contrast) bool {
	return c.title == build && dataset.IsVersion(s.by) || c.title == dataset.Title(s.by)
}

// setupsDiffer names the contrasts that no other sentence does.
func (s *study) setupsDiffer() string {
	var parts []string
	for _, c := range s.contrasts {
		named := c.title == record.Model.Title() && slices.Contains(s.describing(), record.Model.Name())
		if c.follows || named || s.isCompared(c) {
			continue
		}
		title := c.title
		if !strings.HasPrefix(title, "KV") {
			title = strings.ToLower(title[:1]) + title[1:]
		}
		if len(s.sides) == 2 {
			title += " (" + dataset.Clip(c.texts[1-s.base]) + " against " + dataset.Clip(c.texts[s.base]) + ")"
		}
		parts = append(parts, title)
	}
	if len(parts) == 0 {
		return ""
	}
	return "The setups differ in " + human.List(parts) + "."
}

const maxSetupColumns = 8

func (s *study) setupTable() (doc.Table, bool) {
	shown := min(len(s.sides), maxSetupColumns)
	t := doc.Table{Title: "How the setups differ", Columns: []doc.Column{{Title: "setup"}}, Note: "What only one log tells is not listed."}
	if shown < len(s.sides) {
		t.Note += fmt.Sprintf(" These are the first %d of %d sides.", shown, len(s.sides))
	}
	for _, d := range s.sides[:shown] {
		t.Columns = append(t.Columns, doc.Column{Title: d.label})
	}
	for _, c := range s.contrasts {
		row := doc.Row{Cells: []doc.Cell{doc.TextCell(c.title)}}
		for _, text := range c.texts[:shown] {
			row.Cells = append(row.Cells, dataset.Cell("", record.Str(text)))
		}
		t.Rows = append(t.Rows, row)
	}
	return t, slices.ContainsFunc(s.contrasts, func(c contrast) bool { return !s.isCompared(c) })
}

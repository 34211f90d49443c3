package slowest

import (
	"slices"
	"strconv"
	"strings"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// fewestPoints is how many progress points make a chart.
const fewestPoints = 3

// Opened describes the request that RequestInput names, if it names one.
func (rk Ranking) Opened() (doc.Section, bool) {
	key := rk.opened
	if key == "" {
		return doc.Section{}, false
	}
	control := doc.Control{Input: RequestInput, Label: "Request", Choices: []doc.Choice{{Title: "None"}}}
	place := rk.find(key)
	places := rk.shownPlaces()
	if place >= 0 && !slices.Contains(places, place) {
		places = append(places, place)
	}
	for _, i := range places {
		r := rk.entries[i].row()
		control.Choices = append(control.Choices, doc.Choice{Name: rk.keyOf(r), Title: rk.nameOf(r)})
	}
	if place < 0 {
		control.Mistake = "No request in view is " + key + "."
		return doc.Section{Title: "One request", Controls: []doc.Control{control}}, true
	}
	e := rk.At(place)
	control.Value = rk.keyOf(e.Request)
	section := doc.Section{
		Title:    "Request " + rk.nameOf(e.Request) + " took " + human.Seconds(e.Seconds),
		Text:     e.story(),
		Controls: []doc.Control{control},
		Tables:   []doc.Table{e.phaseTable()},
		Lines:    []doc.Excerpt{e.lines()},
	}
	if points := rk.entries[place].server.decodePoints(e.Request).Having(record.DecodeTPS); points.Len() >= fewestPoints {
		section.Charts = append(section.Charts, e.speedChart(points))
	}
	if e.reuse.oldText != "" {
		section.Tables = append(section.Tables, e.changeTable())
	}
	return section, true
}

// find returns the place of the request with a key, else of the slowest with that id, else -1.
func (rk Ranking) find(key string) int {
	_, lineText, _ := strings.Cut(key, ":")
	if line, err := strconv.Atoi(lineText); err == nil {
		return slices.IndexFunc(rk.entries, func(e entry) bool { return e.row().Line() == line && rk.keyOf(e.row()) == key })
	}
	return slices.IndexFunc(rk.entries, func(e entry) bool { return e.row().Text(record.RequestID) == key })
}

func (e Explanation) story() string {
	var sentences []string
	if e.Cause != PromptChanged && e.Cause != CacheMiss { // the decision says it
		sentences = append(sentences, e.Detail+".")
	}
	sentences = append(sentences, e.reuse.decision())
	if setup := e.Request.Setup(); e.reuse.changed >= fewestToMention && e.reuse.oldText == "" && setup != nil && setup.Engine == record.EngineLlamaCpp {
		sentences = append(sentences, "To see the old and the new text at that place, start a recent llama-server with `LLAMA_SERVER_SLOTS_DEBUG=1` in its environment.")
	}
	return human.Join(" ", sentences...)
}

func (e Explanation) phaseTable() doc.Table {
	t := doc.Table{Columns: []doc.Column{
		{Title: "Phase"}, {Title: "Time", Numeric: true, Unit: record.Seconds}, {Title: "Tokens", Numeric: true, Unit: record.Tokens},
		{Title: "Speed, tok/s", Numeric: true, Unit: record.TokensPerSecond}, {Title: "Usual here, tok/s", Numeric: true, Unit: record.TokensPerSecond},
	}}
	r := e.Request
	add := func(name string, seconds, tokens, speed, usual float64) {
		if seconds < roundingShare*e.Seconds && tokens == 0 {
			return
		}
		t.Rows = append(t.Rows, doc.Row{At: doc.RefTo(r), Cells: []doc.Cell{
			doc.TextCell(name), cellOf(human.Seconds, seconds), cellOf(human.Count, tokens), cellOf(human.Number, speed), cellOf(human.Number, usual),
		}})
	}
	add("Queue", e.phases.queue, 0, 0, 0)
	add("Load", e.phases.load, 0, 0, 0)
	add("Prefill", e.phases.prefill, r.Or(record.PromptTokens, 0), r.Or(record.PrefillTPS, 0), e.expectedPrefill)
	add("Decode", e.phases.decode, r.Or(record.OutputTokens, 0), r.Or(record.DecodeTPS, 0), e.expectedDecode)
	add("Not timed", e.phases.other, 0, 0, 0)
	return t
}

// cellOf is blank for 0, which stands for a figure that the log does not give.
func cellOf(write func(float64) string, v float64) doc.Cell {
	if v <= 0 {
		return doc.Cell{}
	}
	return doc.NumberCell(write(v), v)
}

func (e Explanation) changeTable() doc.Table {
	row := func(name, text string) doc.Row {
		return doc.Row{At: doc.RefTo(e.Request), Cells: []doc.Cell{doc.TextCell(name), doc.TextCell(oneLine(text))}}
	}
	return doc.Table{
		Title:   "Where the prompt changed",
		Note:    "The bar marks the first token that differs.",
		Columns: []doc.Column{{Title: "Prompt"}, {Title: "Text"}},
		Rows:    []doc.Row{row("Cached", e.reuse.oldText), row("Sent", e.reuse.newText)},
	}
}

func (e Explanation) speedChart(points record.Rows) doc.Chart {
	series := doc.Series{Name: "decode", Shape: doc.Line}
	for p := range points.All() {
		series.Points = append(series.Points, doc.Point{X: p.Or(record.OutputTokens, 0), Y: p.Or(record.DecodeTPS, 0), At: doc.RefTo(p)})
	}
	return doc.Chart{
		Title:  "Decode speed within the request",
		X:      doc.Axis{Title: "Tokens generated", Unit: record.Tokens},
		Y:      doc.Axis{Title: "Decode speed, tok/s", Unit: record.TokensPerSecond},
		Series: []doc.Series{series},
		Size:   doc.Full,
	}
}

// mostLines bounds a request's excerpt, since one of JSON may cite every line of its object.
const mostLines = 40

func (e Explanation) lines() doc.Excerpt {
	excerpt := doc.Excerpt{At: doc.RefTo(e.Request)}
	lines := e.Request.Lines()
	for _, n := range lines[max(len(lines)-mostLines, 0):] {
		excerpt.Lines = append(excerpt.Lines, doc.LogLine{Number: n})
	}
	return excerpt
}

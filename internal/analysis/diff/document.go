package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tokscope/internal/analysis/errorgroup"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

const (
	shownRows     = 25 // of each table
	namedOptions  = 2  // in the answer
	shownExcerpts = 5
	contextLines  = 2  // before and after an entry
	longestTrace  = 30 // lines
	longestTitle  = 160
	longestCell   = 240
)

// Document returns the differences as the Compare tab shows them. The engine fills in the text of its lines.
func (r Result) Document() doc.Document {
	answer := r.Answer()
	return doc.Document{Answer: &answer, Sections: r.Sections(), Notes: r.notes()}
}

// Sections returns those of the Document.
func (r Result) Sections() []doc.Section {
	sections := []doc.Section{
		r.newSection(), r.optionSection(), r.partingSection(),
		r.tableSection("Far more or less frequent", More, Fewer), r.tableSection("Only in "+r.Good.Source, Gone),
	}
	return slices.DeleteFunc(sections, func(s doc.Section) bool { return len(s.Tables)+len(s.Lines) == 0 })
}

// AreAlike reports whether the logs share enough to be runs of the same job or service.
func (r Result) AreAlike() bool {
	const leastLikeness = 0.3
	return r.Likeness >= leastLikeness
}

func (r Result) notes() []string {
	if r.AreAlike() || len(r.Changes) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The logs share only %s of their lines, so they may not be runs of the same thing.", human.Percent(r.Likeness))}
}

// Answer states the most telling change.
func (r Result) Answer() doc.Answer {
	good, bad := r.Good.Source, r.Bad.Source
	a := doc.Answer{Verdict: doc.Result, Label: "What changed", Detail: r.tally()}
	if len(r.Changes) == 0 {
		a.Text = fmt.Sprintf("%s prints the same lines as %s, about as often.", bad, good)
		a.Detail = "Numbers, ids, times, hashes, ports and paths are not compared."
		return a
	}
	c := r.Changes[0]
	message := "“" + human.Clip(c.Message, longestTitle) + "”"
	a.At = r.RefOf(c)
	if c.traced != (record.Row{}) {
		a.At.Line = errorgroup.CauseLine(c.traced)
	}
	switch c.Kind {
	case New:
		a.Text = fmt.Sprintf("%s is new in %s.", message, bad)
	case Gone:
		a.Text = fmt.Sprintf("%s has nothing new, and lacks %s.", bad, message)
	case More, Fewer:
		a.Text = fmt.Sprintf("%s comes %s in %s, against %s in %s.", message, human.Plural(c.Count, "time"), bad, human.Count(c.BaseCount), good)
	case Option:
		a.Text = fmt.Sprintf("%s is %s in %s, and %s in %s.", c.Name, valueText(c.Value), bad, valueText(c.BaseValue), good)
	}
	if c.Severity >= Summary && (c.Kind == New || c.Kind == More) {
		a.Verdict, a.Label = doc.Trouble, "New in this run"
		a.Advice = "Start there, and look at what changed in the code, the dependencies or the machine between the runs."
	}
	return a
}

func (r Result) tally() string {
	var parts []string
	for _, part := range []struct {
		n          int
		noun, what string
	}{
		{r.Count(New), "new kind", " of line"}, {r.Count(Gone), "kind", " gone"},
		{r.Count(More) + r.Count(Fewer), "kind", " far more or less frequent"}, {r.Count(Option), "option", " changed"},
	} {
		if part.n > 0 {
			parts = append(parts, human.Plural(part.n, part.noun)+part.what)
		}
	}
	text := fmt.Sprintf("Against %s it has %s.", r.Good.Source, human.List(parts))
	if options := r.of(Option); len(options) > 0 && len(options) <= namedOptions && r.Changes[0].Kind != Option {
		for _, c := range options {
			text += fmt.Sprintf(" %s went from %s to %s.", c.Name, valueText(c.BaseValue), valueText(c.Value))
		}
	}
	if r.BadLine > 0 {
		text += fmt.Sprintf(" The runs part at its line %d.", r.BadLine)
	}
	return text
}

func valueText(value string) string { return human.Clip(cmp.Or(value, "not given"), longestCell) }

// RefOf returns the line of a change: in the good run for what is gone, and else in the bad run.
func (r Result) RefOf(c Change) doc.Ref {
	switch {
	case c.Line == 0:
		return doc.Ref{}
	case c.Kind == Gone:
		return doc.Ref{Source: r.Good.Source, Line: c.Line}
	}
	return doc.Ref{Source: r.Bad.Source, Line: c.Line}
}

func (r Result) newSection() doc.Section {
	s := r.tableSection("New in "+r.Bad.Source, New)
	shownTo := map[int]bool{}
	for _, c := range r.of(New) {
		if len(s.Lines) == shownExcerpts || len(s.Lines) > 0 && c.Severity < Summary {
			break
		}
		if shownTo[c.Line] {
			continue
		}
		e := excerpt(r.RefOf(c), c.LastLine, r.Bad.Lines)
		for _, l := range e.Lines {
			shownTo[l.Number] = true
		}
		s.Lines = append(s.Lines, e)
	}
	return s
}

func excerpt(at doc.Ref, last, lines int) doc.Excerpt {
	e := doc.Excerpt{At: at}
	for n := max(at.Line-contextLines, 1); n <= min(last+contextLines, lines); n++ {
		if n <= at.Line+contextLines || n > last-longestTrace {
			e.Lines = append(e.Lines, doc.LogLine{Number: n})
		}
	}
	return e
}

func (r Result) partingSection() doc.Section {
	if r.BadLine == 0 {
		return doc.Section{}
	}
	return doc.Section{
		Title: "Where the runs part",
		Text:  fmt.Sprintf("At line %d of %s, and line %d of %s.", r.GoodLine, r.Good.Source, r.BadLine, r.Bad.Source),
		Lines: []doc.Excerpt{
			excerpt(doc.Ref{Source: r.Good.Source, Line: r.GoodLine}, r.GoodLine, r.Good.Lines),
			excerpt(doc.Ref{Source: r.Bad.Source, Line: r.BadLine}, r.BadLine, r.Bad.Lines),
		},
	}
}

var severityTones = [...]doc.Tone{Warning: doc.Strong, Summary: doc.Bad, SoundsWrong: doc.Bad, Error: doc.Bad}

func (r Result) tableSection(title string, kinds ...Kind) doc.Section {
	changes := r.of(kinds...)
	if len(changes) == 0 {
		return doc.Section{}
	}
	t := doc.Table{Columns: []doc.Column{{Title: "First such line"}, {Title: "Line", Numeric: true}}}
	showsBase, showsCount := !slices.Contains(kinds, New), !slices.Contains(kinds, Gone)
	if showsBase {
		t.Columns = append(t.Columns, doc.Column{Title: "Times in the good run", Numeric: true})
	}
	if showsCount {
		t.Columns = append(t.Columns, doc.Column{Title: "Times in the bad run", Numeric: true})
	}
	if left := len(changes) - shownRows; left > 0 {
		changes, t.Note = changes[:shownRows], human.Count(left)+" more are left out; tokscope diff -format csv lists them all."
	}
	for _, c := range changes {
		cells := []doc.Cell{
			{Text: human.Clip(strings.TrimSpace(c.Message), longestCell), Tone: severityTones[c.Severity]},
			doc.NumberCell(fmt.Sprint(c.Line), float64(c.Line)),
		}
		if showsBase {
			cells = append(cells, doc.CountCell(c.BaseCount))
		}
		if showsCount {
			cells = append(cells, doc.CountCell(c.Count))
		}
		t.Rows = append(t.Rows, doc.Row{Cells: cells, At: r.RefOf(c)})
	}
	return doc.Section{Title: title, Tables: []doc.Table{t}, Folded: !showsCount}
}

// optionSection lists the options, versions and environment variables that differ. It is empty where none does.
func (r Result) optionSection() doc.Section {
	t := doc.Table{Columns: []doc.Column{{Title: "Option"}, {Title: r.Good.Source}, {Title: r.Bad.Source}}}
	for _, c := range r.of(Option) {
		t.Rows = append(t.Rows, doc.Row{At: r.RefOf(c), Cells: []doc.Cell{doc.TextCell(c.Name), doc.TextCell(valueText(c.BaseValue)), doc.TextCell(valueText(c.Value))}})
	}
	if len(t.Rows) == 0 {
		return doc.Section{}
	}
	return doc.Section{Title: "Options and versions that differ", Tables: []doc.Table{t}}
}

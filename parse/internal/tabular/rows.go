package tabular

import (
	"slices"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/vocab"
)

// mostHeldCells bounds the rows that wait for a later one to show how numbers or dates are written.
const mostHeldCells = 200_000

// A consumer takes the rows of one table.
type consumer interface {
	row(cells row, l *text.Line)
	close()
}

// engineRows hands rows to an engine's reader.
type engineRows struct {
	reader format.RowReader
	joined []byte
	cells  []string
}

func (e *engineRows) row(cells row, l *text.Line) {
	e.joined, e.cells = e.joined[:0], e.cells[:0]
	for _, c := range cells {
		e.joined = append(e.joined, c...)
	}
	rest := string(e.joined) // one allocation for the row
	for _, c := range cells {
		e.cells, rest = append(e.cells, rest[:len(c)]), rest[len(c):]
	}
	e.reader.Row(e.cells, l)
}

func (e *engineRows) close() {}

// generalRows reads the rows of a table that no engine knows.
type generalRows struct {
	sink     *format.Sink
	in       *vocab.Interpreter
	names    []string
	columns  []*vocab.Column
	numeric  []bool // the columns of numbers in which no word has been reported
	headless bool
	summary  bool // its title says so
	spelling spelling

	settled    bool // nothing is held or in doubt
	held       []heldRow
	roomToHold int  // how many more cells may be held
	sideways   bool // it may have a row for each quantity, which only its end can tell
}

type heldRow struct {
	cells row
	line  int
	time  clock.Stamp
}

func newGeneralRows(sink *format.Sink, in *vocab.Interpreter, t *table) *generalRows {
	g := &generalRows{sink: sink, in: in, names: t.fieldNames(), headless: t.headless, spelling: newSpelling(t), roomToHold: mostHeldCells}
	for _, s := range t.shapes {
		g.numeric = append(g.numeric, s == number)
	}
	g.summary = isSummary(sink.HeadingAt(t.line))
	g.sideways = mayBeSideways(t.names)
	for _, name := range g.names {
		g.columns = append(g.columns, in.Column(name))
	}
	return g
}

func (g *generalRows) row(cells row, l *text.Line) {
	g.sideways = g.sideways && len(g.held) < mostQuantities
	g.settled = g.spelling.observe(cells, l.Number) && !g.sideways
	if !g.settled && g.roomToHold > 0 {
		g.roomToHold -= len(cells)
		kept := make(row, len(cells))
		for i, c := range cells {
			kept[i] = slices.Clone(c)
		}
		g.held = append(g.held, heldRow{kept, l.Number, l.Time})
		return
	}
	g.release()
	g.add(heldRow{cells, l.Number, l.Time})
}

func (g *generalRows) release() {
	reading := g.sink.At
	for _, r := range g.held {
		g.sink.At = r.line
		g.add(r)
	}
	g.sink.At = reading
	g.held, g.sideways = nil, false
}

// isSummary reports whether a title says that the rows below repeat runs in short.
func isSummary(title string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(title)), func(w string) bool {
		return w == "summary" || w == "averages" || w == "medians"
	})
}

func (g *generalRows) begin(line int) {
	g.in.Begin(line)
	if g.summary {
		g.in.Words([]byte("summary"))
	}
}

func (g *generalRows) add(r heldRow) {
	g.begin(r.line)
	for i, c := range r.cells {
		c, stamp := g.spelling.rewrite(i, c)
		if i == 0 && g.headless {
			if unix, n := clock.Unix(c); n > 0 && n == len(c) {
				stamp = unix
			}
		}
		if stamp.Form != clock.None {
			g.in.Stamp(stamp)
		}
		g.in.Cell(g.columns[i], c)
		if i > 0 && len(c) > 0 && !scan.IsDigit(c[0]) {
			g.checkFigure(i, c, r.line)
		}
	}
	g.end(r.cells[0], r.time)
}

// end adds the row, given its first cell and the time of its line.
func (g *generalRows) end(first []byte, time clock.Stamp) {
	if len(first) > 0 && scan.IsLetter(first[0]) {
		g.in.Label(g.columns[0], first)
	}
	g.in.Stamp(time)
	g.in.Add(g.in.End())
}

// checkFigure reports the first word in a column of numbers, since its row has no figure there.
func (g *generalRows) checkFigure(i int, c []byte, line int) {
	const longestShown = 40
	if i < len(g.numeric) && g.numeric[i] && shapeOf(c) == word && !scan.IsFigure(c) && !vocab.IsFailure(c) {
		g.numeric[i] = false
		g.sink.Problem(line, "In the column %q, \"%.*s\" is not a number. Such cells are kept as text.", g.names[i], longestShown, c)
	}
}

func (g *generalRows) close() {
	reading := g.sink.At
	switch {
	case g.sideways && g.namesStatistics():
		g.addStatistics()
	case g.sideways && g.namesQuantities():
		g.addSideways()
	default:
		g.release()
	}
	g.sink.At = reading
	for i, name := range g.names {
		if doubt, line := g.spelling.doubt(i, name); doubt != "" {
			g.sink.Problem(line, "%s", doubt)
		}
	}
}

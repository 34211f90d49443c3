package tabular

import (
	"tokscope/internal/record"
	"tokscope/internal/text"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/scan"
)

// generalRows reads the rows of a table that no engine knows.
type generalRows struct {
	sink  *format.Sink
	names []record.Name
}

func newGeneralRows(sink *format.Sink, t *table, _ *detector, _ *text.Line) *generalRows {
	g := &generalRows{sink: sink}
	for _, name := range t.fieldNames() {
		g.names = append(g.names, sink.Name(name))
	}
	return g
}

func (g *generalRows) row(cells row, l *text.Line) {
	d := g.sink.Draft(formatName, record.Other, l.Number)
	for i, c := range cells {
		if v, n := scan.Float(c); n > 0 && n == len(c) {
			d.PutNum(g.names[i], v)
		} else if !isBlank(c) {
			d.PutBytes(g.names[i], c)
		}
	}
	g.sink.Add(d)
}

func (g *generalRows) close() {}

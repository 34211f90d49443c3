package explore

import (
	"fmt"
	"strings"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// table has a row for each group that holds a record.
func (a *answer) table() doc.Table {
	t := doc.Table{Columns: a.columns()}
	rows := 0
	for p, panel := range a.panel.levels {
		for c, colour := range a.colour.levels {
			for x, g := range a.series(p, c) {
				if g.size == 0 {
					continue
				}
				rows++
				if rows <= maxTableRows {
					t.Rows = append(t.Rows, a.row([]level{panel, colour, a.x.levels[x]}, g))
				}
			}
		}
	}
	if rows > maxTableRows {
		t.Note = fmt.Sprintf("These are the first %d of %s rows.", maxTableRows, human.Count(rows))
	}
	return t
}

func (a *answer) dimensions() []dimension { return []dimension{a.panel, a.colour, a.x} }

func (a *answer) columns() []doc.Column {
	var columns []doc.Column
	for _, d := range a.dimensions() {
		if d.name != "" {
			columns = append(columns, doc.Column{Title: dataset.Axis(d.name).Title, Numeric: d.numeric, Unit: dataset.UnitOf(d.name)})
		}
	}
	columns = append(columns, doc.Column{Title: a.noun() + "s", Numeric: true})
	var titles []string
	switch unit := dataset.UnitOf(a.Y); {
	case a.Chart == boxChart:
		titles = append(titles, "least", "p25", dataset.WithUnit("median", unit), "p75", "greatest")
	case a.Y != "":
		titles = append(titles, dataset.WithUnit(a.figureTitle(), unit))
	}
	for _, title := range titles {
		columns = append(columns, doc.Column{Title: title, Numeric: true, Unit: dataset.UnitOf(a.Y)})
	}
	return columns
}

func (a *answer) row(levels []level, g group) doc.Row {
	row := doc.Row{At: doc.RefTo(a.rows.At(g.first))}
	var terms []string
	for i, d := range a.dimensions() {
		if d.name == "" {
			continue
		}
		cell := doc.TextCell(levels[i].label)
		if d.numeric && !d.binned {
			cell = doc.NumberCell(cell.Text, levels[i].from)
		}
		row.Cells, terms = append(row.Cells, cell), append(terms, levels[i].filter)
	}
	row.Filter = strings.Join(terms, " ")
	row.Cells = append(row.Cells, doc.CountCell(g.size))
	var figures []float64
	if a.Chart == boxChart {
		figures = quartiles(g.values)
	} else if a.Y != "" {
		figures = []float64{g.figure}
	}
	for _, f := range figures {
		row.Cells = append(row.Cells, dataset.Cell(a.Y, record.Num(f)))
	}
	return row
}

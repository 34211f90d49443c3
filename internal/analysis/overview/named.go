package overview

import (
	"fmt"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/analysis/stats"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// A namedField is a field of the log to which the user has given a meaning.
type namedField struct {
	name   string // the source's
	field  record.Field
	rows   record.Rows // the shown records that count, and hold it
	values stats.Summary
}

// AddNamedFields shows each field to which the user has given a meaning, or says why it cannot.
// So a correction has an effect on the Overview even where no chart takes that field.
func AddNamedFields(d *doc.Document, data *dataset.Dataset) {
	var named []namedField
	for _, t := range data.All.Tables() {
		for _, m := range t.Meanings {
			f, own := record.FieldNamed(m.Field)
			if !m.ByUser || !own {
				continue
			}
			held := data.Shown().Having(f).Where(func(r record.Row) bool { return r.Table().ID == t.ID })
			counted := held.Where(data.Counts)
			if counted.Len() == 0 {
				d.Notes = append(d.Notes, fmt.Sprintf("%s is not shown as %s: %s.", m.Name, dataset.Term(m.Field), whyAbsent(data, t, f)))
				continue
			}
			named = append(named, namedField{m.Name, f, counted, stats.Summarise(counted.Nums(f))})
		}
	}
	if len(named) == 0 {
		return
	}
	for _, n := range named {
		isShown := slices.ContainsFunc(d.Figures, func(f doc.Figure) bool { return f.Field == n.field })
		if n.values.N > 0 && !isShown && len(d.Figures) <= maxFigures {
			d.Figures = append(d.Figures, fieldFigure(n.field, n.values.Median, "median of "+human.Plural(n.values.N, "value")).Figure)
		}
	}
	d.Sections = append(d.Sections, doc.Section{Tables: namedTable(named)})
}

func whyAbsent(data *dataset.Dataset, t *record.Table, f record.Field) string {
	all := data.All.Having(f).Where(func(r record.Row) bool { return r.Table().ID == t.ID })
	switch {
	case all.Where(data.Counts).Len() > 0:
		return "the filter hides every record that has it"
	case all.Len() > 0:
		return "only warm-ups, and runs that were discarded or did not complete, have it"
	case f.Unit() == record.TokensPerSecond:
		return "none of its values is a speed above zero, over more than one token"
	}
	return "none of its values can be read as that"
}

func namedTable(named []namedField) []doc.Table {
	statistic := func(title string, of func(stats.Summary) float64) column[namedField] {
		return column[namedField]{numberHeading(title, record.Plain), func(n namedField) doc.Cell {
			if n.values.N == 0 {
				return doc.Cell{}
			}
			return doc.NumberCell(withUnit(n.field.Unit(), of(n.values)), of(n.values))
		}}
	}
	return tableOf("Fields that you named", "field", named, len(named), func(n namedField) doc.Ref { return doc.RefTo(n.rows.At(0)) },
		textColumn("Field", func(n namedField) string { return n.name }),
		textColumn("Read as", func(n namedField) string { return n.field.Title() }),
		numberColumn("Records", record.Count, func(n namedField) (float64, bool) { return float64(n.rows.Len()), true }),
		statistic("Least", func(s stats.Summary) float64 { return s.Min }),
		statistic("Median", func(s stats.Summary) float64 { return s.Median }),
		statistic("Most", func(s stats.Summary) float64 { return s.Max }))
}

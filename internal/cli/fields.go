package cli

import (
	"context"

	"tokscope/internal/model/doc"
	"tokscope/internal/output/render"
)

func fieldsCommand() command {
	return command{name: "fields", prints: "how each field of a home-made log was understood", formats: rowFormats, run: (*call).fields}
}

func (c *call) fields(context.Context) error {
	var t doc.Table
	for _, title := range []string{"source", "name", "field", "unit", "reason"} {
		t.Columns = append(t.Columns, doc.Column{Title: title})
	}
	for _, s := range c.engine.Sources() {
		for _, m := range s.Meanings {
			var row doc.Row
			for _, text := range []string{s.Name, m.Name, m.Field, m.Unit, m.Reason} {
				row.Cells = append(row.Cells, doc.TextCell(text))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return render.Table(c.Stdout, t, c.format)
}

package cli

import (
	"context"
	"flag"

	"tokscope/internal/model/doc"
	"tokscope/internal/output/render"
)

func usageCommand() command {
	var by []string
	return command{
		name: "usage", prints: "a server's requests, tokens, busy time and peaks", formats: rowFormats,
		flags: func(_ *options, set *flag.FlagSet) {
			listFlag(set, &by, "by", "group by these `FIELDS`, separated by commas; hour, day, model, client and instance are the usual ones")
		},
		run: func(c *call, _ context.Context) error { return c.usage(by) },
	}
}

func (c *call) usage(by []string) error {
	report, err := c.engine.Usage(c.view, by)
	if err != nil {
		return err
	}
	if len(report.Rows) == 0 {
		c.warn("no record is a request or a server's statistics")
	}
	return c.writeRows(report.AppendJSONL(nil), func() error {
		if len(report.Rows) == 0 {
			return render.Table(c.Stdout, report.Table(), c.format)
		}
		return c.writeDocument(doc.Document{Sections: []doc.Section{{Text: report.Text, Tables: []doc.Table{report.Table()}}}})
	})
}

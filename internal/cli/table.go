package cli

import (
	"context"
	"flag"
	"fmt"

	"tokscope/internal/output/render"
)

func tableCommand() command {
	var by []string
	return command{
		name: "table", prints: "the median and spread of a field for each group", formats: rowFormats,
		flags: func(o *options, set *flag.FlagSet) {
			listFlag(set, &by, "by", "group by these `FIELDS`, separated by commas (default: the settings that vary)")
			set.StringVar(&o.view.Compare.Value, "value", "", "the `FIELD` to summarise (default: the chief speed)")
		},
		run: func(c *call, _ context.Context) error { return c.table(by) },
	}
}

func (c *call) table(by []string) error {
	t, err := c.engine.Table(c.view, by, c.view.Compare.Value)
	if err != nil {
		return err
	}
	if len(t.Rows) == 0 {
		c.warn(fmt.Sprintf("no record has a number for %s", t.Value))
	}
	return c.writeRows(t.AppendJSONL(nil), func() error { return render.Table(c.Stdout, t.Table(), c.format) })
}

package cli

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strconv"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/doc"
	"tokscope/internal/output/render"
)

func usageCommand() command {
	var by []string
	return command{
		name: "usage", prints: "a server's requests, tokens, busy time and peaks", formats: rowFormats,
		flags: func(_ *options, set *flag.FlagSet) {
			set.Func("by", "group by these `FIELDS`, separated by commas; hour, day, model, client and instance are the usual ones", func(s string) error {
				by = list(s)
				return nil
			})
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

// relationFlags say how several logs belong together. Every command takes them.
func (o *options) relationFlags(set *flag.FlagSet) {
	set.Func(string(dataset.RelationInput), "read several logs as `parts`, replicas or alternatives (default: told by their clocks, setups and names)", func(s string) error {
		if !slices.Contains(dataset.Relations, dataset.Relation(s)) {
			return fmt.Errorf("use one of %v", dataset.Relations)
		}
		o.view.Set(dataset.RelationInput, s)
		return nil
	})
	set.Func(string(dataset.MeterInput), "the sensors measured the `N`th of the engines' logs, or none (default: told by their clocks)", func(s string) error {
		if n, err := strconv.Atoi(s); s != dataset.NoMeter && (err != nil || n < 1) {
			return fmt.Errorf("use a number from 1, or %s", dataset.NoMeter)
		}
		o.view.Set(dataset.MeterInput, s)
		return nil
	})
	set.Func(string(dataset.PeriodInput), "the `SECONDS` between the samples of a sensor log that has no clock", func(s string) error {
		if dataset.ParsePeriod(s) == 0 {
			return fmt.Errorf("use a number of seconds above 0, and at most a day")
		}
		o.view.Set(dataset.PeriodInput, s)
		return nil
	})
}

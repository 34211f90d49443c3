package cli

import (
	"context"
	"flag"

	"tokscope/internal/analysis/slowest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/view"
)

func reportCommand() command {
	return command{
		name: "report", prints: "the Overview: figures, findings and tables", formats: []string{"text", "markdown", "chat", "html"},
		flags: func(o *options, set *flag.FlagSet) {
			o.comparisonFlags(set)
			o.hardwareFlags(set)
			o.capacityFlags(set)
			o.rankFlags(set)
			o.inputFlag(set, slowest.RequestInput, "open the request with this `ID`")
			set.Func("offset", "add these `SECONDS` to a sensor log's clock to match the engine's (default: proposed)", func(s string) error {
				v, err := finite(s)
				o.view.SensorOffset = &v
				return err
			})
		},
		shares:  func(format doc.Format) bool { return format != doc.Text },
		prepare: (*call).checkComparison,
		run:     (*call).report,
	}
}

// checkComparison has a report lead with the comparison that its flags ask for. The page falls back
// on a proposal where a choice does not fit; a script must hear of it.
func (c *call) checkComparison() error {
	if q := c.view.Compare; q.By == "" && q.Base == "" && q.Value == "" && q.Match == nil {
		return nil
	}
	c.view.Tab = view.Compare
	_, err := c.engine.Comparison(c.view)
	return err
}

func (c *call) report(ctx context.Context) error {
	out, err := c.shown.Report(ctx, c.format)
	if err != nil {
		return err
	}
	_, err = c.Stdout.Write(out)
	return err
}

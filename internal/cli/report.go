package cli

import (
	"context"
	"flag"

	"tokscope/internal/api"
	"tokscope/internal/model/view"
)

func reportCommand() command {
	return command{
		name: "report", prints: "the Overview: figures, findings and tables", formats: []string{"text", "markdown", "chat", "html"},
		flags: func(o *options, set *flag.FlagSet) {
			o.comparisonFlags(set)
			set.Func("offset", "add these `SECONDS` to a sensor log's clock to match the engine's (default: proposed)", func(s string) error {
				v, err := finite(s)
				o.view.SensorOffset = &v
				return err
			})
		},
		run: (*call).report,
	}
}

func (c *call) report(ctx context.Context) error {
	// The page falls back on a proposal where a choice does not fit; a script must hear of it.
	if q := c.view.Compare; q.By != "" || q.Base != "" || q.Value != "" || q.Match != nil {
		if _, err := c.engine.Comparison(c.view); err != nil {
			return err
		}
		c.view.Tab = view.Compare
	}
	out, err := c.engine.Report(ctx, c.view, c.format, api.Redaction{Off: true}) // the sources are redacted already
	if err != nil {
		return err
	}
	_, err = c.Stdout.Write(out)
	return err
}

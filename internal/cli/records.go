package cli

import "context"

func recordsCommand() command {
	return command{name: "records", prints: "every record", formats: rowFormats, run: (*call).records}
}

func (c *call) records(ctx context.Context) error {
	return c.engine.WriteRecords(ctx, c.Stdout, c.view, c.format)
}

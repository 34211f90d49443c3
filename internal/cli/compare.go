package cli

import (
	"context"
	"flag"
)

func compareCommand() command {
	var failBelow float64
	return command{
		name: "compare", prints: "whether one side really beats another", formats: rowFormats,
		flags: func(o *options, set *flag.FlagSet) {
			o.comparisonFlags(set)
			positiveFlag(set, &failBelow, "fail-below", "exit with 1 if a side does less than this `RATIO` as well as the baseline, failed, or lacks settings")
		},
		run: func(c *call, _ context.Context) error { return c.compare(failBelow) },
	}
}

func (o *options) comparisonFlags(set *flag.FlagSet) {
	c := &o.view.Compare
	set.StringVar(&c.By, "by", "", "compare the values of this `FIELD`, such as model or source")
	set.StringVar(&c.Base, "base", "", "the `VALUE` to compare the others with")
	set.StringVar(&c.Value, "value", "", "the `FIELD` to compare (default: the main speed)")
	listFlag(set, &c.Match, "match", "compare only runs that agree on these `FIELDS` (default: every setting that varies)")
}

func (c *call) compare(failBelow float64) error {
	result, err := c.engine.Comparison(c.view)
	if err != nil {
		return err
	}
	if len(result.Values) == 0 && len(c.engine.Sources()) > 1 {
		result.Empty += " To compare the logs' lines, use tokscope diff."
	}
	if result.Empty != "" {
		c.warn(result.Empty)
	} else if err := c.writeRows(result.AppendJSONL(nil), func() error { return c.writeDocument(result.Document) }); err != nil {
		return err
	}
	if failBelow == 0 {
		return nil
	}
	findings, err := c.engine.Findings(c.view)
	if err != nil {
		return err
	}
	return gate(result.Below(failBelow, findings))
}

package cli

import (
	"context"
	"flag"

	"tokscope/internal/analysis/decision/rank"
)

func rankCommand() command {
	return command{
		name: "rank", prints: "the settings of a sweep, by the time of one turn", formats: rowFormats,
		flags: (*options).rankFlags, run: (*call).rank,
	}
}

func (o *options) rankFlags(set *flag.FlagSet) {
	o.inputFlag(set, rank.PromptInput, "the `TOKENS` of a turn's prompt (default 500)")
	o.inputFlag(set, rank.OutputInput, "the `TOKENS` of a turn's reply (default 500)")
}

func (c *call) rank(_ context.Context) error {
	ds, err := c.engine.Dataset(c.view)
	if err != nil {
		return err
	}
	ranking := rank.Of(ds)
	if err := joinSentences(ranking.Mistakes()); err != nil {
		return err
	}
	if ranking.Empty() {
		c.warn("there is nothing to rank: no benchmark varies an option")
		return nil
	}
	return c.writeRows(ranking.AppendJSONL(nil), func() error { return c.writeDocument(ranking.Document()) })
}

package cli

import (
	"context"
	"flag"

	"tokscope/internal/analysis/decision/capacity"
)

func capacityCommand() command {
	var failUnder float64
	return command{
		name: "capacity", prints: "the most load that a server takes within limits, from load tests", formats: rowFormats,
		flags: func(o *options, set *flag.FlagSet) {
			o.capacityFlags(set)
			positiveFlag(set, &failUnder, "fail-under", "exit with 1 unless this `THROUGHPUT`, in output tokens a second, is reached within the limits")
		},
		run: func(c *call, _ context.Context) error { return c.capacity(failUnder) },
	}
}

func (o *options) capacityFlags(set *flag.FlagSet) {
	o.inputFlag(set, capacity.SLOInput, "the limits, as a `FILTER` such as 'ttft_s_p99<0.5 tpot_s_p99<0.05'")
	o.inputFlag(set, capacity.PriceInput, "the server's price `PER_HOUR`")
}

func (c *call) capacity(failUnder float64) error {
	ds, err := c.engine.Dataset(c.view)
	if err != nil {
		return err
	}
	sweep := capacity.Of(ds)
	if err := joinSentences(sweep.Mistakes()); err != nil {
		return err
	}
	if sweep.Empty() {
		c.warn("there is no load test: no result has an output throughput and a load")
	} else if err := c.writeRows(sweep.AppendJSONL(nil), func() error { return c.writeDocument(sweep.Document()) }); err != nil {
		return err
	}
	if failUnder == 0 {
		return nil
	}
	return gate(sweep.Under(failUnder))
}

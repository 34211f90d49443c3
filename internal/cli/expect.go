package cli

import (
	"context"
	"flag"

	"tokscope/internal/analysis/hardware"
)

func expectCommand() command {
	return command{
		name: "expect", prints: "the decode speed that the hardware should give, and whether the model fits", formats: rowFormats,
		flags: func(o *options, set *flag.FlagSet) {
			o.hardwareFlags(set)
			o.inputFlag(set, hardware.ContextInput, "see whether a context of this many `TOKENS` would fit")
			o.inputFlag(set, hardware.KVTypeInput, "see whether a KV cache of this `TYPE`, such as q8_0, would fit")
		},
		run: (*call).expect,
	}
}

// hardwareFlags adds the flags that tell what a log does not.
func (o *options) hardwareFlags(set *flag.FlagSet) {
	o.inputFlag(set, hardware.DeviceInput, "the GPU or chip by `NAME`, such as \"2x RTX 3090\", or its bandwidth in GB/s")
	o.inputFlag(set, hardware.ModelInput, "the model's `NAME` with its size and quantisation, such as Llama-3.1-8B-Q4_K_M")
	o.inputFlag(set, hardware.MemoryInput, "the system memory's `TYPE`, such as \"DDR5-6000, 2 channels\", or its bandwidth in GB/s")
}

func (c *call) expect(_ context.Context) error {
	ds, err := c.engine.Dataset(c.view)
	if err != nil {
		return err
	}
	report := hardware.Assess(ds, ds.Groups())
	if len(report.Assessments) == 0 {
		c.warn("no record has the decode speed of one stream")
		return nil
	}
	return c.writeRows(report.AppendJSONL(nil), func() error { return c.writeDocument(report.Document()) })
}

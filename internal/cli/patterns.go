package cli

import (
	"context"
	"slices"
	"strconv"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/output/render"
)

func patternsCommand() command {
	return command{name: "patterns", prints: "the templates that the lines follow", formats: rowFormats, run: (*call).patterns}
}

func (c *call) patterns(ctx context.Context) error {
	if c.format != doc.JSONL && c.format != doc.CSV {
		t, err := c.engine.Patterns(ctx, c.view)
		if err != nil {
			return err
		}
		return render.Table(c.Stdout, t, c.format)
	}
	lines, err := c.engine.PatternLines(ctx, c.view)
	if err != nil {
		return err
	}
	var jsonl []byte
	for _, p := range lines {
		var o render.Object
		o.Add("source", record.Str(p.Source))
		o.Raw("template", render.Quote(p.Template))
		o.Add("count", record.Num(float64(len(p.Lines))))
		numbers := []byte{'['}
		for _, line := range p.Lines {
			numbers = append(strconv.AppendInt(numbers, int64(line), 10), ',')
		}
		o.Raw("lines", slices.Concat(numbers[:len(numbers)-1], []byte{']'}))
		jsonl = append(jsonl, o.Line()...)
	}
	return c.writeRows(jsonl, nil)
}

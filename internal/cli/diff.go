package cli

import (
	"context"
	"errors"
	"flag"

	"tokscope/internal/analysis/diff"
	"tokscope/internal/model/record"
	"tokscope/internal/output/render"
)

func diffCommand() command {
	return command{
		name: "diff", prints: "what is new, gone or changed in the second log, against a good first one", formats: rowFormats,
		flags: func(o *options, _ *flag.FlagSet) { o.view.Compare.By = record.SourceField.Name() },
		run:   (*call).diff,
	}
}

func (c *call) diff(ctx context.Context) error {
	sources := c.engine.Sources()
	if len(sources) != 2 {
		return errors.New("diff takes two logs: tokscope diff GOOD BAD")
	}
	c.view.Compare.Base = sources[0].Name
	result, err := c.engine.Diff(ctx, c.view)
	if err != nil {
		return err
	}
	var jsonl []byte
	for _, change := range result.Changes {
		row, err := c.changeRow(result, change)
		if err != nil {
			return err
		}
		jsonl = append(jsonl, row...)
	}
	return c.writeRows(jsonl, func() error {
		d, err := c.engine.DiffDocument(result)
		if err != nil {
			return err
		}
		return c.writeDocument(d)
	})
}

func (c *call) changeRow(result diff.Result, change diff.Change) ([]byte, error) {
	var o render.Object
	o.Add("change", record.Str(string(change.Kind)))
	if change.Kind == diff.Option {
		o.Add("name", record.Str(change.Name))
		o.Add("value", record.Str(change.Value))
		o.Add("base_value", record.Str(change.BaseValue))
		return o.Line(), nil
	}
	text, err := c.engine.EntryText(result, change)
	o.Raw("template", render.Quote(change.Template))
	o.Add("count", record.Num(float64(change.Count)))
	o.Add("base_count", record.Num(float64(change.BaseCount)))
	o.Add("source", record.Str(result.RefOf(change).Source))
	o.Add("line", record.Num(float64(change.Line)))
	o.Raw("text", render.Quote(text))
	return o.Line(), err
}

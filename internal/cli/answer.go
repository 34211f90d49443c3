package cli

import (
	"context"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/output/render"
)

func answerCommand() command {
	return command{
		name: "answer", prints: "one sentence, its evidence, and what to do", formats: rowFormats,
		flags: (*options).hardwareFlags, run: (*call).answer,
	}
}

func (c *call) answer(ctx context.Context) error {
	a, err := c.engine.Answer(ctx, c.view)
	if err != nil {
		return err
	}
	return c.writeRows(answerLine(a), func() error { return c.writeDocument(doc.Document{Answer: &a}) })
}

func answerLine(a doc.Answer) []byte {
	var o render.Object
	o.Add("verdict", record.Str(string(a.Verdict)))
	o.Add("text", record.Str(a.Text))
	o.Add("detail", record.Str(a.Detail))
	o.Add("advice", record.Str(a.Advice))
	addTurns(&o, a.Options)
	o.Add("finding", record.Str(string(a.Finding)))
	addPlace(&o, a.At)
	o.Raw("checked", jsonList(a.Checked))
	o.Raw("unchecked", jsonList(a.Unchecked))
	return o.Line()
}

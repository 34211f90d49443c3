package cli

import (
	"context"

	"tokscope/internal/analysis/slowest"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/output/render"
)

func slowestCommand() command {
	return command{
		name: "slowest", prints: "every request, the slowest first, with the cause of its time", formats: rowFormats,
		run: (*call).slowest,
	}
}

func (c *call) slowest(context.Context) error {
	ranking, err := c.engine.Slowest(c.view)
	if err != nil {
		return err
	}
	if ranking.Len() == 0 {
		c.warn("no request has a duration")
	}
	if c.format != doc.JSONL && c.format != doc.CSV {
		return render.Table(c.Stdout, ranking.Table(), c.format)
	}
	var rows []byte
	for place := range ranking.Len() {
		rows = append(rows, explanationLine(ranking.At(place))...)
	}
	return c.writeRows(rows, nil)
}

func explanationLine(e slowest.Explanation) []byte {
	var o render.Object
	o.Add("request", e.Request.Value(record.RequestID))
	addPlace(&o, doc.RefTo(e.Request))
	o.Add("total_s", record.Num(e.Seconds))
	o.Add("cause", record.Str(string(e.Cause)))
	o.Add("detail", record.Str(e.Detail))
	return o.Line()
}

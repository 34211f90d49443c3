package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/output/render"
)

func (c *call) findings(context.Context) error {
	found, err := c.engine.Findings(c.view)
	if err != nil {
		return err
	}
	var jsonl []byte
	failing := 0
	for _, f := range found {
		jsonl = append(jsonl, findingLine(f)...)
		if c.failOn != "" && (f.Severity == doc.Problem || f.Severity == c.failOn) {
			failing++
		}
	}
	d := doc.Document{Findings: found}
	if len(found) == 0 {
		d.Healthy = "Nothing was found."
	}
	if err := c.writeRows(jsonl, func() error { return c.writeDocument(d) }); err != nil {
		return err
	}
	if failing > 0 {
		return gateError{fmt.Errorf("-fail-on %s: %s", c.failOn, human.Plural(failing, "finding"))}
	}
	return nil
}

func findingLine(f doc.Finding) []byte {
	var o, values render.Object
	o.Add("id", record.Str(f.ID))
	o.Add("severity", record.Str(string(f.Severity)))
	o.Add("source", record.Str(f.At.Source))
	if f.At.Line > 0 {
		o.Add("line", record.Num(float64(f.At.Line)))
	}
	o.Add("title", record.Str(f.Title))
	o.Add("detail", record.Str(f.Detail))
	o.Add("advice", record.Str(f.Advice))
	for _, name := range slices.Sorted(maps.Keys(f.Values)) {
		values.Add(name, record.Num(f.Values[name]))
	}
	o.Raw("values", values.JSON())
	return o.Line()
}

package cli

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
	"tokscope/internal/output/render"
)

func findingsCommand() command {
	var failOn doc.Severity
	return command{
		name: "findings", prints: "what went wrong, and what to try", formats: rowFormats,
		flags: func(o *options, set *flag.FlagSet) {
			o.hardwareFlags(set)
			set.Func("fail-on", "exit with 1 if a finding has this `SEVERITY` or a worse one: problem, warning", func(s string) error {
				failOn = doc.Severity(s)
				return oneOf(s, string(doc.Problem), string(doc.Warning))
			})
		},
		run: func(c *call, _ context.Context) error { return c.findings(failOn) },
	}
}

func (c *call) findings(failOn doc.Severity) error {
	found, err := c.engine.Findings(c.view)
	if err != nil {
		return err
	}
	if err := c.printFindings(found); err != nil {
		return err
	}
	failing := slices.DeleteFunc(found, func(f doc.Finding) bool { return f.Severity != doc.Problem && f.Severity != failOn })
	if failOn != "" && len(failing) > 0 {
		return gateError{fmt.Errorf("-fail-on %s: %s", failOn, human.Plural(len(failing), "finding"))}
	}
	return nil
}

func (c *call) printFindings(found []doc.Finding) error {
	var jsonl []byte
	for _, f := range found {
		jsonl = append(jsonl, findingLine(f)...)
	}
	return c.writeRows(jsonl, func() error {
		d := doc.Document{Findings: found}
		if len(found) == 0 {
			d.Notes = []string{"Nothing was found. `tokscope answer` says what was checked."}
		}
		if err := c.engine.FillLines(&d); err != nil {
			return err
		}
		return c.writeDocument(d)
	})
}

func findingLine(f doc.Finding) []byte {
	var o, values render.Object
	o.Add("id", record.Str(string(f.ID)))
	o.Add("severity", record.Str(string(f.Severity)))
	addPlace(&o, f.At)
	o.Add("title", record.Str(f.Title))
	o.Add("detail", record.Str(f.Detail))
	o.Add("advice", record.Str(f.Advice))
	addTurns(&o, f.Options)
	for _, name := range slices.Sorted(maps.Keys(f.Values)) {
		values.Add(string(name), record.Num(f.Values[name]))
	}
	o.Raw("values", values.JSON())
	return o.Line()
}

func addTurns(o *render.Object, options []doc.Option) {
	o.Raw("raise", jsonList(doc.Turned(options, doc.Raise)))
	o.Raw("lower", jsonList(doc.Turned(options, doc.Lower)))
}

func jsonList(items []string) []byte {
	quoted := make([][]byte, len(items))
	for i, item := range items {
		quoted[i] = render.Quote(item)
	}
	return fmt.Appendf(nil, "[%s]", bytes.Join(quoted, []byte(",")))
}

func addPlace(o *render.Object, at doc.Ref) {
	o.Add("source", record.Str(at.Source))
	if at.Line > 0 {
		o.Add("line", record.Num(float64(at.Line)))
	}
}

package cli

import (
	"context"
	"flag"
	"fmt"
	"io"

	"tokscope/internal/api"
	"tokscope/internal/model/doc"
	"tokscope/internal/output/render"
)

type command struct {
	name, prints string
	formats      []string
	flags        func(*options, *flag.FlagSet) // beyond the common ones; may be nil
	run          func(*call, context.Context) error
}

func commands() []command {
	rows := []string{"text", "markdown", "csv", "jsonl"}
	return []command{
		{"report", "the Overview: figures, findings and tables", []string{"text", "markdown", "chat", "html"}, (*options).reportFlags, (*call).report},
		{"records", "every record", rows, nil, (*call).records},
		{"findings", "what went wrong, and what to try", rows, (*options).findingsFlags, (*call).findings},
		{"table", "the median and spread of a field for each group", rows, (*options).tableFlags, (*call).table},
		{"compare", "whether one side really beats another", rows, (*options).compareFlags, (*call).compare},
		{"patterns", "the templates that the lines follow", rows, nil, (*call).patterns},
		{"fields", "how each field of a home-made log was understood", rows, nil, (*call).fields},
	}
}

// commandNamed returns report for a name that is no command.
func commandNamed(name string) command {
	all := commands()
	for _, c := range all {
		if c.name == name {
			return c
		}
	}
	return all[0]
}

func (c *call) report(ctx context.Context) error {
	// The page falls back on a proposal where a choice does not fit; a script must hear of it.
	if q := c.view.Compare; q.By != "" || q.Base != "" || q.Value != "" {
		if _, err := c.engine.Comparison(c.view); err != nil {
			return err
		}
	}
	out, err := c.engine.Report(ctx, c.view, c.format, api.Redaction{Off: true}) // the sources are redacted already
	if err != nil {
		return err
	}
	_, err = c.Stdout.Write(out)
	return err
}

func (c *call) records(ctx context.Context) error {
	return c.engine.WriteRecords(ctx, c.Stdout, c.view, c.format)
}

func (c *call) table(context.Context) error {
	t, err := c.engine.Table(c.view, c.by, c.view.Compare.Value)
	if err != nil {
		return err
	}
	if len(t.Rows) == 0 {
		c.warn(fmt.Sprintf("no record has a number for %s", t.Value))
	}
	return c.writeRows(t.AppendJSONL(nil), func() error { return render.Table(c.Stdout, t.Table(), c.format) })
}

// writeRows writes JSON Lines as they are or as CSV, and calls forPeople for the other forms.
func (c *call) writeRows(jsonl []byte, forPeople func() error) error {
	switch c.format {
	case doc.JSONL:
		_, err := c.Stdout.Write(jsonl)
		return err
	case doc.CSV:
		return render.CSVFromJSONL(c.Stdout, jsonl)
	default:
		return forPeople()
	}
}

// writeDocument writes a document as text or Markdown, without the report's list of sources.
func (c *call) writeDocument(d doc.Document) error {
	_, err := io.WriteString(c.Stdout, render.Document(d, c.format, len(c.engine.Sources()) > 1))
	return err
}

func (c *call) fields(context.Context) error {
	var t doc.Table
	for _, title := range []string{"source", "name", "field", "unit", "reason"} {
		t.Columns = append(t.Columns, doc.Column{Title: title})
	}
	for _, s := range c.engine.Sources() {
		for _, m := range s.Meanings {
			var row doc.Row
			for _, text := range []string{s.Name, m.Name, m.Field, m.Unit, m.Reason} {
				row.Cells = append(row.Cells, doc.TextCell(text))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return render.Table(c.Stdout, t, c.format)
}

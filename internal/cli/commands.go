package cli

import (
	"context"
	"flag"
	"io"

	"tokscope/internal/model/doc"
	"tokscope/internal/output/render"
)

type command struct {
	name, prints string
	formats      []string
	flags        func(*options, *flag.FlagSet) // beyond the common ones; may be nil
	// shares reports whether output in a form is made to be passed on. It may be nil.
	shares func(doc.Format) bool
	// prepare checks the call against the sources before they are redacted. It may be nil.
	prepare func(*call) error
	// follows says that run reads the input itself, as it grows.
	follows bool
	run     func(*call, context.Context) error
}

// rowFormats are the forms of every command that prints rows.
var rowFormats = []string{"text", "markdown", "csv", "jsonl"}

// commands returns the commands, each with its own flags unset. The first is the default.
func commands() []command {
	return []command{
		reportCommand(),
		answerCommand(),
		findingsCommand(),
		expectCommand(),
		slowestCommand(),
		usageCommand(),
		compareCommand(),
		diffCommand(),
		capacityCommand(),
		rankCommand(),
		tableCommand(),
		patternsCommand(),
		recordsCommand(),
		fieldsCommand(),
		redactCommand(),
		watchCommand(),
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

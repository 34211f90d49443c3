package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"flag"

	"tokscope/internal/api"
	"tokscope/internal/input/text"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/internal/output/render"
)

func redactCommand() command {
	return command{
		name: "redact", prints: "the text that a share would hold", formats: []string{"text", "jsonl"},
		flags: func(o *options, set *flag.FlagSet) {
			set.BoolVar(&o.whole, "whole", false, "keep every line, and not only those that the results come from")
		},
		shares: func(doc.Format) bool { return true },
		run:    (*call).sharedText,
	}
}

// redaction says what to hide. Output that is made to be passed on is redacted unless the user says otherwise.
func (c *call) redaction(cmd command) api.Redaction {
	shares := cmd.shares != nil && cmd.shares(c.format)
	on := shares || len(c.hide) > 0
	if c.redact != nil {
		on = *c.redact
	}
	return api.Redaction{Off: !on, Whole: c.whole || !shares, Words: c.hide}
}

// applyRedaction has the command run on the sources as others are to see them.
func (c *call) applyRedaction(ctx context.Context, redaction api.Redaction) (err error) {
	if c.shown, err = c.engine.Redacted(ctx, c.view, redaction); err != nil {
		return err
	}
	if c.shown.FilterDropped {
		if _, err := c.engine.Rows(c.view); err != nil {
			return err
		}
		return errors.New("the filter depends on text that redaction hides. Change it, or pass -redact=false")
	}
	for _, warning := range c.shown.Warnings {
		c.warn(warning)
	}
	c.engine, c.view = c.shown.Engine, c.shown.View
	return nil
}

func (c *call) sharedText(ctx context.Context) error {
	out := bufio.NewWriter(c.Stdout)
	several, last := len(c.engine.Sources()) > 1, ""
	err := c.engine.EachLine(ctx, func(source string, l *text.Line) {
		if c.format == doc.JSONL {
			writeLineObject(out, source, l)
			return
		}
		if several && source != last {
			_, _ = out.WriteString("==> " + render.Printable(source) + " <==\n") // the buffer keeps its first error
			last = source
		}
		writeLine(out, l)
	})
	return cmp.Or(err, out.Flush())
}

func writeLineObject(out *bufio.Writer, source string, l *text.Line) {
	if len(l.Full) == 0 {
		return
	}
	var o render.Object
	o.Add("source", record.Str(source))
	o.Add("line", record.Num(float64(l.Number)))
	o.Add("text", record.Str(string(l.Full)))
	_, _ = out.Write(o.Line()) // the buffer keeps its first error
}

func writeLine(out *bufio.Writer, l *text.Line) {
	_, _ = out.Write(l.AppendEnd(append(out.AvailableBuffer(), l.Full...))) // the buffer keeps its first error
}

package cli

import (
	"flag"
	"fmt"
	"io"
	"strings"

	"tokscope/internal/model/doc"
	"tokscope/internal/output/render"
	"tokscope/parse"
)

const filterHelp = `
A filter is terms that must all hold:  eng=vz,mlx N>=8192 model~qwen !peak "free text"
Flags may stand before or after the files. "-" or a pipe is standard input.
Exit status: 0; 1 where a -fail- gate fails; 2 for a wrong call or an input that cannot be read.
`

// help describes a command, or all of them for "".
func help(w io.Writer, name string) error {
	var b strings.Builder
	cmd := commandNamed(name)
	if cmd.name == name {
		fmt.Fprintf(&b, "Usage: tokscope %s [FLAGS] FILE...\n\nPrints %s.\n", name, cmd.prints)
	} else {
		b.WriteString("tokscope reads the logs of language-model engines, and says how fast they were and why.\n\n")
		b.WriteString("Usage: tokscope [COMMAND] [FLAGS] FILE...\n\nCommands:\n")
		for _, c := range commands() {
			fmt.Fprintf(&b, "  %-9s %s\n", c.name, c.prints)
		}
		fmt.Fprintf(&b, "  %-9s %s\n  %-9s %s\n", "formats", "the formats that are read", "version", "the version")
		b.WriteString("\nThe default is report. \"tokscope COMMAND -h\" lists a command's own flags.\n")
	}
	b.WriteString("\nFlags:\n")
	new(options).flags(cmd).VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		fmt.Fprintf(&b, "  %-19s %s\n", strings.TrimSpace("-"+f.Name+" "+value), usage)
	})
	_, err := io.WriteString(w, b.String()+filterHelp)
	return err
}

func listFormats(w io.Writer) error {
	t := doc.Table{Columns: []doc.Column{{Title: "Format"}, {Title: "Is"}}}
	for _, f := range parse.Formats() {
		t.Rows = append(t.Rows, doc.Row{Cells: []doc.Cell{doc.TextCell(f.Name), doc.TextCell(f.Title)}})
	}
	return render.Table(w, t, doc.Text)
}

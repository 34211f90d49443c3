// Package cli is the tokscope command: it turns arguments into a view, and prints what the engine answers.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"tokscope/internal/engine"
	"tokscope/internal/model/view"
	"tokscope/internal/output/render"
)

// An Env is the command's surroundings.
type Env struct {
	Stdin          io.Reader
	Piped          bool // Stdin is a pipe or a file, not a terminal
	Stdout, Stderr io.Writer
	Version        string // "" for the one in the build information
}

// The exit statuses.
const (
	exitOK    = 0
	exitGate  = 1
	exitUsage = 2
)

// A gateError says that a -fail- gate failed.
type gateError struct{ error }

// joinSentences returns an error with a sentence on each line, or nil for none.
func joinSentences(sentences []string) error {
	if len(sentences) == 0 {
		return nil
	}
	return errors.New(strings.Join(sentences, "\n"))
}

// gate fails if there is a reason to.
func gate(reasons []string) error {
	if err := joinSentences(reasons); err != nil {
		return gateError{err}
	}
	return nil
}

// A call is one run of a command on its loaded sources.
type call struct {
	Env
	options
	engine *engine.Engine
	view   view.View
	shown  engine.Redacted // what engine and view are taken from
}

// Run runs the command, and returns its exit status.
func Run(ctx context.Context, env Env, args []string) int {
	err := run(ctx, env, args)
	if err == nil {
		return exitOK
	}
	env.warn(err.Error())
	if errors.As(err, &gateError{}) {
		return exitGate
	}
	return exitUsage
}

// warn writes to standard error. A message may quote a log, which must not reach the terminal raw.
func (env Env) warn(message string) {
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		lines[i] = render.Printable(line)
	}
	_, _ = fmt.Fprintln(env.Stderr, "tokscope: "+strings.Join(lines, "\n")) // there is nowhere left to complain
}

func run(ctx context.Context, env Env, args []string) error {
	name, args := commandName(args)
	switch name {
	case "version":
		_, err := fmt.Fprintln(env.Stdout, "tokscope", env.version())
		return err
	case "formats":
		return listFormats(env.Stdout)
	case "help":
		name, _ = commandName(args)
		return help(env.Stdout, name)
	}
	cmd := commandNamed(name)
	opts, err := parseOptions(cmd, args)
	if errors.Is(err, flag.ErrHelp) {
		return help(env.Stdout, name)
	} else if err != nil {
		return fmt.Errorf("%w\nRun \"%s -h\" for the flags", err, strings.TrimSpace("tokscope "+name))
	}
	if len(opts.files) == 0 {
		if !env.Piped {
			return errors.New("name a log file, or pipe one in\nRun \"tokscope -h\" for the commands")
		}
		opts.files = []string{"-"}
	}
	c := &call{Env: env, options: opts, engine: engine.New(), view: opts.view}
	var files scratch
	defer files.close()
	return c.run(ctx, cmd, &files)
}

func (c *call) run(ctx context.Context, cmd command, files *scratch) error {
	if cmd.follows {
		return cmd.run(c, ctx)
	}
	c.engine.Spool = files.spool
	unread, err := c.load(ctx, files)
	if err != nil {
		return err
	}
	if cmd.prepare != nil {
		if err := cmd.prepare(c); err != nil {
			return err
		}
	}
	if err := c.applyRedaction(ctx, c.redaction(cmd)); err != nil {
		return err
	}
	if cmd.name != "report" { // which says this itself
		c.warnOfGaps()
	}
	err = cmd.run(c, ctx)
	if unread != nil && err != nil {
		c.warn(err.Error())
	}
	if unread != nil {
		return unread
	}
	return err
}

// warnOfGaps says what could not be read, and why the filter leaves no record.
func (c *call) warnOfGaps() {
	for _, s := range c.engine.Sources() {
		for _, p := range s.Problems {
			c.warn(s.Name + ": " + render.Problem(p))
		}
	}
	if why := c.engine.WhyEmpty(c.view); why != "" {
		c.warn(why)
	}
}

// commandName takes the command from the arguments, wherever flags put it. It is "" where none is named.
func commandName(args []string) (name string, rest []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-version" || arg == "--version":
			return "version", nil
		case arg == "version" || arg == "formats" || arg == "help" || arg != "" && commandNamed(arg).name == arg:
			return arg, slices.Delete(slices.Clone(args), i, i+1)
		case !strings.HasPrefix(arg, "-") || arg == "-" || arg == "--":
			return "", args
		case takesValue(arg):
			i++
		}
	}
	return "", args
}

func (env Env) version() string {
	if env.Version != "" {
		return env.Version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "(development build)"
}

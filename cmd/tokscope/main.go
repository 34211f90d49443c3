// Tokscope reads the logs of language-model engines, and says how fast they were and why.
// Run "tokscope -h" for its commands.
package main

import (
	"context"
	"os"
	"os/signal"

	"tokscope/internal/cli"
)

// version is set by the linker in a release.
var version string

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	// After the first interrupt has asked the work to stop, a second ends the program.
	context.AfterFunc(ctx, stop)
	env := cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Version: version}
	if info, err := os.Stdin.Stat(); err == nil {
		env.Piped = info.Mode()&os.ModeCharDevice == 0
	}
	os.Exit(cli.Run(ctx, env, os.Args[1:]))
}

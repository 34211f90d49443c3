//go:build !js

package main

import (
	"fmt"
	"os"
	"os/exec"
	"time"

	"tokscope/internal/dev/synth"
)

// command times the common job, the median decode speed by engine, model and size, and then each kind's report.
func (b *bench) command() error {
	heading(fmt.Sprintf("The command, on %d MB", b.megabytes), append([]string{"Job"}, timingColumns...)...)
	timed := func(job string, kind synth.Kind, args ...string) error {
		path, err := logFile(kind, b.megabytes)
		if err != nil {
			return err
		}
		cells, err := b.besideMiller(kind, func() (float64, error) { return timeCommand("bin/tokscope", append(args, path)...) })
		if err == nil {
			row(append([]string{job}, cells...)...)
		}
		return err
	}
	if err := timed("`table`, key-value", synth.Kinds[0], "table", "-by", "eng,model,N", "-value", "decode_tps"); err != nil {
		return err
	}
	for _, kind := range b.kinds {
		if err := timed("`report`, "+kind.Name, kind, "report"); err != nil {
			return err
		}
	}
	return nil
}

func timeCommand(name string, args ...string) (seconds float64, err error) {
	cmd := exec.Command(name, args...)
	cmd.Stderr = os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	return time.Since(start).Seconds(), nil
}

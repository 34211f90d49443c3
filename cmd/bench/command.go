package main

import (
	"fmt"
	"os"
	"os/exec"
	"time"

	"tokscope/internal/stats"
	"tokscope/internal/synth"
)

// command times the common job, the median decode speed by engine, model and size, and then each kind's report.
func (b *bench) command() error {
	sweep, err := logFile(synth.Kinds[0], b.megabytes)
	if err != nil {
		return err
	}
	heading(fmt.Sprintf("The command, on %d MB", b.megabytes), "Job", "Time", "MB/s", "Against Miller")
	timed := func(job string, args ...string) (float64, error) {
		seconds, err := b.medianTime(args)
		if err == nil {
			row(append([]string{job}, b.timing(seconds)...)...)
		}
		return seconds, err
	}
	if _, err := exec.LookPath("mlr"); err != nil {
		fmt.Fprintln(os.Stderr, "Miller (mlr) is not installed, so nothing is set beside it.")
	} else if b.millerS, err = timed("Miller, `stats1 -a p50`", "mlr", "--ifs", " ", "--ips", "=", "stats1", "-a", "p50", "-f", "decode_tps", "-g", "eng,model,N", sweep); err != nil {
		return err
	}
	if _, err := timed("`tokscope table`", "bin/tokscope", "table", "-by", "eng,model,N", "-value", "decode_tps", sweep); err != nil {
		return err
	}
	for _, kind := range b.kinds {
		path, err := logFile(kind, b.megabytes)
		if err != nil {
			return err
		}
		if _, err := timed("`tokscope report`, "+kind.Name, "bin/tokscope", path); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) medianTime(args []string) (float64, error) {
	var times []float64
	for range b.repeats {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Stderr = os.Stderr
		start := time.Now()
		if err := cmd.Run(); err != nil {
			return 0, fmt.Errorf("%s: %w", args[0], err)
		}
		times = append(times, time.Since(start).Seconds())
	}
	return stats.Median(times), nil
}

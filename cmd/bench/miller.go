//go:build !js

package main

import (
	"fmt"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/dev/synth"
)

var timingColumns = []string{"Time", "MB/s", "Miller's time", "Against Miller"}

// besideMiller returns the cells under timingColumns for a job on a whole log. Miller does the common
// job before each run, since a shared machine's speed changes from one minute to the next.
func (b *bench) besideMiller(kind synth.Kind, job func() (seconds float64, err error)) ([]string, error) {
	var ours, millers []float64
	for range b.repeats {
		if b.miller {
			seconds, err := b.timeMiller(kind)
			if err != nil {
				return nil, err
			}
			millers = append(millers, seconds)
		}
		seconds, err := job()
		if err != nil {
			return nil, err
		}
		ours = append(ours, seconds)
	}
	seconds, miller := stats.Median(ours), stats.Median(millers)
	cells := []string{fmt.Sprintf("%.2f s", seconds), fmt.Sprintf("%.0f", float64(b.megabytes)/seconds), "–", "–"}
	if b.miller {
		cells[2], cells[3] = fmt.Sprintf("%.2f s", miller), fmt.Sprintf("%.1f×", miller/seconds)
	}
	return cells, nil
}

// timeMiller gives Miller the CSV where that is the job's log, and else the key=value log.
func (b *bench) timeMiller(kind synth.Kind) (float64, error) {
	reading := []string{"--icsv", "--opprint"}
	if kind.Name != "csv" {
		kind, reading = synth.Kinds[0], []string{"--ifs", " ", "--ips", "="}
	}
	sweep, err := logFile(kind, b.megabytes)
	if err != nil {
		return 0, err
	}
	return timeCommand("mlr", append(reading, "stats1", "-a", "p50", "-f", "decode_tps", "-g", "eng,model,N", sweep)...)
}

//go:build !js

package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/chromedp/chromedp"

	"tokscope/internal/analysis/stats"
	"tokscope/internal/dev/synth"
	"tokscope/internal/model/human"
)

//go:embed page.js
var pageScript string

// millionRecords is the megabytes of the sweep that hold a little over a million runs.
const millionRecords = 325

// visit opens the site and then opens it again, as one who has been there before. It returns the milliseconds until it was ready.
func (b *bench) visit() (tab, float64, error) {
	t, err := b.openTab("dist")
	if err != nil {
		return t, 0, err
	}
	_, err = evaluate[float64](t, pageScript+"navigator.serviceWorker.ready.then(bench.ready)")
	err = errors.Join(err, chromedp.Do(t.ctx, chromedp.Reload()))
	ready, readyErr := evaluate[float64](t, pageScript+"bench.ready()")
	if err = errors.Join(err, readyErr); err != nil {
		t.close()
	}
	return t, ready, err
}

// choose starts a stopwatch, chooses a file, and returns what the stopwatch gives.
func choose[T any](t tab, stopwatch, path string) (result T, err error) {
	if _, err := evaluate[bool](t, "window.measured = bench."+stopwatch+"(); true"); err != nil {
		return result, err
	}
	if err := chromedp.Do(t.ctx, chromedp.SetUploadFiles("#files", []string{path})); err != nil {
		return result, err
	}
	return evaluate[T](t, "measured")
}

type loading struct{ First, Done, Longest float64 }

// page times each kind of log from the choice of its file to a finished Overview, in a new browser each time.
func (b *bench) page() error {
	heading(fmt.Sprintf("The page, on %d MB", b.megabytes),
		slices.Concat([]string{"Log"}, timingColumns, []string{"First figures", "Longest task", "WebAssembly memory"})...)
	var starts []float64
	for _, kind := range b.kinds {
		path, err := logFile(kind, b.megabytes)
		if err != nil {
			return err
		}
		var first []float64
		var longest, memory float64
		cells, err := b.besideMiller(kind, func() (float64, error) {
			t, ready, err := b.visit()
			if err != nil {
				return 0, err
			}
			defer t.close()
			l, err := choose[loading](t, "load", path)
			used, memoryErr := t.wasmMemory()
			starts, first = append(starts, ready), append(first, l.First)
			longest, memory = max(longest, l.Longest), max(memory, used)
			return l.Done / 1000, errors.Join(err, memoryErr)
		})
		if err != nil {
			return err
		}
		task := "under 50 ms"
		if longest > 0 {
			task = milliseconds(longest)
		}
		row(slices.Concat([]string{kind.Name}, cells, []string{milliseconds(stats.Median(first)), task, human.Bytes(memory)})...)
	}
	fmt.Printf("\nReady from the cache in %s.\n", milliseconds(stats.Median(starts)))
	return nil
}

// inputs times the page on a short sweep, and on the largest zip that it takes.
func (b *bench) inputs() error {
	const shortSweep = 200_000 // bytes
	var text bytes.Buffer
	sweep, zip := filepath.Join(workDir, "short.log"), filepath.Join(workDir, "one-line-logs.zip")
	err := synth.Kinds[0].Write(&text, shortSweep)
	if err = errors.Join(err, os.WriteFile(sweep, text.Bytes(), 0o644), writeZip(zip, mostFiles, oneLineLog)); err != nil {
		return err
	}
	heading("The page, on other inputs", "Input", "Time")
	for _, input := range [][2]string{{"a sweep of 200 KB", sweep}, {fmt.Sprint(mostFiles, " one-line logs in a zip"), zip}} {
		var times []float64
		for range b.repeats {
			ms, err := b.timeLoading(input[1])
			if err != nil {
				return err
			}
			times = append(times, ms/1000)
		}
		row(input[0], fmt.Sprintf("%.2f s", stats.Median(times)))
	}
	return nil
}

func (b *bench) timeLoading(path string) (ms float64, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return 0, err
	}
	t, _, err := b.visit()
	if err != nil {
		return 0, err
	}
	defer t.close()
	l, err := choose[loading](t, "load", path)
	return l.Done, err
}

// tabs times Cancel, and then what a user does with a million records.
func (b *bench) tabs() error {
	path, err := logFile(synth.Kinds[0], millionRecords)
	if err != nil {
		return err
	}
	t, _, err := b.visit()
	if err != nil {
		return err
	}
	defer t.close()
	cancel, err := choose[float64](t, "cancel", path)
	if err != nil {
		return err
	}
	if _, err := choose[loading](t, "load", path); err != nil {
		return err
	}
	times, err := evaluate[[]struct {
		Name string
		Ms   float64
	}](t, "bench.tabs()")
	heading("The page, on a million records", "Action", "Time")
	row("Cancel while reading", milliseconds(cancel))
	for _, action := range times {
		row(action.Name, milliseconds(action.Ms))
	}
	return err
}

func milliseconds(ms float64) string { return human.Count(ms) + " ms" }

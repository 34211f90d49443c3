//go:build !js

// Bench measures the readers, the command and the page on synthetic logs, beside Miller,
// and prints the figures as Markdown. Run it with `make bench`, on an idle machine.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"tokscope/internal/dev/chrome"
	"tokscope/internal/dev/synth"
)

const workDir = "bin/bench" // keeps the logs from one run to the next

// A bench is one run's settings, and what its parts share.
type bench struct {
	megabytes int
	repeats   int
	kinds     []synth.Kind
	browser   string
	miller    bool
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.IntVar(&b.megabytes, "size", 100, "megabytes in each log")
	flag.IntVar(&b.repeats, "repeats", 3, "runs of each measurement; the median counts")
	flag.BoolVar(&b.miller, "miller", true, "time Miller (mlr) beside each job")
	parts := flag.String("parts", "readers,command,files,page,inputs,tabs", "what to measure")
	kinds := flag.String("kinds", "", "only these kinds of log")
	flag.Parse()
	if _, err := exec.LookPath("mlr"); err != nil && b.miller {
		log.Print("Miller (mlr) is not installed, so nothing is set beside it.")
		b.miller = false
	}
	b.kinds = slices.DeleteFunc(slices.Clone(synth.Kinds), func(k synth.Kind) bool {
		return *kinds != "" && !slices.Contains(strings.Split(*kinds, ","), k.Name)
	})
	if err := b.run(strings.Split(*parts, ",")); err != nil {
		log.Fatal("bench: ", err)
	}
}

func (b *bench) run(parts []string) (err error) {
	if b.browser, err = chrome.Find(); err != nil {
		return err
	}
	if err := os.MkdirAll(workDir, 0o755); err != nil {
		return err
	}
	measures := map[string]func() error{"readers": b.readers, "command": b.command, "files": b.files, "page": b.page, "inputs": b.inputs, "tabs": b.tabs}
	for _, part := range parts {
		measure, ok := measures[part]
		if !ok {
			return fmt.Errorf("there is no part %q", part)
		}
		if err := measure(); err != nil {
			return fmt.Errorf("%s: %w", part, err)
		}
	}
	return nil
}

// logFile returns the absolute path of a synthetic log, which it writes if it is not there.
func logFile(kind synth.Kind, megabytes int) (string, error) {
	path, err := filepath.Abs(filepath.Join(workDir, fmt.Sprintf("%s-%d.log", kind.Name, megabytes)))
	if err != nil {
		return "", err
	}
	size := int64(megabytes) * 1e6
	if info, err := os.Stat(path); err == nil && info.Size() >= size {
		return path, nil
	}
	f, err := os.Create(path)
	if err != nil {
		return "", err
	}
	return path, errors.Join(kind.Write(f, size), f.Sync(), f.Close())
}

func heading(title string, columns ...string) {
	fmt.Printf("\n%s\n\n", title)
	row(columns...)
	fmt.Printf("|---%s|\n", strings.Repeat("|--:", len(columns)-1))
}

func row(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

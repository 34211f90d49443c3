//go:build !js

package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"tokscope/internal/analysis/stats"
)

const mostFiles = 9999

func oneLineLog(i int) string {
	return fmt.Sprintf("run=%d output_tokens=64 decode_tps=%.2f\n", i, 60+float64(i*37%100)/100)
}

// files times the report on many small logs, which must grow in step with their number.
func (b *bench) files() error {
	heading("The command, on many files in a zip", "Files", "Time")
	random := rand.New(rand.NewPCG(1, 2))
	table := func(int) string {
		const row = "| llama 8B Q4_0 | 4.33 GiB | 8.03 B | CUDA | 99 | %s | %.2f ± 0.50 |\n"
		return "| model | size | params | backend | ngl | test | t/s |\n| --- | --: | --: | --- | --: | --: | --: |\n" +
			fmt.Sprintf(row+row, "pp512", 2400+random.Float64()*50, "tg128", 60+random.Float64())
	}
	for _, job := range []struct {
		count int
		of    string
		log   func(i int) string
	}{{50, "llama-bench tables", table}, {500, "llama-bench tables", table}, {mostFiles, "one-line logs", oneLineLog}} {
		path := filepath.Join(workDir, fmt.Sprintf("files-%d.zip", job.count))
		if err := writeZip(path, job.count, job.log); err != nil {
			return err
		}
		var times []float64
		for range b.repeats {
			seconds, err := timeCommand("bin/tokscope", path)
			if err != nil {
				return err
			}
			times = append(times, seconds)
		}
		row(fmt.Sprint(job.count, " ", job.of), fmt.Sprintf("%.2f s", stats.Median(times)))
	}
	return nil
}

func writeZip(path string, count int, log func(i int) string) error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for i := range count {
		f, err := archive.Create(fmt.Sprintf("run-%d.log", i))
		if err != nil {
			return err
		}
		if _, err := f.Write([]byte(log(i))); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), os.WriteFile(path, packed.Bytes(), 0o644))
}

//go:build !js

package main

import (
	"archive/tar"
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tokscope/internal/dev/wasmedit"
	"tokscope/parse"
	"tokscope/parse/ingest"
)

const (
	syntheticSize = 32 << 20
	sampleSize    = 4 << 20
)

//go:embed readers.js
var readersScript string

// readers times reading alone, on one core: the synthetic logs, and each format's largest sample over and over.
func (b *bench) readers() error {
	input, err := b.readerInput()
	if err != nil {
		return err
	}
	run := exec.Command("go", "run", "./cmd/bench/readers")
	run.Stdin, run.Stderr = bytes.NewReader(input), os.Stderr
	native, err := run.Output()
	if err != nil {
		return err
	}
	wasm, err := b.readersInBrowser(input)
	if err != nil {
		return err
	}
	heading("Reading alone, on one core", "Log", "Native MB/s", "WebAssembly MB/s")
	wasmLines := strings.Split(wasm, "\n")
	for i, line := range strings.Split(strings.TrimSpace(string(native)), "\n") {
		name, speed, _ := strings.Cut(line, "\t")
		if i >= len(wasmLines) || !strings.HasPrefix(wasmLines[i], name+"\t") {
			return fmt.Errorf("the browser printed:\n%s", wasm)
		}
		row(name, speed, strings.TrimPrefix(wasmLines[i], name+"\t"))
	}
	return nil
}

func (b *bench) readerInput() ([]byte, error) {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	add := func(name string, log []byte) error {
		err := archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(log))})
		_, writeErr := archive.Write(log)
		return errors.Join(err, writeErr)
	}
	for _, kind := range b.kinds {
		var log bytes.Buffer
		if err := errors.Join(kind.Write(&log, syntheticSize), add("synthetic "+kind.Name, log.Bytes())); err != nil {
			return nil, err
		}
	}
	samples, err := largestSamples()
	if err != nil {
		return nil, err
	}
	for _, f := range parse.Formats() {
		if sample := samples[f.Name]; sample != nil {
			if err := add("`"+f.Name+"`", bytes.Repeat(append(sample, '\n'), sampleSize/len(sample)+1)); err != nil {
				return nil, err
			}
		}
	}
	err = archive.Close()
	return out.Bytes(), err
}

func largestSamples() (map[string][]byte, error) {
	paths, err := filepath.Glob("testdata/samples/*/*")
	if err != nil {
		return nil, err
	}
	samples := map[string][]byte{}
	for _, path := range paths {
		log, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		read, err := ingest.Read(context.Background(), path, bytes.NewReader(log), ingest.Options{})
		if err != nil {
			return nil, err
		}
		if len(log) > len(samples[read.Table.Format()]) {
			samples[read.Table.Format()] = log
		}
	}
	return samples, nil
}

func (b *bench) readersInBrowser(input []byte) (string, error) {
	dir := filepath.Join(workDir, "readers")
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err := errors.Join(err, buildReaders(filepath.Join(dir, "readers.wasm"))); err != nil {
		return "", err
	}
	runtime, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "input.tar"), input, 0o644)); err != nil {
		return "", err
	}
	t, err := b.openTab(dir)
	if err != nil {
		return "", err
	}
	defer t.close()
	return evaluate[string](t, string(runtime)+readersScript)
}

func buildReaders(path string) error {
	build := exec.Command("go", "build", "-o", path, "./cmd/bench/readers")
	build.Env, build.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	module, err := os.ReadFile(path)
	if err == nil {
		module, err = wasmedit.Optimise(module)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(path, module, 0o644)
}

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tokscope/internal/dev/wasmedit"
)

// compile returns the WebAssembly binary.
func compile() ([]byte, error) {
	dir, err := os.MkdirTemp("", "tokscope-site")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	overlay, err := withoutGoAppServer(dir)
	if err != nil {
		return nil, err
	}
	out := filepath.Join(dir, "tokscope.wasm")
	args := []string{"build", "-overlay", overlay, "-trimpath", "-buildvcs=false", "-ldflags=-w -buildid=", "-o", out}
	for _, pattern := range notInlined {
		args = append(args, "-gcflags="+pattern+"=-l")
	}
	for _, pattern := range inlined {
		args = append(args, "-gcflags="+pattern+"=") // the last pattern that matches a package wins
	}
	cmd := exec.Command("go", append(args, "tokscope/wasm")...)
	cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "GOWORK=off")
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("compiling the WebAssembly binary: %w", err)
	}
	binary, err := os.ReadFile(out)
	if err != nil {
		return nil, err
	}
	return wasmedit.Optimise(binary)
}

// Inlining makes a package a quarter larger. It is off in notInlined, except in those of them that go through every line or record.
var (
	notInlined = strings.Fields(`
		tokscope/... github.com/maxence-charriere/... github.com/vugu/... github.com/aclements/...
		golang.org/x/perf/... archive/... compress/bzip2 crypto/... encoding/... fmt html log net/... os reflect regexp/... time`)
	inlined = strings.Fields(`
		encoding/binary tokscope/internal/model/record tokscope/internal/model/scan tokscope/internal/model/clock tokscope/internal/input/...
		tokscope/parse/ingest tokscope/parse/internal/format tokscope/parse/internal/failure tokscope/parse/internal/plaintext
		tokscope/parse/internal/keyvalue tokscope/parse/internal/jsondoc tokscope/parse/internal/tabular tokscope/parse/internal/vocab
		tokscope/internal/analysis/stats tokscope/internal/analysis/patterns tokscope/internal/analysis/thin`)
)

func goOutput(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(out)), nil
}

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
	args := []string{"build", "-overlay", overlay, "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=", "-o", out}
	for _, pattern := range notInlined {
		args = append(args, "-gcflags="+pattern+"=-l")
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

// notInlined are the packages where size matters more than speed: inlining makes each a quarter larger.
var notInlined = strings.Fields(`
	tokscope/app/... tokscope/wasm tokscope/internal/output/chart tokscope/internal/output/render tokscope/internal/output/report/...
	tokscope/internal/analysis/compare tokscope/internal/analysis/explore
	tokscope/internal/analysis/digest tokscope/internal/engine tokscope/internal/share/redact tokscope/internal/share/bundle tokscope/internal/model/human
	tokscope/parse/internal/llamacpp tokscope/parse/internal/loadtest tokscope/parse/internal/mlx tokscope/parse/internal/ollama
	tokscope/parse/internal/sensors tokscope/parse/internal/serving
	github.com/maxence-charriere/... github.com/vugu/... github.com/aclements/... golang.org/x/perf/...
	archive/... crypto/... encoding/json fmt html log net/... os regexp/...`)

func goOutput(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(out)), nil
}

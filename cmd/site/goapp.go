package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const goApp = "github.com/maxence-charriere/go-app/v10"

// goAppStandIn supplies what go-app's browser half takes from its server half.
const goAppStandIn = `package app

type Handler struct{}

// The page writes no addresses that need resolving.
func clientResourceResolver(string) func(string) string { return func(s string) string { return s } }
`

// goAppCopy is where the compiler sees the copy of go-app. The binary records this path, so it is
// relative and the same in every build. Only the overlay has it.
const goAppCopy = "./bin/go-app"

// withoutGoAppServer writes, in dir, an overlay for `go build` that takes go-app from a copy without the
// files that import net/http. go-app keeps its server in the package of its components, and the
// linker cannot drop the start-up code of HTTP and TLS, which is a tenth of the site.
func withoutGoAppServer(dir string) (overlayFile string, err error) {
	if _, err := goOutput("mod", "download", goApp); err != nil {
		return "", err
	}
	original, err := goOutput("list", "-m", "-f", "{{.Dir}}", goApp)
	if err != nil {
		return "", err
	}
	goMod, err := goOutput("env", "GOMOD")
	if err != nil {
		return "", err
	}
	requirements, err := os.ReadFile(goMod)
	if err != nil {
		return "", err
	}
	copied := filepath.Join(filepath.Dir(goMod), goAppCopy)
	replace := map[string]string{
		goMod: filepath.Join(dir, "go.mod"),
		filepath.Join(copied, "pkg", "app", "standin.go"): filepath.Join(dir, "standin.go"),
	}
	for _, pattern := range []string{"go.mod", "pkg/app/*.go", "pkg/errors/*.go"} {
		paths, _ := filepath.Glob(filepath.Join(original, pattern)) // the patterns are well formed
		for _, path := range paths {
			source, err := os.ReadFile(path)
			if err != nil {
				return "", err
			}
			if !bytes.Contains(source, []byte("\t\"net/http\"\n")) {
				replace[copied+strings.TrimPrefix(path, original)] = path
			}
		}
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, "overlay.json"), writeFiles(dir, map[string]string{
		"go.mod":       fmt.Sprintf("%s\nreplace %s => %s\n", requirements, goApp, goAppCopy),
		"standin.go":   goAppStandIn,
		"overlay.json": string(overlay),
	})
}

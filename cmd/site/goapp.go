package main

import (
	"bytes"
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

// withoutGoAppServer returns a go.mod, in dir, that is ours but takes go-app from a copy without the
// files that import net/http. go-app keeps its server in the package of its components, and the
// linker cannot drop the start-up code of HTTP and TLS, which is a tenth of the site.
func withoutGoAppServer(dir string) (modFile string, err error) {
	if _, err := goOutput("mod", "download", goApp); err != nil {
		return "", err
	}
	original, err := goOutput("list", "-m", "-f", "{{.Dir}}", goApp)
	if err != nil {
		return "", err
	}
	ours, err := goOutput("env", "GOMOD")
	if err != nil {
		return "", err
	}
	files := map[string][]byte{"go-app/pkg/app/standin.go": []byte(goAppStandIn)}
	for _, pattern := range []string{"go.mod", "pkg/app/*.go", "pkg/errors/*.go"} {
		paths, _ := filepath.Glob(filepath.Join(original, pattern)) // the patterns are well formed
		for _, path := range paths {
			source, err := os.ReadFile(path)
			if err != nil {
				return "", err
			}
			if !bytes.Contains(source, []byte("\t\"net/http\"\n")) {
				files["go-app"+strings.TrimPrefix(path, original)] = source
			}
		}
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		if files[name], err = os.ReadFile(filepath.Join(filepath.Dir(ours), name)); err != nil {
			return "", err
		}
	}
	files["go.mod"] = fmt.Appendf(files["go.mod"], "\nreplace %s => %q\n", goApp, filepath.Join(dir, "go-app"))
	return filepath.Join(dir, "go.mod"), writeFiles(dir, files)
}

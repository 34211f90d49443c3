//go:build !js

package browsertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"tokscope/internal/dev/chrome"
)

// subPath is where the site is served, as it is on GitHub Pages.
const subPath = "/someone/tokscope/"

var browserPath, dist string

func TestMain(m *testing.M) {
	if err := runAll(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runAll(m *testing.M) error {
	var err error
	if browserPath, err = chrome.Find(); err != nil {
		if os.Getenv("CI") != "" {
			return fmt.Errorf("the browser tests must run in CI, but %w", err)
		}
		fmt.Fprintf(os.Stderr, "\n*** THE BROWSER TESTS ARE SKIPPED: %v ***\n\n", err)
	}
	dist = os.Getenv("TOKSCOPE_DIST")
	if dist == "" {
		if dist, err = os.MkdirTemp("", "tokscope-dist"); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dist) }()
		if out, err := exec.Command("go", "run", "../cmd/site", "build", dist).CombinedOutput(); err != nil {
			return fmt.Errorf("building the site: %w\n%s", err, out)
		}
	}
	if m.Run() != 0 {
		return fmt.Errorf("some browser tests failed")
	}
	return nil
}

// A site is a plain file server with the built site under subPath.
type site struct {
	*httptest.Server
	address string
}

// serve starts a site. intercept, if not nil, sees each request first, and reports whether it answered.
func serve(t *testing.T, intercept func(http.ResponseWriter, *http.Request) bool) site {
	files := http.StripPrefix(subPath, http.FileServer(http.Dir(dist)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept == nil || !intercept(w, r) {
			files.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return site{server, server.URL + subPath}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// slowingServer is a llama-server log whose decode speed falls partway through its one request.
func slowingServer(t *testing.T) string {
	return readFile(t, "../static/examples/server-slows-down.log")
}

// sweep returns a key=value log of so many runs, in which engine "quick" decodes at about
// 100 tok/s and "slow" at about 50, at two prompt sizes. Line n holds run n.
func sweep(runs int) string {
	var log []byte
	for i := range runs {
		engine, speed := "quick", 100.0
		if i%2 == 1 {
			engine, speed = "slow", 50
		}
		log = fmt.Appendf(log, "engine=%s model=heron prompt_tokens=%d run=%d output_tokens=128 decode_tps=%.1f\n",
			engine, 512<<(i/2%2), i+1, speed+float64(i/4%3-1))
	}
	return string(log)
}

//go:build !js

package browsertest

import (
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

const installed = "navigator.serviceWorker.controller"

func TestAReloadWithTheServerStoppedBringsTheWorkBack(t *testing.T) {
	b, s := openSite(t)
	b.load(slowingServer(t))
	want := b.figures()
	b.showTab("Log")
	b.until(installed)
	s.Close()

	b.reload("done")
	b.shows(selectedTab, "Log")
	b.back("Overview")
	b.hasFigures(want)
	b.link()
	b.press("#save-app", "")
	b.downloaded("tokscope-app.html")

	b.reload("done")
	b.click("#clear", "")
	b.settle("ready")
	b.reload("ready")
}

// builtVersion is the one in the names of the site's files.
func builtVersion(t *testing.T) string {
	binaries, _ := filepath.Glob(filepath.Join(dist, "tokscope.*.wasm"))
	if len(binaries) != 1 {
		t.Fatalf("the site's binaries are %v", binaries)
	}
	return strings.Split(filepath.Base(binaries[0]), ".")[1]
}

func TestANewVersionIsOfferedAndOtherCachesStay(t *testing.T) {
	old, next := builtVersion(t), "0123456789"
	var published atomic.Bool
	s := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
		if !published.Load() {
			return false
		}
		name := strings.Replace(strings.TrimPrefix(r.URL.Path, subPath), next, old, 1)
		if name == "" {
			name = "index.html"
		}
		content, err := os.ReadFile(filepath.Join(dist, name))
		if err != nil || strings.Contains(r.URL.Path, old) {
			http.NotFound(w, r)
			return true
		}
		w.Header().Set("Content-Type", map[string]string{".html": "text/html", ".js": "text/javascript", ".css": "text/css"}[path.Ext(name)])
		_, _ = w.Write([]byte(strings.ReplaceAll(string(content), old, next)))
		return true
	})
	b := newTab(t)
	b.open(s.address, "ready")
	b.until(installed)
	b.run(`caches.open("another project")`)
	b.load(sweep(24))

	published.Store(true)
	b.reload("done")
	runs := func(version string) string {
		return script(`document.querySelector("script[src]").src.includes(%s)`, version)
	}
	b.until(runs(old))
	b.run(`navigator.serviceWorker.ready.then(r => r.update())`)
	b.click("#update", "")
	b.until(runs(next))
	b.settle("done")
	want := []string{"another project", "tokscope " + s.address + " " + next}
	if got := eval[[]string](b, "caches.keys()"); !slices.Equal(got, want) {
		t.Errorf("the caches are %q, want %q", got, want)
	}
}

func TestTheSiteIsSmall(t *testing.T) {
	entries, err := os.ReadDir(dist)
	if err != nil {
		t.Fatal(err)
	}
	total := 0
	for _, entry := range entries {
		if entry.Name() != "tokscope.html" {
			total += len(gzipped(t, readFile(t, filepath.Join(dist, entry.Name()))))
		}
	}
	t.Logf("the site is %d bytes gzipped", total)
	if total > 4_500_000 {
		t.Error("that is over 4.5 MB")
	}
}

package repotest

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"testing"

	"tokscope/internal/dev/logtest"
)

var (
	relativeLink = regexp.MustCompile(`\]\(([\w./-]+)[#)]`)
	sourcePath   = regexp.MustCompile("`((?:internal|parse|app|cmd|wasm|static|testdata)/[a-z_./-]+)`")
)

func TestTheManualNamesFilesThatExist(t *testing.T) {
	pages, err := fs.Glob(os.DirFS(logtest.Root()), "docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("no pages were found: %v", err)
	}
	for _, page := range append(pages, "README.md") {
		text := read(t, page)
		for _, link := range relativeLink.FindAllStringSubmatch(text, -1) {
			if !exists(path.Join(path.Dir(page), link[1])) {
				t.Errorf("%s links to %s, which does not exist", page, link[1])
			}
		}
		for _, named := range sourcePath.FindAllStringSubmatch(text, -1) {
			if !exists(named[1]) {
				t.Errorf("%s names %s, which does not exist", page, named[1])
			}
		}
	}
}

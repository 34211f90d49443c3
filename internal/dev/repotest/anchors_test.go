package repotest

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
)

var (
	linkToHeading = regexp.MustCompile(`\]\(([\w./-]*)#([\w-]+)\)`)
	heading       = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation   = regexp.MustCompile(`[^\w -]`)
)

func TestTheManualLinksToHeadingsThatExist(t *testing.T) {
	pages, err := fs.Glob(os.DirFS(logtest.Root()), "docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, "README.md", "CHANGELOG.md") {
		for _, link := range linkToHeading.FindAllStringSubmatch(read(t, page), -1) {
			target := path.Join(path.Dir(page), cmp.Or(link[1], path.Base(page)))
			if !slices.Contains(anchors(read(t, target)), link[2]) {
				t.Errorf("%s links to #%s, which %s lacks", page, link[2], target)
			}
		}
	}
}

// anchors returns the names that GitHub gives a page's headings.
func anchors(page string) []string {
	var names []string
	for _, h := range heading.FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(h[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

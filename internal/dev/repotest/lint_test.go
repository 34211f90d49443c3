// Package repotest checks that the project's configuration and manual name only what exists.
package repotest

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"tokscope/internal/dev/logtest"
)

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(logtest.Root(), path))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func exists(path string) bool {
	_, err := os.Stat(filepath.Join(logtest.Root(), path))
	return err == nil
}

// The linter ignores a rule whose folder has moved.
func TestTheLintersRulesNameFoldersThatExist(t *testing.T) {
	folders := regexp.MustCompile(`\*\*/([\w/]+)/\*\*|pkg: tokscope/([\w/]+)`).FindAllStringSubmatch(read(t, ".golangci.yml"), -1)
	if len(folders) == 0 {
		t.Fatal("no folder was found in .golangci.yml")
	}
	for _, match := range folders {
		if folder := match[1] + match[2]; !exists(folder) {
			t.Errorf(".golangci.yml names %s, which does not exist", folder)
		}
	}
}

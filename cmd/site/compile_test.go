package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// The compiler ignores a pattern that matches nothing, so a moved package would silently slow the site or grow it.
func TestEveryInliningPatternMatchesAPackage(t *testing.T) {
	patterns := slices.Concat(notInlined, inlined)
	const eachPattern = `{{if not .Error}}{{join .Match "\n"}}{{end}}`
	list := exec.Command("go", append([]string{"list", "-e", "-find", "-f", eachPattern}, patterns...)...)
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, pattern := range patterns {
		if !strings.Contains("\n"+string(out), "\n"+pattern+"\n") {
			t.Errorf("%s matches no package", pattern)
		}
	}
}

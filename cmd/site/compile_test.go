package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// The compiler ignores a pattern that matches nothing, so a moved package would silently grow the site.
func TestEveryNotInlinedPatternMatchesAPackage(t *testing.T) {
	const eachPattern = `{{if not .Error}}{{join .Match "\n"}}{{end}}`
	list := exec.Command("go", append([]string{"list", "-e", "-find", "-f", eachPattern}, notInlined...)...)
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, pattern := range notInlined {
		if !strings.Contains("\n"+string(out), "\n"+pattern+"\n") {
			t.Errorf("%s matches no package", pattern)
		}
	}
}

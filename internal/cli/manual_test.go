package cli

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"tokscope/internal/dev/logtest"
)

func TestTheManualNamesEveryCommandAndFlag(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(logtest.Root(), "docs", "command.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, cmd := range commands() {
		names := []string{cmd.name}
		new(options).flags(cmd).VisitAll(func(f *flag.Flag) { names = append(names, "-"+f.Name) })
		for _, name := range names {
			if !regexp.MustCompile("`\\[?" + name + "[] `]").Match(page) {
				t.Errorf("docs/command.md lacks %s, of %s", name, cmd.name)
			}
		}
	}
}

package findings

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/advice"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
)

var sectionTitles = map[section]string{
	failureRules: "Failures", setupRules: "Setup and limits", speedRules: "Speed", wasteRules: "Wasted work", measurementRules: "The measurement",
}

// The second half of docs/findings.md is written from the rules and the table of options.
func TestManualIsCurrent(t *testing.T) {
	const marker = "<!-- The rest is generated: UPDATE=1 go test ./internal/analysis/findings -run Manual -->\n"
	path := filepath.Join(logtest.Root(), "docs", "findings.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	introduction, _, _ := strings.Cut(string(page), marker)
	logtest.Golden(t, path, []byte(introduction+marker+manualText()+versionsText()))
}

func TestEveryRuleIsDescribedOnce(t *testing.T) {
	seen := map[doc.FindingID]bool{}
	for _, r := range rules {
		if r.manual.sentence == "" || r.manual.example == "" || seen[r.id] {
			t.Errorf("%s lacks a sentence or an example, or is registered twice", r.id)
		}
		seen[r.id] = true
	}
}

func versionsText() string {
	text := "\n## Engine versions\n\nAdvice spells its options as these versions do.\n\n| Engine | Version |\n|---|---|\n"
	versions := advice.Checked()
	for _, engine := range slices.Sorted(maps.Keys(versions)) {
		text += fmt.Sprintf("| %s | %s |\n", engine, versions[engine])
	}
	return text
}

// manualText returns the rules' paragraphs in Markdown, by section.
func manualText() string {
	var b strings.Builder
	for i, r := range rules {
		if i == 0 || r.section != rules[i-1].section {
			fmt.Fprintf(&b, "\n## %s\n", sectionTitles[r.section])
		}
		fmt.Fprintf(&b, "\n### %s\n\n%s\n\n> %s\n", r.id, r.manual.sentence, r.manual.example)
		if items := r.manual.items(); len(items) > 0 {
			fmt.Fprintf(&b, "\n- %s\n", strings.Join(items, "\n- "))
		}
	}
	return b.String()
}

func (m manual) items() []string {
	items := append([]string{}, m.thresholds...)
	if m.blindSpots != "" {
		items = append(items, "Limits: "+m.blindSpots)
	}
	var names []string
	for _, name := range m.values {
		names = append(names, "`"+string(name)+"`")
	}
	if len(names) > 0 {
		items = append(items, "Values: "+strings.Join(names, ", ")+".")
	}
	return items
}

package findings

import (
	"fmt"
	"strings"
)

var sectionTitles = map[section]string{
	Failures: "Failures", Setup: "Setup and limits", Speed: "Speed", Waste: "Wasted work", Measurement: "The measurement",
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

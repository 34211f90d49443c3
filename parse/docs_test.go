package parse_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse"
)

// docs/formats.md is written from the formats themselves, as the start screen's help is.
func TestFormatsPageIsCurrent(t *testing.T) {
	want := `# Formats

Formats are told by content, and one paste may hold several. ` + "`-as FORMAT`" + `, or the menu beside a source, overrides that.
A line that no format knows is counted, and stays in the Log tab. [input.md](input.md) lists the packing, prefixes and
wrapping that are undone first, and [architecture.md](architecture.md#adding-a-format) shows how to add a format.

| Format | How to get it | What is read | What the numbers mean |
|---|---|---|---|
`
	cell := strings.NewReplacer("|", `\|`).Replace
	for _, f := range parse.Formats() {
		if f.Title == "" || f.How == "" || f.Reads == "" || f.Means == "" {
			t.Errorf("%s is not described in full", f.Name)
		}
		want += fmt.Sprintf("| `%s`: %s | %s | %s | %s |\n", f.Name, cell(f.Title), cell(f.How), cell(f.Reads), cell(f.Means))
	}
	logtest.Golden(t, filepath.Join(logtest.Root(), "docs", "formats.md"), []byte(want))
}

func TestRecordsPageNamesEveryField(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(logtest.Root(), "docs", "records.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range record.Fields() {
		if !strings.Contains(string(page), "`"+f.Name()+"`") {
			t.Errorf("docs/records.md lacks %s", f.Name())
		}
	}
}

func TestEveryFormatHasASample(t *testing.T) {
	sampled := map[string]bool{}
	for _, name := range logtest.Samples(t) {
		for _, c := range logtest.Read(t, logtest.Sample(t, name)).Formats {
			sampled[c.Format] = true
		}
	}
	for _, f := range parse.Formats() {
		if !sampled[f.Name] {
			t.Errorf("no sample is in the format %s", f.Name)
		}
	}
}

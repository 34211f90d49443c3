//go:build !js

package browsertest

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"tokscope/internal/dev/logtest"
)

// The site's binary is edited after it is linked, so the readers' golden records are checked through it too.
func TestTheSiteReadsEverySampleAsTheGoldenFilesHaveIt(t *testing.T) {
	b, _ := openSite(t)
	samples := logtest.Samples(t)
	var paths []string
	for _, name := range samples {
		paths = append(paths, writeFile(t, flatName(name), logtest.Sample(t, name)))
	}
	b.choose(paths...)
	b.settle("done")
	b.showTab("Records")
	b.click("#panel .opener", "Save")
	b.click(".popup .item", "JSON Lines")
	read := map[string][]byte{}
	for line := range bytes.Lines([]byte(readFile(t, b.downloaded("records.jsonl")))) {
		source, rest, _ := bytes.Cut(bytes.TrimPrefix(line, []byte(`{"source":"`)), []byte(`",`))
		read[string(source)] = append(append(read[string(source)], '{'), rest...)
	}
	for _, name := range samples {
		golden, err := os.ReadFile(filepath.Join(logtest.Root(), "parse", "testdata", "golden", name+".txt"))
		b.check(err)
		var want []byte
		for line := range bytes.Lines(golden) {
			if line[0] == '{' {
				want = append(want, line...)
			}
		}
		if got := read[flatName(name)]; !bytes.Equal(got, want) {
			line, g, w := logtest.FirstDifference(got, want)
			t.Errorf("%s, record %d:\n got %s\nwant %s", name, line, g, w)
		}
	}
}

func flatName(sample string) string { return filepath.Dir(sample) + "-" + filepath.Base(sample) }

package parse_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/record"
	"tokscope/parse/ingest"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// snapshot writes all that was read from a source.
func snapshot(t *record.Table) []byte {
	var claims []string
	for _, c := range t.Formats {
		claims = append(claims, fmt.Sprintf("{%s %d}", c.Format, c.Lines))
	}
	b := fmt.Appendf(nil, "lines %d, unknown %d, formats %v\n", t.Lines, t.Unknown, claims)
	for _, s := range t.Setups {
		b = fmt.Appendf(b, "setup %+v\n", *s)
	}
	for _, p := range t.Problems {
		b = fmt.Appendf(b, "problem %+v\n", p)
	}
	for _, m := range t.Meanings {
		b = fmt.Appendf(b, "meaning %+v\n", m)
	}
	return append(b, bytes.ReplaceAll(logtest.JSONL(record.All(t)), []byte(`"source":"test.log",`), nil)...)
}

func TestSamples(t *testing.T) {
	for _, name := range logtest.Samples(t) {
		t.Run(name, func(t *testing.T) {
			got := snapshot(logtest.Read(t, logtest.Sample(t, name)))
			logtest.Golden(t, filepath.Join("testdata", "golden", name+".txt"), got)
		})
	}
}

func TestChunkBreaksDoNotMatter(t *testing.T) {
	for _, name := range logtest.Samples(t) {
		t.Run(name, func(t *testing.T) {
			log := logtest.Sample(t, name)
			want := snapshot(logtest.Read(t, log))
			sizes := rapid.IntRange(1, 4096)
			for _, size := range []int{1, sizes.Example(len(log)), sizes.Example(len(log) + 1), len(log)/2 + 1} {
				got := snapshot(logtest.ReadWith(t, "test.log", log, ingest.Options{ChunkSize: size}))
				if !bytes.Equal(got, want) {
					line, g, w := logtest.FirstDifference(got, want)
					t.Fatalf("in chunks of %d, line %d of the snapshot:\n got %s\nwant %s", size, line, g, w)
				}
			}
		})
	}
}

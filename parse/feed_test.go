package parse_test

import (
	"bytes"
	"context"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/input/text"
	"tokscope/parse"
)

func TestAFeedChangesNoResult(t *testing.T) {
	for _, name := range logtest.Samples(t) {
		log := logtest.Sample(t, name)
		if len(log)%2 == 0 {
			log = prefixed("[pod/llm-0/main] 2026-03-02T09:00:00.5Z ")(log)
		}
		var batches [][]byte
		opts := parse.Options{Format: "key-value", ChunkSize: 1 + len(log)/40}
		err := parse.Split(context.Background(), text.NewSource(strings.NewReader(log)), opts, func(batch []byte) error {
			batches = append(batches, bytes.Clone(batch))
			return nil
		})
		if err != nil || len(batches) == 0 {
			t.Fatalf("%s: %d batches, %v", name, len(batches), err)
		}
		want := snapshot(logtest.Read(t, log))
		// The feed may end at any point, as when its worker dies.
		for _, fed := range [][][]byte{batches, batches[:len(batches)/2], nil} {
			feed := func(buf []byte) ([]byte, bool) {
				if len(fed) == 0 {
					return nil, false
				}
				buf, fed = append(buf[:0], fed[0]...), fed[1:]
				return buf, true
			}
			got := snapshot(logtest.ReadAs(t, "test.log", log, parse.Options{Feed: feed, ChunkSize: opts.ChunkSize}))
			if !bytes.Equal(got, want) || len(fed) > 0 {
				line, g, w := logtest.FirstDifference(got, want)
				t.Fatalf("%s, with %d batches unused, line %d of the snapshot:\n got %s\nwant %s", name, len(fed), line, g, w)
			}
		}
	}
}

package parse_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/dev/synth"
	"tokscope/internal/model/record"
	"tokscope/parse/ingest"
)

// readInParts checks that a log reads the same in three parts, which go through their bytes, and reports whether they were joined.
func readInParts(t *testing.T, log string) (joined bool) {
	t.Helper()
	const n = 3
	opts := ingest.Options{HeadSize: 24 << 10, ChunkSize: 8 << 10, HeadStart: 20 << 10}
	want := logtest.ReadWith(t, "test.log", log, opts)
	inParts := opts
	for k := 1; k < n; k++ {
		inParts.Parts = append(inParts.Parts, func() *ingest.Part {
			part, err := ingest.ReadPart(context.Background(), "test.log", strings.NewReader(log), opts, k, n)
			if err != nil {
				return nil
			}
			var packed bytes.Buffer
			err = part.Encode(&packed)
			if sent := new(ingest.Part); err == nil && sent.Decode(packed.Bytes()) == nil {
				return sent
			}
			t.Errorf("part %d could not be sent: %v", k, err)
			return nil
		})
	}
	// Parts report their progress as a share of the whole, and a reader that goes on alone falls back to where it is.
	var reported []int64
	inParts.Progress = func(done int64) { reported = append(reported, done) }
	got := logtest.ReadWith(t, "test.log", log, inParts)
	requireSame(t, "in parts", got, want)
	if !slices.Equal(slices.Collect(got.UsedLines().All()), slices.Collect(want.UsedLines().All())) {
		t.Error("the lines used differ")
	}
	last, lastWanted := lastRow(got), lastRow(want)
	if !slices.Equal(last.Lines(), lastWanted.Lines()) || !slices.Equal(last.InheritedLines(), lastWanted.InheritedLines()) {
		t.Errorf("the last record cites %v and %v, want %v and %v", last.Lines(), last.InheritedLines(), lastWanted.Lines(), lastWanted.InheritedLines())
	}
	return slices.IsSorted(reported)
}

func lastRow(t *record.Table) record.Row { return record.All(t).At(t.Len() - 1) }

const sizeForParts = 330 << 10

func TestLinesThatStandAloneAreReadInParts(t *testing.T) {
	for _, kind := range synth.Kinds {
		t.Run(kind.Name, func(t *testing.T) {
			var log strings.Builder
			if err := kind.Write(&log, sizeForParts); err != nil {
				t.Fatal(err)
			}
			want := kind.Name != "llama-server" && kind.Name != "text"
			if joined := readInParts(t, log.String()); joined != want {
				t.Errorf("joined: %v", joined)
			}
		})
	}
}

func TestPartsChangeNoResult(t *testing.T) {
	runs := func(n int, more string) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, "RUN %02d:%02d:00 id=r%d eng=e%d decode_tps=%d.5 wall=1.25%s\n", i/60%24, i%60, i, i%3, 40+i%7, more)
		}
		return b.String()
	}
	rows := func(header string) string {
		return header + "\n" + strings.Repeat("heron-8b-instruct-q4,512,41.5,2100.25\n", 4500)
	}
	for name, c := range map[string]struct {
		log    string
		joined bool
	}{
		"midnights":          {runs(6000, ""), true},
		"a new name":         {runs(4500, "") + runs(1500, " peak=1.5GB"), true},
		"recurring headers":  {strings.Repeat("# sweep build=b1\n"+runs(130, ""), 46), true},
		"a later header":     {"# sweep build=b1\n" + runs(2400, "") + "# sweep build=b2\n" + runs(3600, ""), false},
		"a later heading":    {runs(1000, "") + "\n## Tuned\n" + runs(5000, ""), false},
		"a later engine":     {runs(5000, "") + logtest.Sample(t, "serving/synthetic-vllm-v1.log") + runs(1000, ""), false},
		"other columns":      {rows("model,prompt_tokens,decode_tps,prefill_tps") + "\n" + rows("model,output_tokens,prefill_tps,decode_tps"), false},
		"one long document":  {"[\n" + strings.Repeat(" {\n  \"model\": \"heron\",\n  \"decode_tps\": 41.5\n },\n", 7500) + " {\"decode_tps\": 1}\n]\n", false},
		"a unit that is new": {runs(2500, "") + runs(50, " ttft=0.2") + runs(2500, "") + runs(50, " ttft=200") + runs(900, ""), false},
	} {
		t.Run(name, func(t *testing.T) {
			if joined := readInParts(t, c.log); c.joined && !joined {
				t.Error("its parts were not joined")
			}
		})
	}
}

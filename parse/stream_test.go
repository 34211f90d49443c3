package parse_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/parse/ingest"
)

// small makes a stream keep its readers' state even of a short sample, which it would else read again whole.
var small = ingest.Options{ChunkSize: 200, HeadSize: 600}

func requireSame(t *testing.T, when string, got, want *record.Table) {
	t.Helper()
	if g, w := snapshot(got), snapshot(want); !bytes.Equal(g, w) {
		line, g, w := logtest.FirstDifference(g, w)
		t.Fatalf("%s, line %d of the dump:\n got %s\nwant %s", when, line, g, w)
	}
}

// pushInPieces writes log in random pieces. Each snapshot must equal the reading of the whole
// lines so far, even after later writes, and the closed stream that of the whole log.
func pushInPieces(t *testing.T, log string, pieces int, opts ingest.Options) {
	t.Helper()
	ctx, random := context.Background(), rand.New(rand.NewPCG(uint64(len(log)), 1))
	stream, err := ingest.NewStream("test.log", &text.MemorySpool{}, opts)
	if err != nil {
		t.Fatal(err)
	}
	snapshots := map[string]*record.Table{}
	for written := 0; written < len(log); {
		piece := log[written:min(len(log), written+1+random.IntN(1+2*len(log)/pieces))]
		written += len(piece)
		if _, err := stream.Write([]byte(piece)); err != nil {
			t.Fatal(err)
		}
		soFar, err := stream.Snapshot(ctx)
		if err != nil {
			t.Fatal(err)
		}
		snapshots[log[:strings.LastIndexByte(log[:written], '\n')+1]] = soFar.Table
	}
	whole, err := stream.Close(ctx)
	if err != nil {
		t.Fatal(err)
	}
	requireSame(t, "once closed", whole.Table, logtest.ReadWith(t, "test.log", log, opts))
	for start, got := range snapshots {
		requireSame(t, "in a snapshot", got, logtest.ReadWith(t, "test.log", start, opts))
		if got.ID != whole.Table.ID {
			t.Fatalf("a snapshot has the id %d, and its source %d", got.ID, whole.Table.ID)
		}
	}
}

func TestALogFedInAnyPiecesGivesTheSameRecords(t *testing.T) {
	for _, name := range logtest.Samples(t) {
		t.Run(name, func(t *testing.T) {
			log := strings.TrimPrefix(logtest.Sample(t, name), "\ufeff")
			// Readers look ahead, so only a log of some length has a part that is settled.
			copies := 1 + 4*text.Lookahead/(1+strings.Count(log, "\n"))
			pushInPieces(t, strings.Repeat(log, copies), 5, small)
		})
	}
}

func TestSnapshotsShareSealedSegments(t *testing.T) {
	var log strings.Builder
	for i := range 10_000 {
		log.WriteString("pod-" + string(rune('1'+i%3)) + "  | run=" + strings.Repeat("x", i%7) + "y decode_tps=" + string(rune('1'+i%9)) + "\n")
	}
	pushInPieces(t, log.String(), 3, ingest.Options{ChunkSize: 8 << 10, HeadSize: 1 << 10})
}

func TestASnapshotDoesNotEndAnOpenRequest(t *testing.T) {
	const begun = "slot launch_slot_: id  0 | task 7 | processing task\n" +
		"slot update_slots: id  0 | task 7 | new prompt, n_ctx_slot = 4096, n_keep = 0, n_prompt_tokens = 30\n"
	const ended = "slot print_timing: id  0 | task 7 | \n" +
		"prompt eval time =     100.00 ms /    30 tokens (    3.33 ms per token,   300.00 tokens per second)\n" +
		"       eval time =    1000.00 ms /    40 tokens (   25.00 ms per token,    40.00 tokens per second)\n" +
		"      total time =    1100.00 ms /    70 tokens\n"
	stream, err := ingest.NewStream("test.log", &text.MemorySpool{}, ingest.Options{ChunkSize: 1, HeadSize: 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		text string
		want record.Status
	}{{begun + strings.Repeat("\n", 2*text.Lookahead), record.Unfinished}, {ended, record.OK}} {
		if _, err := stream.Write([]byte(step.text)); err != nil {
			t.Fatal(err)
		}
		soFar, err := stream.Snapshot(context.Background())
		if err != nil {
			t.Fatal(err)
		}
		if requests := record.All(soFar.Table).OfKind(record.Request); requests.Len() != 1 || requests.At(0).Status() != step.want {
			t.Errorf("want one request that is %s, got %s", step.want, logtest.JSONL(requests))
		}
	}
}

package parse_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tokscope/internal/dev/logtest"
	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
	"tokscope/parse"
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
	stream, err := ingest.NewStream("test.log", nil, opts)
	if err != nil {
		t.Fatal(err)
	}
	snapshots := map[string]*record.Table{}
	for written := 0; written < len(log); {
		written = min(len(log), written+1+random.IntN(1+2*len(log)/pieces))
		soFar, err := stream.Snapshot(ctx, strings.NewReader(log[:written]))
		if err != nil {
			t.Fatal(err)
		}
		snapshots[log[:strings.LastIndexByte(log[:written], '\n')+1]] = soFar.Table
	}
	whole, err := stream.Close(ctx, strings.NewReader(log))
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
	stream, err := ingest.NewStream("test.log", nil, ingest.Options{ChunkSize: 1, HeadSize: 1})
	if err != nil {
		t.Fatal(err)
	}
	written := ""
	for _, step := range []struct {
		text string
		want record.Status
	}{{begun + strings.Repeat("\n", 2*text.Lookahead), record.Unfinished}, {ended, record.OK}} {
		written += step.text
		soFar, err := stream.Snapshot(context.Background(), strings.NewReader(written))
		if err != nil {
			t.Fatal(err)
		}
		if requests := record.All(soFar.Table).OfKind(record.Request); requests.Len() != 1 || requests.At(0).Status() != step.want {
			t.Errorf("want one request that is %s, got %s", step.want, logtest.JSONL(requests))
		}
	}
}

func TestAWriterDecodesPiecesOfUTF16(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte("run=1 decode_tps=41.5\r\nrun=2 decode_tps=39.8\r\n"))
	w, openErr := parse.NewWriter("test.log", parse.Options{})
	if err != nil || openErr != nil {
		t.Fatal(err, openErr)
	}
	var counts []int
	for piece := range slices.Chunk(wide, 1) {
		_, err := w.Write(piece)
		soFar, snapshotErr := w.Snapshot(context.Background())
		if err != nil || snapshotErr != nil {
			t.Fatal(err, snapshotErr)
		}
		counts = append(counts, len(slices.Collect(soFar.Records())))
	}
	if got := slices.Compact(counts); !slices.Equal(got, []int{0, 1, 2}) {
		t.Errorf("the snapshots had %v records", got)
	}
}

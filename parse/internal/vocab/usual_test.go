package vocab

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
)

// Cells remembers what a column's values did, and must give what Cell does for each.
func TestCellsEqualsCell(t *testing.T) {
	names := []string{"kind", "r", "model", "st", "note", "N", "decode_tps", "ttft", "peak", "warmup", "error", "x", "sha", "time", "temp", "users"}
	usual := [][]string{
		{"RUN", "WARM", "mean"}, {"1", "2", "total"}, {"heron-7b", "135m", "heron_run2"}, {"OK", "OOM", "500"}, {"", "cold", "a long note that is no tag"},
		{"512", "2048"}, {"41.5", "11287.731", "7"}, {"118ms", "1.2s", "0.25"}, {"0.719GB", "512MB"}, {"true", "no", "0", "1"}, {"none", "timeout"},
		{"0", "3", "a b"}, {"655cbb6c82a6", "e60e8f9c3a68", "120034005600"}, {"09:00:01", "16:28:31"}, {"0.7", "45"}, {"1", "8"},
	}
	odd := []string{"-", "n/a", "OOM", "1.024", "1,024", "007", "0.", ".5", "1.2.3", "-2", "3 ± 1", "5–7", "12345678", "1234567890123456", "9.5*", "0"}
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 1))
		var lines []string
		for row := range 900 {
			var cells []string
			for _, choices := range usual {
				if random.IntN(20) == 0 {
					choices = odd
				}
				cells = append(cells, choices[random.IntN(len(choices))])
			}
			if row == 600 && seed%2 == 0 {
				cells[6] = "19,5" // the decimal mark turns out to be a comma
			}
			lines = append(lines, strings.Join(cells, "|"))
		}
		got := readLines(names, lines, giveAtOnce)
		want := readLines(names, lines, giveOneByOne)
		for i := range want {
			if got[i] != want[i] {
				t.Fatalf("seed %d, %s:\n got %s\nwant %s", seed, lines[i], got[i], want[i])
			}
		}
	}
}

// readLines returns the record of each line, whose cells are parted by bars, as JSON.
func readLines(names, lines []string, give giver) (records []string) {
	var enc record.Encoder
	for r := range record.All(tableOf(names, lines, give)).All() {
		records = append(records, string(enc.Append(nil, r)))
	}
	return records
}

// A giver gives an interpreter the cells of a line.
type giver func(*Interpreter, []byte, []Span, []*Column)

func tableOf(names, lines []string, give giver) *record.Table {
	sink := &format.Sink{Builder: record.NewBuilder("test")}
	in := New(sink, "test")
	var columns []*Column
	for _, name := range names {
		columns = append(columns, in.Column(name))
	}
	var cells []Span
	for n, line := range lines {
		cells = cells[:0]
		start := 0
		for cell := range strings.SplitSeq(line, "|") {
			cells = append(cells, Span{int32(start), int32(start + len(cell)), int32(len(cells))})
			start += len(cell) + 1
		}
		in.Begin(n + 1)
		give(in, []byte(line+strings.Repeat("9", longestKnown)), cells, columns)
		in.Add(in.End())
	}
	in.Close()
	return sink.Finish()
}

func TestShortNumbersAgreeWithStrconv(t *testing.T) {
	cells := rapid.StringMatching(`[0-9./:]{1,9}`)
	var lines []string
	for seed := range 2000 {
		lines = append(lines, cells.Example(seed))
	}
	for i, got := range readLines([]string{"x"}, lines, giveAtOnce) {
		cell, want := lines[i], strconv.Quote(lines[i])
		isID := len(cell) > 1 && cell[0] == '0' && cell[1] != '.'
		if v, err := strconv.ParseFloat(cell, 64); err == nil && !isID && !strings.HasSuffix(cell, ".") {
			want = record.Num(v).String()
		}
		if !strings.Contains(got, `{"x":`+want+`}`) {
			t.Errorf("%q read as %s", cell, got)
		}
	}
}

func giveAtOnce(in *Interpreter, line []byte, cells []Span, columns []*Column) {
	in.Cells(line, cells, columns)
}

func giveOneByOne(in *Interpreter, line []byte, cells []Span, columns []*Column) {
	for _, s := range cells {
		in.Cell(columns[s.Column], s.Of(line))
	}
}

func BenchmarkUsualCells(b *testing.B) {
	names := strings.Fields("kind eng model N gen prefill_tps decode_tps wall heat peak sum st")
	var lines []string
	for i := range 20_000 {
		lines = append(lines, fmt.Sprintf("RUN|beta-q%d|small-0.6b|512|128|%d.5|%d.25|0.762|0|1.217GB|65f00dff0100|OK", i%3, 7000+i%900, 300+i%70))
	}
	for name, give := range map[string]giver{"usual": giveAtOnce, "plain": giveOneByOne} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				tableOf(names, lines, give)
			}
		})
	}
}

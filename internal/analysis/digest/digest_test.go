package digest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"tokscope/internal/analysis/digest"
	"tokscope/internal/analysis/patterns"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/input/text"
	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
	"tokscope/parse"
)

func read(t testing.TB, logs ...string) (record.Rows, map[string]*patterns.Set) {
	t.Helper()
	var tables []*record.Table
	sets := map[string]*patterns.Set{}
	for i, log := range logs {
		name := fmt.Sprintf("%d.log", i)
		set, err := patterns.Find(context.Background(), text.NewSource(strings.NewReader(log)), nil)
		if err != nil {
			t.Fatal(err)
		}
		tables, sets[name] = append(tables, logtest.ReadAs(t, name, log, parse.Options{})), set
	}
	return record.All(tables...), sets
}

// written returns a table's rows as "line: cell | cell".
func written(table doc.Table) string {
	var lines []string
	for _, r := range table.Rows {
		var cells []string
		for _, c := range r.Cells {
			if c.Spark == nil {
				cells = append(cells, strings.TrimSpace(c.Text+" "+c.Aside))
			}
		}
		lines = append(lines, fmt.Sprintf("%d: %s", r.At.Line, strings.Join(cells, " | ")))
	}
	return strings.Join(lines, "\n")
}

func expectTable(t *testing.T, d doc.Document, title, want string) {
	t.Helper()
	got := ""
	for _, s := range d.Sections {
		for _, table := range s.Tables {
			if table.Title == title {
				got = written(table)
			}
		}
	}
	if got != want {
		t.Errorf("%s:\n%s\nwant:\n%s", title, got, want)
	}
}

// ticks writes n lines for each of the seconds from one up to another.
func ticks(from, to, n int, message string) string {
	var b strings.Builder
	for s := from; s < to; s++ {
		b.WriteString(strings.Repeat(fmt.Sprintf("2026-03-14 09:%02d:%02d %s\n", s/60, s%60, message), n))
	}
	return b.String()
}

func TestErrorsAreGroupedWithTheirFirstLine(t *testing.T) {
	log := logtest.Sample(t, "plaintext/synthetic-service.log")
	d := digest.Build(read(t, log+"2026-03-14 09:00:20,120 - shop.cart - WARNING - basket 18 is stale\n"))
	expectTable(t, d, "Warnings", "2: basket 17 is stale | 2 | 2026-03-14 09:00:02 | 2026-03-14 09:00:20")
	expectTable(t, d, "Errors", "3: payment failed for order 4411 KeyError: 'sku-9' | 1 | 2026-03-14 09:00:03 | 2026-03-14 09:00:03\n"+
		"9: shop.Mailer - could not send receipt java.net.SocketException: reset | 1 | 2026-03-14 09:00:09 | 2026-03-14 09:00:09")
}

func TestBurstsAndSilences(t *testing.T) {
	d := digest.Build(read(t, ticks(0, 100, 1, "INFO tick")+ticks(100, 110, 30, "ERROR lost")+ticks(110, 200, 1, "INFO tick")+ticks(500, 600, 1, "INFO tick")))
	expectTable(t, d, "Bursts and silences", "101: Burst | 2026-03-14 09:01:40 | 10.0 s | 300 lines, where 10 are usual; 300 errors\n490: Silence | 2026-03-14 09:03:19 | 5 min 1 s | no line until line 491")
}

func TestASteadyLogHasNeither(t *testing.T) {
	var everyMinute string
	for m := range 12 {
		everyMinute += ticks(m*60, m*60+3, 4, "INFO tick")
	}
	for _, log := range []string{ticks(0, 600, 2, "INFO tick"), everyMinute, ticks(300, 600, 1, "INFO tick") + ticks(0, 300, 1, "INFO tick")} {
		expectTable(t, digest.Build(read(t, log)), "Bursts and silences", "")
	}
}

func TestALogWithNoTimeIsChartedByLine(t *testing.T) {
	if x := digest.Build(read(t, strings.Repeat("INFO one\nERROR two\n", 10))).Sections[1].Charts[0].X; x.Title != "Line" || x.Elapsed {
		t.Errorf("the axis is %+v", x)
	}
}

func TestAccessLog(t *testing.T) {
	log := logtest.Sample(t, "plaintext/synthetic-access.log")
	d := digest.Build(read(t, log+`192.0.2.11 - - [14/Mar/2026:09:00:09 +0100] "POST /cart HTTP/1.1" 200 10 "-" "-" 0.250`+"\n"))
	expectTable(t, d, "Routes", "2: /cart | 2 | 50% | 0 | 1 | 750 ms | 1.20 s | 1.24 s\n1: /index.html | 1 | 25% | 0 | 0 | 4.00 ms | 4.00 ms | 4.00 ms\n3: /logo.png | 1 | 25% | 0 | 0 | 1.00 ms | 1.00 ms | 1.00 ms")
	expectTable(t, d, "Statuses", "1: 200 | 2 | 50% | 127 ms | 238 ms | 248 ms\n2: 502 | 1 | 25% | 1.25 s | 1.25 s | 1.25 s\n3: 304 | 1 | 25% | 1.00 ms | 1.00 ms | 1.00 ms")
	expectTable(t, d, "Errors by route and status", "2: /cart | 502 | 1 | 25% | 1.25 s | 1.25 s | 1.25 s")
}

func TestNumericFields(t *testing.T) {
	d := digest.Build(read(t, "fruit,weight,crate_id\napple,100,7\npear,300,9\nplum,20,8\n"))
	expectTable(t, d, "Numeric fields", "0: weight | 3 | 20 | 100 | 280 | 300")
}

func TestPatternsFollowTheFilterAndJoinSources(t *testing.T) {
	rows, sets := read(t, "INFO got 1\n\nINFO got 2\nWARN slow\n", "ERROR got 3\n")
	table := digest.Patterns(rows, sets)
	if got, want := written(table), "1: got <*> | 3 | 60% | info 1 error\n2: (empty line) | 1 | 20% | –\n4: slow | 1 | 20% | warning"; got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if table.Rows[0].Pattern != "got <*>" {
		t.Errorf("the first row's pattern is %q", table.Rows[0].Pattern)
	}
	if got, want := written(digest.Patterns(rows.OfKind(record.Event), sets)), "4: slow | 1 | 50% | warning\n1: got <*> | 1 | 50% | error"; got != want {
		t.Errorf("filtered:\n%s\nwant:\n%s", got, want)
	}
}

func FuzzBuild(f *testing.F) {
	f.Add(logtest.Sample(f, "plaintext/synthetic-service.log"))
	f.Add(logtest.Sample(f, "plaintext/synthetic-access.log"))
	f.Add("elapsed_s,power_w,x\n-1e300,1,1e308\n1e300,2,1e308\n")
	f.Add("")
	f.Fuzz(func(t *testing.T, log string) {
		// Marshal refuses NaN and infinity.
		if _, err := json.Marshal(digest.Build(read(t, log))); err != nil {
			t.Fatal(err)
		}
	})
}

func BenchmarkBuild(b *testing.B) {
	log := ticks(0, 3000, 30, "INFO served order 12 in 31 ms") + ticks(3000, 3600, 10, "ERROR lost order 13")
	rows, sets := read(b, log)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		digest.Build(rows, sets)
	}
}

func TestTooManyPatternsAreOwnedUpTo(t *testing.T) {
	inLetters := strings.NewReplacer("0", "h", "1", "j", "2", "k", "3", "l", "4", "m", "5", "o", "6", "p", "7", "q", "8", "r", "9", "t")
	var log strings.Builder
	for i := range patterns.Max + 10 {
		log.WriteString(inLetters.Replace(fmt.Sprintf("z%d\n", i)))
	}
	if note := digest.Patterns(read(t, log.String())).Note; !strings.Contains(note, "at most 5,000 patterns") {
		t.Errorf("the note is %q", note)
	}
}

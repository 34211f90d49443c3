package patterns_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/patterns"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

func find(t testing.TB, log string) *patterns.Set {
	t.Helper()
	set, err := patterns.Find(context.Background(), text.NewSource(strings.NewReader(log)), nil)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// checkPartition fails unless every line is in the one pattern that counts it.
func checkPartition(t *testing.T, set *patterns.Set) {
	t.Helper()
	counts := make([]int, len(set.Patterns))
	for line := 1; line <= set.Len(); line++ {
		i := set.Of(line)
		if counts[i]++; counts[i] == 1 && set.Patterns[i].First != line {
			t.Errorf("%+v begins on line %d", set.Patterns[i], line)
		}
	}
	seen := map[string]bool{"": true}
	for i, p := range set.Patterns {
		if p.Count != counts[i] || seen[p.Template] {
			t.Errorf("%+v has %d lines, or is not unique", p, counts[i])
		}
		seen[p.Template] = true
	}
}

func TestTemplates(t *testing.T) {
	for name, e := range map[string]struct{ log, want string }{
		"numbers": {"step 1 loss 0.9\nstep 20 loss 1e-3\n\n", "2 step <*> loss <*>|1 (empty line)"},
		"threads and levels": {
			"2026-03-14 09:00:00,1 INFO [main] a.Pool: lease 4 renewed\n2026-03-14 09:00:01,100 WARN [Handler 3 on 80] a.Pool: lease 5 renewed\n",
			"2 a.Pool: lease <*> renewed"},
		"hosts and programs": {
			"Mar  4 09:00:00 alder cron(pam)[1]: job done\n- 1773479107 2026.03.14 birch Mar 4 09:00:01 local@birch /bin/at[2]: job done\n", "2 job done"},
		"fields before a Unix time": {"134681 node-2 disk status 1773479107 1 running\n20 full rack status 1773479108 -1 running\n", "2 <*> running"},
		"bars":                      {"20260314-9:0:1:6|Steps|3001|counted 35\n20260314-09:00:02:606|Steps|3001|counted 36\n", "2 Steps|<*>|counted <*>"},
		"dates in a message": {
			"Mar  4 09:00:00 a d[1]: link from 192.0.2.1 () at Fri Jun 17 07:07:00 2005\nMar  4 09:00:00 a d[1]: link from 192.0.2.2 (mail.example.org) at Sat Jul  2 07:07:00 2005\n",
			"2 link from <*> () at <*>"},
		"units that come and go": {
			"[03.14 09:00:00] a.exe - example.org:80 close, 0 bytes sent, lifetime <1 sec\n[03.14 09:00:01] Mail.exe *64 - example.com:443 close, 1190 bytes (1.16 KB) sent, lifetime 00:02\n",
			"2 <*> - <*> close, <*> sent, lifetime <<*>"},
		"a steady name stays":   {"bound eth0 to 1\nbound eth0 to 2\nread blk_1\nread blk_2\n", "2 bound eth0 to <*>|2 read <*>"},
		"users":                 {"session for user ada ends\nsession for user bo ends\n", "2 session for user <*> ends"},
		"many words are values": {"key for red is bad\nkey for tan is bad\nkey for blue is bad\nkey for grey is bad\n", "4 key for <*> is bad"},
		"two words are not":     {"link state is up\nlink state is down\n", "1 link state is up|1 link state is down"},
		"outcomes are not": {"the job started\nthe job stopped\nthe job paused\nthe job failed\n",
			"1 the job started|1 the job stopped|1 the job paused|1 the job failed"},
		"nor in capitals": {"task is now ADDED\ntask is now RUNNING\ntask is now KILLED\ntask is now FAILED\n",
			"1 task is now ADDED|1 task is now RUNNING|1 task is now KILLED|1 task is now FAILED"},
		"two places": {"mail from ada to bo sent\nmail from cy to di sent\nmail from eve to fay sent\nmail from gus to hal sent\n", "4 mail from <*> to <*> sent"},
		"queries":    {"fetch /a?x=yes&y=no ok\nfetch /b ok\n", "2 fetch <*> ok"},
	} {
		set := find(t, e.log)
		var got []string
		for _, p := range set.Patterns {
			got = append(got, fmt.Sprint(p.Count, " ", p.Template))
		}
		if strings.Join(got, "|") != e.want {
			t.Errorf("%s:\n got %s\nwant %s", name, strings.Join(got, "|"), e.want)
		}
		checkPartition(t, set)
	}
}

// nonsense spells a number in letters that no rule takes for a value.
func nonsense(n int) string {
	word := []byte("zq")
	for ; n > 0; n /= 16 {
		word = append(word, "hjklmopqrstuvwxy"[n%16])
	}
	return string(word)
}

func TestEndlessNamesMakeOnePattern(t *testing.T) {
	var log []byte
	for i := range 70_000 {
		log = fmt.Appendf(log, "greeted %s at the door\n", nonsense(i))
	}
	if set := find(t, string(log)); len(set.Patterns) != 1 || set.Patterns[0].Template != "greeted <*> at the door" {
		t.Errorf("got %d patterns, the first %+v", len(set.Patterns), set.Patterns[0])
	}
}

func TestPatternsAreBounded(t *testing.T) {
	var log []byte
	for i := range 70_000 {
		log = fmt.Appendf(log, "%s %s\n", nonsense(2*i), nonsense(2*i+1))
	}
	set := find(t, string(log))
	if len(set.Patterns) > patterns.Max || set.Patterns[0].Template != patterns.OtherLines {
		t.Errorf("got %d patterns, the first %+v", len(set.Patterns), set.Patterns[0])
	}
	checkPartition(t, set)
}

func TestNumbers(t *testing.T) {
	for log, want := range map[string]string{
		"step 120 loss 0.43":                                    "step=120 loss=0.43",
		"Epoch 3/10, lr: 1e-04, acc 91.5%":                      "Epoch=3 Epoch_total=10 lr=0.0001 acc_percent=91.5",
		"copied 1,024 files from 192.0.2.1:80 at 10:00 in 12ms": "files=1024 in_s=0.012",
		"query took 5 ms, speed 41.5 tok/s":                     "took_ms=5 speed_tok_per_s=41.5",
		"point 1 -2.5":                                          "point=1 value=-2.5",
		"size 1 size 2 of v1.2.3":                               "size=1 size_2=2",
		"freed 2 KB\nfreed 3 MB":                                "freed_bytes=2000",
	} {
		var got []string
		for name, v := range numbersOf(t, log).At(0).SourceFields() {
			got = append(got, name+"="+v.String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q:\n got %s\nwant %s", log, strings.Join(got, " "), want)
		}
	}
}

// numbersOf returns the numbers in the commonest pattern.
func numbersOf(t *testing.T, log string) record.Rows {
	t.Helper()
	set := find(t, log)
	table, err := set.Numbers(context.Background(), text.NewSource(strings.NewReader(log)), logtest.Read(t, log), set.Patterns[0].Template)
	if err != nil {
		t.Fatal(err)
	}
	return record.All(table)
}

func TestNumbersKeepTheirTime(t *testing.T) {
	rows := numbersOf(t, "09:00:00 starting\n09:00:05 step 1 loss 0.9\n09:00:12 step 2 loss 0.8\n")
	if got := rows.Nums(record.TimeS); !slices.Equal(got, []float64{5, 12}) {
		t.Errorf("times are %v", got)
	}
}

func FuzzFind(f *testing.F) {
	f.Add("step 1 loss 0.9\n\nx\ry 3/4 1,024.5e-3ms\nuser a=b /p?q (ab:cd) ...\n")
	f.Add(logtest.Sample(f, "plaintext/synthetic-service.log"))
	f.Fuzz(func(t *testing.T, log string) {
		set := find(t, log)
		checkPartition(t, set)
		if lines := logtest.Read(t, log).Lines; set.Len() != lines {
			t.Fatalf("%d of %d lines have a pattern", set.Len(), lines)
		}
		if set.Len() > 0 && numbersOf(t, log).Len() != set.Patterns[0].Count {
			t.Fatal("some line of the commonest pattern has no record")
		}
	})
}

func BenchmarkFind(b *testing.B) {
	var log []byte
	for i := range 30_000 {
		log = fmt.Appendf(log, "2026-03-14 09:00:%02d,120 INFO [worker-%d] shop.api.Orders: %s order %d from 192.0.2.%d:443 in %d ms\n", i%60, i%8, nonsense(i%50), i, i%256, i%900)
	}
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		find(b, string(log))
	}
}

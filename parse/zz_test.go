package parse_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tokscope/internal/dev/logtest"
	"tokscope/parse/ingest"
)

func joinedOf(log string) (n int, doubt bool, first string) {
	l, _ := ingest.Read(context.Background(), "x", strings.NewReader(log), ingest.Options{})
	for i := 1; i <= l.Text.Len(); i++ {
		if s, _ := l.Text.Line(i); s == "↩" {
			if n++; n == 1 {
				first = fmt.Sprint(i, " ", strings.Join(strings.Split(log, "\n")[i-2:i], "⏎"))
				if k := strings.Index(first, "⏎"); k > 50 {
					first = first[k-50 : min(len(first), k+50)]
				}
			}
		}
	}
	return n, looksWrapped(l.Table), first
}

func TestZFalse(t *testing.T) {
	a, _ := filepath.Glob("/work/shared/corpus/*/*")
	b, _ := filepath.Glob("../testdata/samples/*/*")
	total := 0
	for _, p := range append(a, b...) {
		data, err := os.ReadFile(p)
		if err != nil || strings.Contains(p, "wrapped") || strings.HasSuffix(p, "gz") {
			continue
		}
		log := string(data[:min(len(data), 100000)])
		lines := strings.SplitAfter(log, "\n")
		parts := []string{log}
		for i := 0; i+12 < len(lines) && i < 200; i += 37 {
			parts = append(parts, strings.Join(lines[i:i+12], ""))
		}
		for k, part := range parts {
			total++
			if n, d, first := joinedOf(part); n > 0 || d {
				fmt.Println(filepath.Base(p), k, n, d, first)
			}
		}
	}
	fmt.Println(total)
}

func TestZShow(t *testing.T) {
	for _, c := range strings.Split(os.Getenv("C"), ";") {
		var name, kind string
		var w int
		fmt.Sscanf(c, "%s %s %d", &name, &kind, &w)
		log := logtest.Sample(t, name)
		l, _ := ingest.Read(context.Background(), "x", strings.NewReader(foldings[strings.ReplaceAll(kind, "_", " ")].fold(log, w)), ingest.Options{})
		have := map[string]bool{}
		for line := range strings.Lines(log) {
			have[strings.Join(strings.Fields(line), " ")] = true
		}
		fmt.Println("==", c)
		shown := 0
		for i := 1; i <= l.Text.Len() && shown < 4; i++ {
			if s, _ := l.Text.Line(i); s != "↩" && !have[strings.Join(strings.Fields(s), " ")] {
				fmt.Printf("%d %.260s\n", i, s)
				shown++
			}
		}
	}
}

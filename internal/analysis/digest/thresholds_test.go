package digest_test

import (
	"slices"
	"strings"
	"testing"

	"tokscope/internal/analysis/digest"
	"tokscope/internal/dev/logtest"
	"tokscope/internal/model/doc"
)

func TestThresholds(t *testing.T) {
	boundary := logtest.Boundaries(t)
	digested := func(lines ...[]string) doc.Document {
		return digest.Build(read(t, strings.Join(slices.Concat(lines...), "\n")+"\n"))
	}
	hits := func(n, status float64) []string {
		return logtest.Lines(n, `192.0.2.1 - - [09/Mar/2026:10:00:00 +0000] "GET /a HTTP/1.1" %g 9`, status)
	}
	// at returns n lines at each of some seconds.
	at := func(n float64, seconds ...float64) (lines []string) {
		for _, s := range seconds {
			lines = append(lines, logtest.Lines(n, "2026-03-09 10:%02d:%02d INFO tick", int(s)/60, int(s)%60)...)
		}
		return lines
	}
	every := func(step, from, to float64) (seconds []float64) {
		for s := from; s < to; s += step {
			seconds = append(seconds, s)
		}
		return seconds
	}
	kinds := func(n float64, level string) (lines []string) {
		for i := range int(n) {
			word := strings.Repeat(string(rune('g'+i)), 4)
			lines = append(lines, level+strings.Repeat(" "+word, 3+i))
		}
		return lines
	}
	minute := every(1, 0, 60)
	boundary("a client's error", 399, 400, func(x float64) bool { return logtest.Says(digested(hits(1, x)).Figures, "100% with status 400") })
	boundary("a table of errors", 399, 400, func(x float64) bool { return logtest.Says(digested(hits(1, x)), "Errors by route") })
	boundary("a server's error", 499, 500, func(x float64) bool { return logtest.Says(digested(hits(1, x)).Figures, "100% of 1 request") })
	boundary("a web server's log", 19, 18, func(x float64) bool {
		return logtest.Says(digested(hits(2, 200), logtest.Lines(x, "INFO tick")), "Web requests")
	})
	boundary("lines of a burst", 18, 19, func(x float64) bool { return logtest.Says(digested(at(1, minute...), at(x, 59)), "Burst") })
	boundary("times the usual lines", 39, 40, func(x float64) bool { return logtest.Says(digested(at(10, minute...), at(x, 59)), "Burst") })
	boundary("busy bins", 7, 8, func(x float64) bool { return logtest.Says(digested(at(1, minute[:int(x)]...), at(50, x-1)), "Burst") })
	boundary("times the usual wait", 78, 79, func(x float64) bool { return logtest.Says(digested(at(1, minute...), at(1, x)), "Silence") })
	boundary("a silence's share", 1029, 1030, func(x float64) bool { return logtest.Says(digested(at(1, every(1, 0, 1000)...), at(1, x)), "Silence") })
	boundary("lines for a silence", 18, 19, func(x float64) bool { return logtest.Says(digested(at(1, minute[:int(x)]...), at(1, 600)), "Silence") })
	boundary("lines with no time", 9, 8, func(x float64) bool {
		return logtest.Says(digested(at(1, 0, 9), logtest.Lines(x, "INFO tick")).Figures, "Covers")
	})
	boundary("lines for a chart", 19, 20, func(x float64) bool { return logtest.Says(digested(logtest.Lines(x, "ERROR tick")), "Levels through") })
	boundary("a tiny share", 999, 1000, func(x float64) bool {
		return logtest.Says(digested(logtest.Lines(1, "ERROR tock"), logtest.Lines(x, "INFO tick")).Figures, "under 0.1%")
	})
	boundary("nearly all", 999, 1000, func(x float64) bool {
		return logtest.Says(digested(logtest.Lines(1, "ERROR tock"), logtest.Lines(x, "INFO tick")).Figures, "over 99.9%")
	})
	boundary("kinds of error", 15, 16, func(x float64) bool { return logtest.Says(digested(kinds(x, "ERROR")), "rarer kind") })
	boundary("two tables of patterns", 15, 16, func(x float64) bool { return logtest.Says(digested(kinds(x, "INFO")), "Rarest patterns") })
	boundary("patterns left out", 20, 21, func(x float64) bool { return logtest.Says(digested(kinds(x, "INFO")), "The Log tab lists") })
}

func TestHowMuchIsListed(t *testing.T) {
	boundary := logtest.Boundaries(t)
	digested := func(lines []string) doc.Document { return digest.Build(read(t, strings.Join(lines, "\n")+"\n")) }
	fields := func(n float64) doc.Document {
		return digested(logtest.Lines(3, "INFO %s", strings.ReplaceAll(strings.Join(logtest.Lines(n, "gauge#=@.5"), " "), "@", "#")))
	}
	boundary("clients", 15, 16, func(x float64) bool {
		return logtest.Says(digested(logtest.Lines(x, `192.0.2.# - - [09/Mar/2026:10:00:00 +0000] "GET /a HTTP/1.1" 200 9`)), "rarer ones")
	})
	boundary("numeric fields", 12, 13, func(x float64) bool { return logtest.Says(fields(x), "The Explore tab has") })
	boundary("their charts", 7, 6, func(x float64) bool { return len(fields(x).Exhibits().Charts) == int(x) })
	boundary("a long message", 240, 241, func(x float64) bool {
		return logtest.Says(digested(logtest.Lines(1, "ERROR %s", strings.Repeat("z", int(x)))).Sections[0].Tables, "…")
	})
}

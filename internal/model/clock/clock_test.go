package clock

import (
	"math"
	"strings"
	"testing"
	"time"
)

func iso(s Stamp) string {
	return time.UnixMicro(int64(math.Round(s.Seconds * 1e6))).UTC().Format("2006-01-02 15:04:05.999999")
}

func TestZonesByName(t *testing.T) {
	for written, want := range map[string]string{
		"2026-11-01 01:03:10 EST":      "2026-11-01T01:03:10-05:00",
		"2026-11-01 01:03:10 CEST":     "2026-11-01T01:03:10+02:00",
		"2026-11-01 01:03:10 GMT+0530": "2026-11-01T01:03:10+05:30",
		"2026-11-01 01:03:10 CST":      "2026-11-01T01:03:10Z", // China's or America's
		"2026-11-01 01:03:10 GET /":    "2026-11-01T01:03:10Z",
		"2026-11-01 01:03:10 EST=3":    "2026-11-01T01:03:10Z",
	} {
		w, _ := Read([]byte(written))
		if got := new(Calendar).Stamp(w).String(); got != want {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}

func TestRead(t *testing.T) {
	for spelt, want := range map[string]string{
		"2026-03-14T09:05:07.25+01:00":    "2026-03-14 08:05:07.25",
		"2026-03-14 09:05:07 +0530":       "2026-03-14 03:35:07",
		"2026-03-14 09:05:07,250":         "2026-03-14 09:05:07.25",
		"2026-03-14 09:05:07:250":         "2026-03-14 09:05:07.25",
		"2026-03-14 09:05":                "2026-03-14 09:05:00",
		"2026-03-14 09:05:07 PM":          "2026-03-14 21:05:07",
		"2026/3/4":                        "2026-03-04 00:00:00",
		"2026-03-14-09.05.07.675872":      "2026-03-14 09:05:07.675872",
		"Sat Mar 14 09:05:07 2026":        "2026-03-14 09:05:07",
		"Sat Mar 14 09:05:07 UTC 2026":    "2026-03-14 09:05:07",
		"Sat, 14 Mar 2026 09:05:07 GMT":   "2026-03-14 09:05:07",
		"March 14, 2026 12:05:07 AM":      "2026-03-14 00:05:07",
		"14/Mar/2026:09:05:07 -0700":      "2026-03-14 16:05:07",
		"14-MAR-26":                       "2026-03-14 00:00:00",
		"04.03.2026 09:05":                "2026-03-04 09:05:00",
		"3/14/26 1:05 pm":                 "2026-03-14 13:05:00",
		"20260314-9:5:7:42":               "2026-03-14 09:05:07.042",
		"20260314T090507Z":                "2026-03-14 09:05:07",
		"260314 090507":                   "2026-03-14 09:05:07",
		"17/06/09 20:10:55":               "2017-06-09 20:10:55",
		"Saturday 14 March 2026 09:05:07": "2026-03-14 09:05:07",
	} {
		w, n := Read([]byte(spelt + " ready"))
		var c Calendar
		c.Observe(w)
		if got := iso(c.Stamp(w)); n != len(spelt) || got != want {
			t.Errorf("%s: read %d bytes as %s, want %s", spelt, n, got, want)
		}
	}
}

func TestReadRefusesOtherNumbers(t *testing.T) {
	for _, s := range []string{"10.11.10.1", "1.2.30", "3/10", "12:30", "20260314", "123456 789012", "May 5 people", "Marching 3 2026", "31/31/2026", "1-2-3", ""} {
		if w, n := Read([]byte(s)); n > 0 || w.Present() {
			t.Errorf("%q was read as a time", s)
		}
	}
}

func TestPrefixesStayStrict(t *testing.T) {
	for _, s := range []string{"01/02/2024 10:00:00", "260314 090507", "Sat Mar 14 09:05:07 2026", "2026-03-14 ready"} {
		if _, n := Parse([]byte(s)); n > 0 {
			t.Errorf("Parse took %q", s)
		}
	}
}

func TestUnix(t *testing.T) {
	for spelt, want := range map[string]float64{"1773479107": 1773479107, "1773479107.25": 1773479107.25, "1773479107250": 1773479107.25, "17734791072": 0, "9773479107": 0} {
		if s, _ := Unix([]byte(spelt)); s.Seconds != want {
			t.Errorf("%s: got %f, want %f", spelt, s.Seconds, want)
		}
	}
}

func TestCalendarOwnsUpToAWrongGuess(t *testing.T) {
	var c Calendar
	first, _ := Read([]byte("01/02/2024"))
	later, _ := Read([]byte("13/02/2024"))
	c.Observe(first)
	c.Stamp(first)
	c.Observe(later)
	if got := iso(c.Stamp(later)); got != "2024-02-13 00:00:00" {
		t.Errorf("the later date is %s", got)
	}
	if doubt := c.Doubt("01/02/2024"); !strings.Contains(doubt, "show that it is 1 February 2024") {
		t.Errorf("the doubt is %q", doubt)
	}
}

func TestTimelinePassesMidnight(t *testing.T) {
	var line Timeline
	line.Elapsed(Stamp{Seconds: day - 1, Form: TimeOfDay})
	if got := line.Elapsed(Stamp{Seconds: 2, Form: TimeOfDay}); got != 3 {
		t.Errorf("got %v s, want 3", got)
	}
}

func FuzzRead(f *testing.F) {
	for _, s := range []string{"Sat Mar 14 09:05:07 2026", "14/Mar/2026:09:05:07 -0700", "3/14/26 1:05 pm", "1773479107.25"} {
		f.Add([]byte(s))
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		w, n := Read(b)
		_, unixLen := Unix(b)
		var c Calendar
		c.Observe(w)
		if s := c.Stamp(w); max(n, unixLen) > len(b) || w.Present() != (n > 0) || math.IsNaN(s.Seconds) {
			t.Fatalf("%q gave %v and %d bytes", b, s, n)
		}
	})
}

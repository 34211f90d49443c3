package clock

import (
	"strconv"
	"testing"
)

func TestLimitsOfYearsAndZones(t *testing.T) {
	for text, want := range map[string]string{
		"Jan 2, 1970":               "1970-01-02T00:00:00Z",
		"Jan 2, 1969":               "",
		"Jan 2, 2199":               "2199-01-02T00:00:00Z",
		"Jan 2, 2200":               "",
		"31/12/69":                  "2069-12-31T00:00:00Z",
		"31/12/70":                  "1970-12-31T00:00:00Z",
		"2026-01-02T03:04:05+14:00": "2026-01-02T03:04:05+14:00",
		"2026-01-02T03:04:05+15:00": "2026-01-02T03:04:05Z",
		"2026-01-02 03:04:05 +0545": "2026-01-02T03:04:05+05:45",
		"2026-01-02 03:04:05 +0550": "2026-01-02T03:04:05Z",
	} {
		w, _ := Read([]byte(text))
		var c Calendar
		c.Observe(w)
		if got := c.Stamp(w).String(); got != want {
			t.Errorf("%s is read as %q, want %q", text, got, want)
		}
	}
}

func TestLimitsOfUnixTime(t *testing.T) {
	for seconds, want := range map[int]bool{999_999_999: false, 1_000_000_000: true, 2_200_000_000: true, 2_200_000_001: false} {
		read, _ := Unix([]byte(strconv.Itoa(seconds)))
		if got := OfUnix(float64(seconds)); got != read || (got.Form == Dated) != want {
			t.Errorf("%d gives %v as a number and %v as text", seconds, got, read)
		}
	}
}

// Package human writes figures for people: counts whole, other figures with three or four digits.
package human

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tokscope/internal/model/record"
)

// Missing stands in a table for a figure that the log does not give.
const Missing = "–"

// Count writes a whole number with thousands separators: 89,011.
func Count[T int | int64 | float64](n T) string {
	v := math.Round(float64(n))
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return Missing
	}
	if math.Abs(v) >= 1e15 {
		return strconv.FormatFloat(v, 'g', 4, 64)
	}
	s := strconv.FormatFloat(math.Abs(v), 'f', 0, 64)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	if v < 0 {
		return "-" + s
	}
	return s
}

// Plural writes a count with its noun: "1 run", "3 runs".
func Plural[T int | int64 | float64](n T, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Number writes a measurement: 1,443, 376.9, 26.3, 4.97, 0.145.
func Number(v float64) string {
	switch a := math.Abs(v); {
	case a == 0:
		return "0"
	case a < 1e-4:
		return strconv.FormatFloat(v, 'g', 3, 64)
	case a < 9.995:
		return strconv.FormatFloat(v, 'f', 2-int(math.Floor(math.Log10(a*1.0005))), 64)
	case a < 999.95:
		return strconv.FormatFloat(v, 'f', 1, 64)
	}
	return Count(v)
}

// Seconds writes a duration: 54.4 ms, 9.31 s, 5 min 2 s, 2 h 5 min.
func Seconds(s float64) string {
	switch whole := math.Round(s); {
	case s < 0:
		return "-" + Seconds(-s)
	case s == 0:
		return "0 s"
	case s < 0.0999:
		return Number(s*1000) + " ms"
	case s < 0.9995:
		return Count(s*1000) + " ms"
	case s < 59.95:
		return Number(s) + " s"
	case whole < 3600:
		return pair(whole, 60, "min", "s")
	case whole < 48*3600:
		return pair(math.Round(s/60), 60, "h", "min")
	}
	return pair(math.Round(s/3600), 24, "days", "h")
}

// RoughSeconds writes an estimated duration with no more digits than it deserves: 0.4 s, 46 s, 2 min.
func RoughSeconds(s float64) string {
	switch {
	case s < 0.095:
		return Seconds(s)
	case s < 0.95:
		return strconv.FormatFloat(s, 'f', 1, 64) + " s"
	case s < 90:
		return Count(s) + " s"
	case s < 5400:
		return Count(s/60) + " min"
	}
	return Number(s/3600) + " h"
}

func pair(n, per float64, large, small string) string {
	s := Count(math.Floor(n/per)) + " " + large
	if rest := math.Mod(n, per); rest > 0 {
		s += " " + Count(rest) + " " + small
	}
	return s
}

// Clock writes a moment on an elapsed clock: 1:13, 2:05:09.
func Clock(s float64) string {
	if s < 0 {
		return "-" + Clock(-s)
	}
	n := int64(min(s, 1e15))
	if n < 3600 {
		return fmt.Sprintf("%d:%02d", n/60, n%60)
	}
	return fmt.Sprintf("%d:%02d:%02d", n/3600, n/60%60, n%60)
}

// TimeOfDay writes the hours, minutes and seconds of a Unix time: 14:18:05.
func TimeOfDay(unix float64) string {
	const day = 24 * 3600
	n := int(unix - math.Floor(unix/day)*day + 1e-3)
	return fmt.Sprintf("%02d:%02d:%02d", n/3600%24, n/60%60, n%60)
}

// Bytes writes a size in powers of 1,000: 719 MB, 1.63 GB.
func Bytes(n float64) string {
	for _, unit := range []string{"B", "kB", "MB", "GB"} {
		switch {
		case n < 999.5 && (n >= 100 || unit == "B"):
			return Count(n) + " " + unit
		case n < 999.5:
			return Number(n) + " " + unit
		}
		n /= 1000
	}
	return Number(n) + " TB"
}

// Percent writes a share of 1 as a percentage: 45.7%.
func Percent(share float64) string {
	return strings.TrimSuffix(strconv.FormatFloat(share*100, 'f', 1, 64), ".0") + "%"
}

// WholePercent writes a share whose decimals would be false precision: 46%. Under 1% it keeps one, so as not to read as none.
func WholePercent(share float64) string {
	if share > 0 && share < 0.01 {
		return Percent(share)
	}
	return Count(share*100) + "%"
}

// Capital gives a text a capital first letter.
func Capital(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if first == utf8.RuneError {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

// Clip shortens a text to at most limit characters, the last of which is then an ellipsis.
func Clip(s string, limit int) string {
	var n, kept int
	for i := range s {
		n++
		if n == limit {
			kept = i
		}
		if n > limit {
			return s[:kept] + "…"
		}
	}
	return s
}

// Ratio writes a factor: 1.21×.
func Ratio(r float64) string {
	if r >= 0.1 && r < 10 {
		return strconv.FormatFloat(r, 'f', 2, 64) + "×"
	}
	return Number(r) + "×"
}

// List joins words as a sentence does: "a, b and c".
func List(words []string) string {
	if n := len(words); n > 1 {
		return strings.Join(words[:n-1], ", ") + " and " + words[n-1]
	}
	return strings.Join(words, "")
}

// Symbol returns what follows a Number in that unit, or "" where In writes the unit itself or there is none.
func Symbol(u record.Unit) string { return symbols[u] }

var symbols = map[record.Unit]string{
	record.TokensPerSecond: "tok/s", record.PerSecond: "req/s", record.Watts: "W",
	record.Joules: "J", record.Celsius: "°C", record.Megahertz: "MHz",
}

// Bare writes v for a column whose heading has the unit's Symbol.
func Bare(u record.Unit, v float64) string {
	switch u {
	case record.Seconds:
		return Seconds(v)
	case record.Bytes:
		return Bytes(v)
	case record.Fraction:
		return Percent(v)
	case record.Instant:
		return record.Time.Printed(record.Num(v)).String()
	case record.Tokens, record.Count, record.Plain, record.Megahertz:
		if v == math.Trunc(v) {
			return Count(v)
		}
		return Number(v)
	default:
		return Number(v)
	}
}

// Deviation is Bare for a standard deviation, whose third digit below 1 would be more than a log prints.
func Deviation(u record.Unit, sd float64) string {
	if sd < 1 && sd >= 1e-4 && Symbol(u) != "" {
		return strconv.FormatFloat(sd, 'g', 2, 64)
	}
	return Bare(u, sd)
}

// In writes v with its unit.
func In(u record.Unit, v float64) string { return strings.TrimSpace(Bare(u, v) + " " + Symbol(u)) }

// Value writes any value of the named field for a table.
func Value(name string, v record.Value) string {
	n, isNumber := v.Num()
	switch f, own := record.FieldNamed(name); {
	case !v.Present():
		return Missing
	case !isNumber:
		return v.String()
	case IsIdentifier(name):
		return v.String()
	case own:
		return Bare(f.Unit(), n)
	}
	return Bare(record.Plain, n)
}

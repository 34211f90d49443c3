// Package dialect holds what the engines' readers have in common: how their programs write values,
// commands, settings and trouble.
package dialect

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// Units of memory.
const (
	MiB = 1 << 20
	GiB = 1 << 30
)

var sizeUnits = []struct {
	name  string
	bytes float64
}{{"GiB", GiB}, {"MiB", MiB}, {"KiB", 1 << 10}, {"TiB", 1 << 40}, {"GB", 1e9}, {"MB", 1e6}, {"KB", 1e3}, {"TB", 1e12}, {"B", 1}}

// Size reads a size such as "21.5 GiB" at the start of b, in bytes. It needs the unit.
func Size(b []byte) (float64, bool) {
	v, n := scan.Measure(b)
	rest := scan.SkipSpace(b[n:])
	for _, u := range sizeUnits {
		if n > 0 && scan.HasPrefix(rest, u.name) {
			return v * u.bytes, v >= 0 && v < 1e12
		}
	}
	return 0, false
}

// SizeAfter returns the Size that follows a phrase, or 0.
func SizeAfter(b []byte, phrase string) float64 {
	rest, found := scan.After(b, phrase)
	if size, ok := Size(rest); found && ok {
		return size
	}
	return 0
}

// Count reads a whole number at the start of b, whose thousands may be set off by commas.
// It returns the number and its length, or 0.
func Count(b []byte) (int, int) {
	v, n := scan.Int(b)
	for n > 0 && n < 15 && n < len(b) && b[n] == ',' {
		group, width := scan.Int(b[n+1:])
		if width != 3 {
			break
		}
		v, n = v*1000+group, n+4
	}
	return v, n
}

// Number returns the number that is the whole of s. The decimal mark may be a comma.
func Number[T scan.Chars](s T) (float64, bool) {
	v, n := scan.Measure(s)
	return v, n > 0 && n == len(s)
}

// MeanAndSpread splits "12.3 ± 0.4" into its two numbers; sd is "" if there is no second. What stands
// between them may be anything that a console's code page made of the sign. A remark in brackets is no spread.
func MeanAndSpread(cell string) (mean, sd string) {
	const numeral = "0123456789.,"
	rest := strings.TrimLeft(cell, numeral)
	mean = cell[:len(cell)-len(rest)]
	i := strings.IndexAny(rest, "0123456789")
	if i < 0 || strings.ContainsAny(rest[:i], "(%") {
		return mean, ""
	}
	rest = rest[i:]
	return mean, rest[:len(rest)-len(strings.TrimLeft(rest, numeral))]
}

// Scalar returns a printed value as a number or a boolean where it is one, else as text.
func Scalar(b []byte) record.Value {
	if v, n := scan.Float(b); n > 0 && n == len(b) {
		return record.Num(v)
	}
	switch string(b) {
	case "true", "True":
		return record.Flag(true)
	case "false", "False":
		return record.Flag(false)
	}
	return record.Str(string(b))
}

// Whole returns the whole number in v, or 0.
func Whole(v record.Value) int {
	if n, _ := v.Num(); n > 0 && n < 1<<31 {
		return int(n)
	}
	return 0
}

// Intact reports whether the bare number that ends l can be trusted: the line has its newline,
// or the number has all the decimals that its program prints, or it is the count 0.
func Intact[T scan.Chars](l *text.Line, number T, decimals int) bool {
	if !l.Unended {
		return true
	}
	if decimals == 0 {
		return string(number) == "0"
	}
	mark := len(number) - decimals - 1
	return mark > 0 && (number[mark] == '.' || number[mark] == ',')
}

// Duration is scan.Duration, also where a console's code page has mangled the µ of "512.3µs".
func Duration(b []byte) (seconds float64, width int) {
	if seconds, width = scan.Duration(b); width > 0 {
		return seconds, width
	}
	v, n := scan.Measure(b)
	unit, _ := Word(b[n:])
	if n == 0 || len(unit) < 2 || unit[len(unit)-1] != 's' || unit[0] < utf8.RuneSelf && unit[0] != '?' {
		return 0, 0
	}
	return v / 1e6, n + len(unit)
}

// Stamp returns the timestamp that is at the start of s, or none.
func Stamp(s string) clock.Stamp {
	stamp, _ := clock.Parse([]byte(s))
	return stamp
}

// Word returns the first word of b and what follows it.
func Word(b []byte) (word, rest []byte) {
	b = scan.SkipSpace(b)
	i := 0
	for i < len(b) && b[i] != ' ' && b[i] != '\t' {
		i++
	}
	return b[:i], scan.SkipSpace(b[i:])
}

// Has reports whether s stands in b.
func Has(b []byte, s string) bool { return bytes.Contains(b, []byte(s)) }

// ModelName returns a model's path or repository without its folder and extension.
// A folder of the Hugging Face cache gives the repository's name, not the revision's.
func ModelName(path string) string {
	path = strings.TrimRight(strings.ReplaceAll(path, `\`, "/"), "/")
	path, _, _ = strings.Cut(path, "/snapshots/")
	name := path[strings.LastIndexByte(path, '/')+1:]
	if strings.HasPrefix(name, "models--") {
		name = name[strings.LastIndex(name, "--")+2:]
	}
	return strings.TrimSuffix(name, ".gguf")
}

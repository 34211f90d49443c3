// Package dialect holds what the engines' readers have in common: how their programs write values,
// commands, settings and trouble.
package dialect

import (
	"bytes"
	"strings"

	"tokscope/internal/input/text"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// SizeAfter returns the Size that follows a phrase, or 0.
func SizeAfter(b []byte, phrase string) float64 {
	rest, found := scan.After(b, phrase)
	if size, ok := scan.Size(rest); found && ok {
		return size
	}
	return 0
}

// Scalar returns a printed value as a number or a boolean where it is one, else as text.
func Scalar(b []byte) record.Value {
	if scan.IsLongInteger(b) {
		return record.Integer(string(b))
	}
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

// HasAny reports whether one of the texts stands in b.
func HasAny(b []byte, texts ...string) bool {
	for _, s := range texts {
		if Has(b, s) {
			return true
		}
	}
	return false
}

// ModelName returns a model's path or repository without its folder, its extension and the number of its first part.
// A folder of the Hugging Face cache gives the repository's name, not the revision's.
func ModelName(path string) string {
	path = strings.TrimRight(strings.ReplaceAll(path, `\`, "/"), "/")
	if !strings.HasSuffix(path, ".gguf") {
		path, _, _ = strings.Cut(path, "/snapshots/")
	}
	name := path[strings.LastIndexByte(path, '/')+1:]
	if strings.HasPrefix(name, "models--") {
		name = name[strings.LastIndex(name, "--")+2:]
	}
	name, _, _ = strings.Cut(name, "-00001-of-")
	return strings.TrimSuffix(strings.TrimSuffix(name, ".gguf"), ".bin")
}

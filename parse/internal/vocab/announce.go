package vocab

import (
	"bytes"
	"unicode"

	"tokscope/internal/model/scan"
)

// Notice shows the interpreter a line that is no row of its reader. One such as "Model: heron-7b"
// or "=== Benchmarking heron-7b ===" names the model of the runs below it.
func (in *Interpreter) Notice(line []byte) {
	const longest = 120
	if len(line) > longest || in.sink.Engine {
		return
	}
	i := 0
	for i < len(line) && !scan.IsLetter(line[i]) {
		i++
	}
	if i < len(line) && announcing[line[i]|0x20] {
		if model := announcedModel(line[i:]); len(model) > 0 {
			in.announced = string(model)
		}
	}
}

// announcing has the first letters of the words that announcedModel knows.
var announcing = [256]bool{'m': true, 'b': true, 't': true, 'r': true, 'l': true, 'u': true, 'e': true}

func announcedModel(b []byte) []byte {
	var lower [len("benchmarking")]byte
	_, end := nextWord(b, 0)
	switch string(scan.Lower(lower[:], b[:end])) {
	case "model":
		end = 0
	case "benchmarking", "benchmark", "testing", "running", "loading", "using", "evaluating":
	default:
		return nil
	}
	verb := scan.Lower(lower[:], b[:end])
	rest := scan.SkipSpace(b[end:])
	named := len(rest) > len("model") && bytes.EqualFold(rest[:len("model")], []byte("model")) && !scan.IsLetter(rest[len("model")])
	if named {
		rest = bytes.TrimLeft(rest[len("model"):], "*")
	}
	labelled := named && scan.HasPrefix(rest, ":")
	name, _, _ := bytes.Cut(bytes.TrimLeft(rest, ":* `'\""), []byte(" ("))
	name = bytes.TrimRight(name, ".…=-*#: `'\"")
	const mostWords = 5
	switch spaces := bytes.Count(name, []byte(" ")); {
	case bytes.ContainsAny(name, ",|=") || bytes.Contains(name, []byte(": ")):
	case labelled && spaces < mostWords && bytes.ContainsFunc(name, unicode.IsLetter): // lscpu has "Model: 106"
		return name
	case spaces == 0 && len(name) > 0 && scan.IsLetter(name[0]) && bytes.ContainsAny(name, "0123456789") &&
		(named && end > 0 || string(verb) == "benchmarking" && !IsSubject(string(name)) && !Knows(string(name))):
		return name
	}
	return nil
}

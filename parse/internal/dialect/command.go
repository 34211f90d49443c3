package dialect

import (
	"bytes"
	"slices"

	"tokscope/internal/input/text"
	"tokscope/internal/model/record"
)

// Command returns the command on l, with the lines that a backslash continues it onto, and the number of the last.
func Command(l *text.Line) (command []byte, last int) {
	command, last = l.Text, l.Number
	for next := range l.Ahead() {
		head, goesOn := bytes.CutSuffix(command, []byte(`\`))
		if !goesOn {
			break
		}
		if len(next.Text) > 0 {
			command, last = bytes.Join([][]byte{head, next.Text}, []byte(" ")), next.Number
		}
	}
	return command, last
}

// Option returns the value that a command line gives to one of the named options.
func Option(command []byte, names ...string) record.Value {
	for word, rest := Word(command); len(word) > 0; word, rest = Word(rest) {
		name, value, joined := bytes.Cut(word, []byte("="))
		if !joined {
			value, _ = Word(rest)
		}
		if slices.Contains(names, string(name)) {
			return Scalar(bytes.Trim(value, "\"'`"))
		}
	}
	return record.Value{}
}

// Package stack finds the innermost cause in a stack trace.
package stack

import (
	"bytes"

	"tokscope/internal/model/scan"
)

// PythonStart is the first line of a Python traceback.
const PythonStart = "Traceback (most recent call last):"

// CausedBy returns the cause that a line of a Java or C# trace names, or nil.
func CausedBy(line []byte) []byte {
	line = scan.SkipSpace(line)
	for _, opening := range [...]string{"Caused by: ", "---> "} {
		if cause, ok := bytes.CutPrefix(line, []byte(opening)); ok {
			return cause
		}
	}
	return nil
}

// IsPythonException reports whether a line that follows a traceback's frames names its exception.
func IsPythonException(line []byte) bool {
	name, _, _ := bytes.Cut(line, []byte(":"))
	return len(name) > 0 && (scan.IsLetter(name[0]) || name[0] == '_') && bytes.IndexByte(name, ' ') < 0 && !bytes.Equal(name, bytes.ToUpper(name))
}

// Cause returns the line of a whole trace that names its innermost cause, or nil for a text of one line.
// Python prints that cause first, and the others last.
func Cause(trace []byte) []byte {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(trace), []byte("\n"))
	if len(rest) == 0 {
		return nil
	}
	isPython := bytes.Contains(first, []byte(PythonStart))
	cause := first
	for line := range bytes.SplitSeq(rest, []byte("\n")) {
		if isPython && IsPythonException(line) {
			return bytes.TrimSpace(line)
		}
		if inner := CausedBy(line); inner != nil {
			cause = inner
		}
	}
	return bytes.TrimSpace(cause)
}

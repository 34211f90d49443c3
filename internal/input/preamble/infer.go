package preamble

import (
	"bytes"

	"tokscope/internal/model/scan"
)

// longestInferred is how much of a message Infer looks at.
const longestInferred = 300

// Infer returns scan.Error if the words of a message say that something failed, else scan.NoLevel.
// Use it only for a line that states no level. A word does not count where it is denied or counted
// as none ("no errors", "0 failed", "errors=0"), or is a part of a name, a path or an option.
func Infer(message []byte) scan.Level {
	b := message[:min(len(message), longestInferred)]
	for i := 0; i < len(b); {
		if !scan.IsLetter(b[i]) {
			i++
			continue
		}
		start := i
		for i < len(b) && scan.IsLetter(b[i]) {
			i++
		}
		if i-start >= len("oom") && isFailureWord(b, start, i) && !isInName(b, start, i) && !isDenied(b[:start], b[i:]) &&
			!scan.HasPrefix(scan.SkipSpace(b), `echo "`) { // a CI system prints a script before it runs it
			return scan.Error
		}
	}
	return scan.NoLevel
}

func isFailureWord(b []byte, start, end int) bool {
	word, after := b[start:end], b[end:]
	if len(word) > len("Error") && isUpper(word[0]) && (end == len(b) || b[end] == ':') && scan.HasAnySuffix(word, "Error", "Exception") {
		return true
	}
	if !failureInitials[word[0]|0x20] {
		return false
	}
	var lower [len("segmentation")]byte
	switch string(scan.Lower(lower[:], word)) {
	case "error", "fatal", "failed", "failure", "panic", "segfault", "crashed", "refused", "corrupt", "corrupted", "unhandled", "uncaught":
		return true
	case "errors", "failures":
		return start > 1 && scan.IsDigit(b[start-2]) // "3 errors"
	case "out":
		return scan.HasPrefix(after, " of memory")
	case "oom":
		return scan.HasPrefix(after, "-kill")
	case "segmentation", "protection":
		return scan.HasPrefix(after, " fault")
	case "permission":
		return scan.HasPrefix(after, " denied")
	case "core":
		return scan.HasPrefix(after, " dumped")
	case "space":
		return scan.HasPrefix(after, " left on device")
	case "timed":
		return scan.HasPrefix(after, " out")
	case "cannot":
		return start == 0 || bytes.HasSuffix(b[:start], []byte(": "))
	}
	return false
}

var failureInitials = [256]bool{'c': true, 'e': true, 'f': true, 'o': true, 'p': true, 'r': true, 's': true, 't': true, 'u': true}

// isInName reports whether b[start:end] is a part of something like error.log, --on-error or error_page.
func isInName(b []byte, start, end int) bool {
	if isUpper(b[start]) && end-start > len("failure") {
		return start > 0 && b[start-1] == '/' // a class, which may have its package before it
	}
	if start > 0 && (bytes.IndexByte([]byte(`/\_-.$`), b[start-1]) >= 0 || scan.IsDigit(b[start-1])) {
		return true
	}
	if end == len(b) || scan.HasPrefix(b[end:], "-kill") {
		return false
	}
	return bytes.IndexByte([]byte(`/\_-(`), b[end]) >= 0 || scan.IsDigit(b[end]) || b[end] == '.' && end+1 < len(b) && scan.IsLetter(b[end+1])
}

// isDenied reports whether the words around a failure's word say that there was none.
func isDenied(before, after []byte) bool {
	if rest := bytes.TrimLeft(after, `"'`); len(rest) > 0 && (rest[0] == '=' || rest[0] == ':') {
		value := bytes.TrimLeft(rest[1:], ` "'<`)
		var lower [len("false")]byte
		n := 0
		for n < len(value) && (scan.IsLetter(value[n]) || scan.IsDigit(value[n])) {
			n++
		}
		switch string(scan.Lower(lower[:], value[:n])) {
		case "0", "none", "null", "nil", "false", "no", "ok":
			return true
		}
	}
	if scan.HasAnyPrefix(after, " rate", " log", " handl", " report") {
		return true
	}
	before = bytes.TrimRight(before, " ")
	for range 2 { // "0 failed", "0 tests failed"
		i := bytes.LastIndexAny(before, " ([,:;")
		var lower [len("without")]byte
		switch string(scan.Lower(lower[:], before[i+1:])) {
		case "0", "no", "not", "zero", "without", "if", "on", "non", "ignore":
			return true
		}
		if i < 1 || before[i] != ' ' || i+1 == len(before) || !scan.IsLetter(before[i+1]) {
			break
		}
		before = before[:i]
	}
	return false
}

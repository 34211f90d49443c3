package failure

import (
	"bytes"

	"tokscope/internal/input/preamble"
	"tokscope/internal/input/text"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/dialect"
)

// longestLine is how much of a line is searched. An error's words come early, and a dump of a request can be megabytes.
const longestLine = 4096

// A message is a line without what loggers put before it.
type message struct {
	line  []byte // the whole of it, as far as it is searched
	body  []byte // its end, with no indentation
	level scan.Level
}

func readMessage(l *text.Line) message {
	const longestPrefix = 160
	line := l.Text[:min(len(l.Text), longestLine)]
	p := preamble.Read(l)
	m := message{line: line, body: line[min(p.End, len(line)):], level: p.Level}
	if scan.HasAnyPrefix(scan.SkipSpace(line), "Error", "error", "panic", "fatal", "Fatal", `File "`, "Traceback") {
		m.body = line // these words are a part of the message
	}
	if at := exceptionAt(line); at >= 0 && at < p.End {
		m.body, m.level = line[at:], scan.NoLevel // its message begins like a preamble
	}
	// vLLM's "[core.py:390] ", then torch.distributed's "[rank0]: ", then an exception group's "| ".
	if at := bytes.Index(m.body[:min(len(m.body), longestPrefix)], []byte(".py:")); at >= 0 {
		if _, digits := scan.Int(m.body[at+4:]); digits > 0 && scan.HasPrefix(m.body[at+4+digits:], "]") {
			m.body = m.body[at+5+digits:]
		}
	}
	m.body = scan.SkipSpace(m.body)
	if scan.HasPrefix(m.body, "[rank") {
		_, m.body, _ = bytes.Cut(m.body, []byte("]:"))
	}
	m.body = bytes.TrimLeft(m.body, " \t|│")
	return m
}

// exceptionSuffixes end the names of exceptions.
var exceptionSuffixes = []string{"Error", "Exception"}

// exceptionAt returns where "SomeError: ..." or "SomeError('...')" begins in b, or -1.
func exceptionAt(b []byte) int {
	for _, suffix := range exceptionSuffixes {
		for from := 0; ; {
			at := bytes.Index(b[from:], []byte(suffix))
			if at < 0 {
				break
			}
			start, end := from+at, from+at+len(suffix)
			for start > 0 && (isWordByte(b[start-1]) || b[start-1] == '.') {
				start--
			}
			isNamed := end-start > len(suffix)
			leads := start == 0 || isNamed && b[start-1] == ' ' && !bytes.HasSuffix(b[:start], []byte("except "))
			alone := start == 0 && isNamed && (end == len(b) || scan.HasAnyPrefix(b[end:], "('", `("`))
			if alone || leads && (scan.HasPrefix(b[end:], ": ") || isNamed && string(b[end:]) == ":") {
				return start
			}
			from = end
		}
	}
	return -1
}

// endsTraceback reports whether b, which follows a frame, names an exception of any name: "zmq.error.Again: ...".
func endsTraceback(b []byte) bool {
	name, _, _ := bytes.Cut(b, []byte(": "))
	name = bytes.TrimSuffix(name, []byte(":"))
	if bytes.ContainsFunc(name, func(r rune) bool { return r > 0x7f || !isWordByte(byte(r)) && r != '.' }) {
		return false
	}
	class := name[bytes.LastIndexByte(name, '.')+1:]
	if len(class) < 2 || !isUpper(class[0]) || bytes.Equal(class, bytes.ToUpper(class)) {
		return false
	}
	return len(class) < len(name) || bytes.ContainsFunc(class[1:], func(r rune) bool { return isUpper(byte(r)) })
}

// isCode reports whether b is a line of source code, as a traceback or a debugger prints it.
func isCode(b []byte) bool {
	_, digits := scan.Int(b)
	numbered := digits > 0 && scan.HasAnyPrefix(b[digits:], "   ", "\t")
	return numbered || scan.HasAnyPrefix(b, "raise ", "assert ", "except ", "return ", "-->", "---->", "❱")
}

// pythonFrame reads `File "/a/b.py", line 3, in f`, or a notebook's `File /a/b.py:3, in f(x)`, as "f (b.py:3)".
func pythonFrame(b []byte) (place string, ok bool) {
	_, rest, found := bytes.Cut(b, []byte("File "))
	if !found {
		return "", false
	}
	location, function, found := bytes.Cut(rest, []byte(" in "))
	path, line, quoted := bytes.Cut(location, []byte(`", line `))
	if !quoted {
		path, line, quoted = bytes.Cut(location, []byte(".py:"))
		path = append(bytes.Clone(path), ".py"...)
	}
	_, digits := scan.Int(line)
	if !quoted || digits == 0 {
		return "", false
	}
	place = string(nameAt(path[bytes.LastIndexAny(path, `/\"`)+1:])) + ":" + string(line[:digits])
	function = nameAt(function)
	if found && len(function) > 0 {
		place = string(function) + " (" + place + ")"
	}
	return place, true
}

// isNativeFrame reports whether b is a frame of a backtrace from gdb, glibc, macOS, PyTorch or Go, or a GPU's report of its kernel.
func isNativeFrame(b []byte) bool {
	numbered := len(b) > 1 && (scan.IsDigit(b[0]) || b[0] == '#' && scan.IsDigit(b[1]))
	return numbered && dialect.HasAny(b, " 0x", "+0x", ") at ") || dialect.HasAny(b, "[0x", " +0x") ||
		scan.HasAnyPrefix(b, "frame #", "Kernel Name: ", "current device: ", "goroutine ")
}

// shellReport returns the row for a shell's short report of a signal, or nil.
func shellReport(b []byte) *signature {
	switch {
	case string(b) == "Killed", scan.HasAnyPrefix(b, "Killed: 9", "zsh: killed"), dialect.HasAny(b, " Killed  ", " killed   "):
		return &killed
	case string(b) == "Aborted":
		return &aborted
	}
	return nil
}

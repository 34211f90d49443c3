package text

import (
	"bytes"

	"tokscope/internal/model/clock"
)

// prefixes is what the start of a source tells about its outer prefixes.
type prefixes struct {
	banner   bool // PowerShell's is among the lines
	grep     grepStyle
	services services
	wrapper  string // the shape of a wrapper's prefix, or ""
	// timeCells says that lines begin with the timestamp of a CSV row, in which ",250" is the next cell.
	timeCells bool
}

// peel sets l.Text, l.Stream, l.Instance and l.Time from l.Full. Prefixes stack in any order.
func (p prefixes) peel(l *Line) {
	b := l.Full
	if len(b) > 0 && b[len(b)-1] == '`' {
		if _, end := unticked(b); end > 0 {
			b, l.Full = b[:end], b[:end]
		}
	}
	if p.banner {
		b = peelBanner(b)
	}
	if p.grep.named || p.grep.numbered {
		b = p.grep.peel(l, b)
	}
	unwrapped := 0 // the length of the line with a wrapper's prefix
	for len(b) > 0 {
		if p.timeCells && commaAfterTime(b) > 0 {
			break
		}
		n := peelFixed(l, b)
		if n == 0 && p.services != nil {
			if name, width := composePrefix(b); p.services.has(name) {
				l.Stream, n = name, width
				l.Instance = name
				p.services = nil // a second one is a table's first column
			}
		}
		if n == 0 && p.wrapper != "" {
			n = wrapperLen(p.wrapper, b)
			unwrapped, p.wrapper = len(b), ""
		}
		if n == 0 {
			break
		}
		b = b[n:]
	}
	l.Wrapper = int32(max(unwrapped-len(b), 0))
	if isFence(b) {
		b = b[len(b):]
	}
	l.Text = b
}

// setTime notes the next timestamp from the left.
func (l *Line) setTime(s clock.Stamp) {
	l.InnerTime = s
	if l.Time.Form == clock.None {
		l.Time = s
	}
}

// commaAfterTime returns the length of a timestamp in whole seconds that begins b, with the comma that follows it, or 0.
func commaAfterTime(b []byte) int {
	comma := bytes.IndexByte(b[:min(len(b), len("2006-01-02 - 15:04:05,"))], ',')
	if _, n := clock.Parse(b[:max(comma, 0)]); n > 0 && n == comma {
		return n + 1
	}
	return 0
}

// hasTimeCells reports whether most of the lines that begin with a timestamp and a comma are rows, and not
// messages after milliseconds. These leave three digits, a space and more than a unit.
func hasTimeCells(lines []Line) bool {
	rows := 0
	for i := range lines {
		n := commaAfterTime(lines[i].Full)
		if n == 0 {
			continue
		}
		millis, message, _ := bytes.Cut(lines[i].Full[n:], []byte(" "))
		if len(millis) < 3 || len(bytes.Trim(millis[:3], "0123456789")) > 0 || len(message) <= len("MiB") {
			rows++
		} else {
			rows--
		}
	}
	return rows > 0
}

// peelFixed returns the length of a prefix of b that its shape alone gives away, or 0.
func peelFixed(l *Line, b []byte) int {
	switch c := b[0]; {
	case c == '>':
		return throughSpace(b, 1)
	case c == '`' && !isFence(b):
		start, _ := unticked(b)
		return start
	case c == '[':
		return peelBracket(l, b)
	case c == '(': // (APIServer pid=3646), from vLLM's and Ray's processes
		end := bytes.IndexByte(b[:min(len(b), 80)], ')')
		if end > 0 && bytes.Contains(b[:end], []byte(" pid=")) && throughSpace(b, end+1) > 0 {
			l.Stream = b[1:end]
			return throughSpace(b, end+1)
		}
	case isDigit(c) || len(b) > 15 && b[3] == ' ' && c >= 'A' && c <= 'S':
		return peelStamp(l, b)
	}
	return 0
}

// throughSpace returns the length of a prefix that ends at b[i:] with one space or with the line, or 0.
func throughSpace(b []byte, i int) int {
	switch {
	case i == len(b):
		return i
	case b[i] == ' ':
		return i + 1
	}
	return 0
}

func peelBracket(l *Line, b []byte) int {
	end := bytes.IndexByte(b[:min(len(b), 160)], ']')
	if end < 0 || throughSpace(b, end+1) == 0 {
		return 0
	}
	inner := b[1:end]
	switch stamp, n := clock.Parse(inner); {
	case n > 0 && n == len(inner):
		l.setTime(stamp)
	case bytes.HasPrefix(inner, []byte("pod/")):
		l.Stream = inner
		pod, _, _ := bytes.Cut(inner[len("pod/"):], []byte("/"))
		l.Instance = pod
	case len(inner) == 10 && inner[0] == '1' && len(bytes.Trim(inner, "0123456789")) == 0:
		stamp, _ = clock.Unix(inner)
		l.setTime(stamp)
	default:
		return 0
	}
	return throughSpace(b, end+1)
}

// peelStamp peels a timestamp, and what Kubernetes or a journal puts after it.
func peelStamp(l *Line, b []byte) int {
	stamp, n := clock.Parse(b)
	if n == 0 || throughSpace(b, n) == 0 {
		return 0
	}
	i := throughSpace(b, n)
	rest := b[i:]
	if len(rest) > 0 && (rest[0] == ',' || rest[0] == ';') {
		return 0 // the first cell of a row
	}
	l.setTime(stamp)
	if len(rest) >= 8 && (string(rest[:8]) == "stdout F" || string(rest[:8]) == "stderr F") {
		return max(i, throughSpace(b, i+8))
	}
	syslog := !isDigit(b[0])
	if !syslog && (stamp.Form != clock.Dated || b[10] != 'T') {
		return i
	}
	// "host unit[pid]: ", where the host may be missing, and after syslog's stamp the pid may.
	for word, start := 0, i; word < 2 && start < len(b); word++ {
		end := start
		for end < len(b) && b[end] != ' ' {
			end++
		}
		unit, ok := bytes.CutSuffix(b[start:end], []byte(":"))
		if ok && (hasPID(unit) || syslog && word == 1) {
			l.Stream = unit
			if word == 1 && l.Instance == nil {
				l.Instance = b[i : start-1]
			}
			return throughSpace(b, end)
		}
		start = end + 1
	}
	return i
}

func hasPID(unit []byte) bool {
	name, ok := bytes.CutSuffix(unit, []byte("]"))
	trimmed := bytes.TrimRight(name, "0123456789")
	return ok && len(trimmed) > 1 && len(trimmed) < len(name) && trimmed[len(trimmed)-1] == '['
}

// jobPrefixLen returns the length of "JOB\tSTEP\t" before a CI timestamp, as `gh run view --log` prints, or 0.
func jobPrefixLen(b []byte) int {
	_, rest, _ := bytes.Cut(b, []byte("\t"))
	_, rest, _ = bytes.Cut(rest, []byte("\t"))
	if _, n := clock.Parse(rest); n == len("2026-01-02T03:04:05.1234567Z") && rest[n-1] == 'Z' && throughSpace(rest, n) > 0 {
		return len(b) - len(rest)
	}
	return 0
}

// PrefixLen returns the length of the outer prefixes that a line's shape alone gives away.
func PrefixLen(line []byte) int {
	var l Line
	rest := line
	for len(rest) > 0 {
		n := peelFixed(&l, rest)
		if name, width := composePrefix(rest); n == 0 && isReplica(name) {
			n = width
		}
		if n == 0 {
			break
		}
		rest = rest[n:]
	}
	return len(line) - len(rest)
}

package redact

import (
	"bytes"
	"net/netip"
	"slices"
	"strings"
)

// findAddress finds an IP address that could identify a machine.
func (p *pass) findAddress(i, end int) int {
	const longestGroup = 4
	if end-i > longestGroup || p.at(i-1) == '.' && isDigit(p.at(i-2)) {
		return 0
	}
	addressEnd := ipv4End
	if p.line[end] == ':' {
		addressEnd = ipv6End
	}
	to := addressEnd(p.line, i)
	if to == 0 {
		return 0
	}
	addr, err := netip.ParseAddr(string(p.line[i:to]))
	if err != nil || addr.IsLoopback() || addr.IsUnspecified() || !bytes.ContainsAny(p.line[i:to], "0123456789") {
		return 0
	}
	p.hide(i, to, ipAddress)
	return to
}

func ipv4End(line []byte, i int) int {
	if !isDigit(line[i]) {
		return 0
	}
	to := span(line, i, ".")
	if to-i < len("1.1.1.1") || bytes.Count(line[i:to], []byte(".")) != 3 || isElapsedClock(line[i:]) || isVersion(line, i, to) {
		return 0
	}
	return to
}

func ipv6End(line []byte, i int) int {
	to := span(line, i, ":")
	if to-i > 2 && line[to-1] == ':' && line[to-2] != ':' {
		to--
	}
	if bytes.Count(line[i:to], []byte(":")) < 3 && !bytes.Contains(line[i:to], []byte("::")) {
		return 0
	}
	return to
}

// isElapsedClock knows llama.cpp's clock, such as 1.33.122.194, by its widths and the level after it.
func isElapsedClock(b []byte) bool {
	to := span(b, 0, ".")
	if to < len("0.00.000.000") || b[to-4] != '.' || b[to-8] != '.' || b[to-11] != '.' {
		return false
	}
	rest := bytes.TrimLeft(b[to:min(len(b), to+8)], " ")
	return len(rest) > 0 && strings.IndexByte("IWED", rest[0]) >= 0 && (len(rest) == 1 || rest[1] == ' ')
}

func isVersion(line []byte, i, to int) bool {
	before := strings.ToLower(string(bytes.TrimRight(line[max(0, i-16):i], ` :="'(`)))
	word := before[strings.LastIndexFunc(before, func(r rune) bool { return r < 'a' || r > 'z' })+1:]
	named := strings.HasSuffix(word, "version") || slices.Contains([]string{"ver", "driver", "build", "release", "cuda", "rocm", "cudnn", "sdk"}, word)
	if named && !bytes.HasPrefix(line[i:], []byte("192.168.")) {
		return true
	}
	afterName := i > 1 && isLetter(line[i-2]) && (line[i-1] == '-' || line[i-1] == '/' && bytes.HasSuffix(line[:to], []byte(".0")))
	return afterName || line[i] == '0' || bytes.HasSuffix(line[:i], []byte("=="))
}

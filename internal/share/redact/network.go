package redact

import (
	"bytes"
	"net/netip"
	"slices"
	"strings"

	"tokscope/internal/model/clock"
)

// addressAt finds an IP address that could identify a machine.
func addressAt(line []byte, i, end int) match {
	if end == len(line) || line[end] != '.' && line[end] != ':' || end-i > 4 || i > 1 && line[i-1] == '.' && isDigit(line[i-2]) {
		return match{}
	}
	to := span(line, i, ".")
	if line[end] == ':' {
		to = span(line, i, ":")
		if to-i > 2 && line[to-1] == ':' && line[to-2] != ':' {
			to--
		}
		if bytes.Count(line[i:to], []byte(":")) < 3 && !bytes.Contains(line[i:to], []byte("::")) {
			return match{}
		}
	} else if bytes.Count(line[i:to], []byte(".")) != 3 || isClock(line, i, to) || isVersion(line, i, to) {
		return match{}
	}
	addr, err := netip.ParseAddr(string(line[i:to]))
	if err != nil || addr.IsLoopback() || addr.IsUnspecified() || !bytes.ContainsAny(line[i:to], "0123456789") {
		return match{}
	}
	return match{i, to, ipAddress}
}

// isClock knows llama.cpp's clock, such as 1.33.122.194, by its widths and the level after it.
func isClock(line []byte, i, to int) bool {
	if to-i < 12 || line[to-4] != '.' || line[to-8] != '.' || line[to-11] != '.' {
		return false
	}
	rest := to
	for rest < len(line) && (line[rest] == ' ' || line[rest] == 0x1b || escapeLen(line, rest) > 0) {
		rest += max(1, escapeLen(line, rest))
	}
	return rest < len(line) && strings.IndexByte("IWED", line[rest]) >= 0 && (rest+1 == len(line) || line[rest+1] == ' ')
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

// accountAt finds an e-mail address, or the user and host of a shell prompt or an ssh target.
func accountAt(line []byte, i int) [2]match {
	at := span(line[:min(len(line), i+65)], i, "_.+-")
	if at+1 >= len(line) || line[at] != '@' || i > 0 && line[i-1] == '/' {
		return [2]match{}
	}
	to := span(line, at+1, ".-")
	host, rest := line[at+1:to], line[to:min(len(line), to+80)]
	dot := bytes.LastIndexByte(host, '.')
	switch {
	case len(host) == 0 || !isLetter(host[0]) && dot < 0:
	case dot > 0 && dot+2 < len(host) && isLetter(host[dot+1]) && isLetter(host[len(host)-1]):
		return [2]match{{i, to, mailAddress}}
	case dot > 0 && addressAt(line, at+1, span(line, at+1, "")).to > 0:
		return [2]match{{i, at, userName}, {at + 1, to, ipAddress}}
	case bytes.HasPrefix(rest, []byte(":~")), bytes.HasPrefix(rest, []byte(":/")), bytes.HasSuffix(line[:i], []byte("ssh ")),
		len(rest) > 0 && rest[0] == ' ' && bytes.ContainsAny(rest, "$%#") && len(bytes.Fields(line[:i])) <= 2:
		return [2]match{{i, at, userName}, {at + 1, to, hostName}}
	}
	return [2]match{}
}

// urlAfter finds the password and the host in a URL whose scheme is line[i:end].
func urlAfter(line []byte, i, end int) (found [2]match) {
	if !bytes.HasPrefix(line[end:], []byte("://")) || string(line[i:end]) == "file" {
		return found
	}
	from := end + len("://")
	if at := span(line, from, "_.-:%+~!$"); at < len(line) && line[at] == '@' {
		found[0], from = match{from, at, secret}, at+1
	}
	if to := span(line, from, "_.-"); isPrivateHost(line[from:to]) {
		found[1] = match{from, to, hostName}
	}
	return found
}

// publicHosts are named by the engines' own messages, and say nothing about who ran them.
var publicHosts = strings.Fields(`localhost github.com github.io githubusercontent.com huggingface.co hf.co ollama.com
	ollama.ai vllm.ai pytorch.org nvidia.com python.org apple.com example.com docker.internal`)

func isPrivateHost(host []byte) bool {
	name := "." + strings.ToLower(string(host))
	return bytes.ContainsFunc(host, func(r rune) bool { return r < 0x80 && isLetter(byte(r)) }) &&
		!slices.ContainsFunc(publicHosts, func(h string) bool { return strings.HasSuffix(name, "."+h) })
}

var (
	domainEnds    = strings.Fields("local lan internal intranet corp localdomain com net org edu gov io cloud de fr uk cn jp ru eu")
	packageStarts = strings.Fields("com org net java javax sun android kotlin scala self torch")
)

// domainAt finds a bare domain name, or the host in \\HOST\share.
func domainAt(line []byte, i, end int) match {
	if end == len(line) || i > 0 && (line[i-1] == '.' || line[i-1] == '-') {
		return match{}
	}
	to := span(line, i, ".-")
	if i >= 2 && string(line[i-2:i]) == `\\` && (i == 2 || strings.IndexByte(` "'=`, line[i-3]) >= 0) && to < len(line) && line[to] == '\\' {
		return match{i, to, hostName}
	}
	dot := bytes.LastIndexByte(line[i:to], '.')
	if dot < 0 || !isLetter(line[to-1]) || to < len(line) && (line[to] == '_' || line[to] == '(' || line[to] == '=') ||
		!slices.Contains(domainEnds, string(line[i+dot+1:to])) || slices.Contains(packageStarts, string(line[i:end])) || !isPrivateHost(line[i:to]) {
		return match{}
	}
	return match{i, to, hostName}
}

// journalHost finds HOST in "TIMESTAMP HOST unit[pid]: ", near the start of a line.
func journalHost(line []byte) match {
	for i := 0; i < min(len(line), 80); i++ {
		if i > 0 && line[i-1] != ' ' {
			continue
		}
		stamp, n := clock.Parse(line[i:])
		from := i + n + 1
		if n == 0 || stamp.Form == clock.TimeOfDay || from >= len(line) || line[from-1] != ' ' {
			continue
		}
		to := span(line, from, "_.-")
		rest, spaced := bytes.CutPrefix(line[to:], []byte(" "))
		unit, _, _ := bytes.Cut(rest, []byte(" "))
		if spaced && to > from && isPrivateHost(line[from:to]) &&
			(bytes.HasSuffix(unit, []byte("]:")) && unit[0] != '[' || !isDigit(line[i]) && bytes.HasSuffix(unit, []byte(":"))) {
			return match{from, to, hostName}
		}
	}
	return match{}
}

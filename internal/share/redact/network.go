package redact

import (
	"bytes"
	"slices"
	"strings"

	"tokscope/internal/model/clock"
	"tokscope/internal/model/scan"
)

// findAccount finds an e-mail address, or the user and host of an ssh target or of a prompt within a line.
func (p *pass) findAccount(i, _ int) int {
	const longestUser = 64
	if p.at(i-1) == '/' {
		return 0
	}
	at := span(p.line[:min(len(p.line), i+longestUser)], i, "_.+-")
	if p.at(at) != '@' {
		return 0
	}
	to := span(p.line, at+1, ".-")
	host, rest := p.line[at+1:to], p.line[to:]
	dot := bytes.LastIndexByte(host, '.')
	switch {
	case len(host) == 0 || !isLetter(host[0]) && dot < 0:
		return 0
	case dot > 0 && dot+2 < len(host) && isLetter(host[dot+1]) && isLetter(host[len(host)-1]):
		p.hide(i, to, mailAddress)
	case dot > 0 && p.findAddress(at+1, span(p.line, at+1, "")) > 0:
		p.hideName(i, at, userName)
	case hasPrefix(rest, ":~"), hasPrefix(rest, ":/"), hasSuffix(p.line[:i], "ssh "):
		p.hideName(i, at, userName)
		p.hideName(at+1, to, hostName)
	default:
		return 0
	}
	return to
}

// findShellPrompt finds USER@HOST where a line's text begins, after any decoration or name of an environment.
func (p *pass) findShellPrompt(start int) {
	const longestPrompt = 120
	head := p.line[start:min(len(p.line), start+longestPrompt)]
	sign := "@"
	at := bytes.IndexByte(head, '@')
	if at < 0 {
		sign = "㉿" // Kali's
		at = bytes.Index(head, []byte(sign))
	}
	if at <= 0 {
		return
	}
	from := at
	for from > 0 && head[from-1] < 0x80 && (isWordByte(head[from-1]) || head[from-1] == '.' || head[from-1] == '-') {
		from--
	}
	before := head[bytes.LastIndexByte(head[:from], ')')+1 : from]
	host := at + len(sign)
	to := span(head, host, "_.-")
	decorated := !bytes.ContainsFunc(before, func(r rune) bool { return r < 0x80 && isWordByte(byte(r)) })
	if decorated && from < at && to > host && isLetter(head[host]) && isLetter(head[from]) && !isDepthOfTest(head[host:to]) {
		p.hideName(start+from, start+at, userName)
		p.hideName(start+host, start+to, hostName)
	}
}

// isDepthOfTest reports whether what follows an "@" is a benchmark's depth, as in pp512@d4096.
func isDepthOfTest(b []byte) bool { return b[0] == 'd' && isFigure(b[1:]) }

// findURL finds the password and the host in a URL whose scheme is line[i:end].
func (p *pass) findURL(i, end int) int {
	if !hasPrefix(p.line[end:], "://") || string(p.line[i:end]) == "file" {
		return 0
	}
	from := end + len("://")
	if at := span(p.line, from, "_.-:%+~!$*"); p.at(at) == '@' {
		p.hide(from, at, secret)
		from = at + 1
	}
	to := span(p.line, from, "_.-")
	if !isPrivateHost(p.line[from:to]) {
		return from
	}
	p.hideName(from, to, hostName)
	return to
}

// hideHosts hides the names in a list such as "a:8080,b:8080", and leaves URLs and addresses to their own rules.
func (p *pass) hideHosts(from int) (found bool) {
	for {
		to := span(p.line, from, "_.-")
		if name := p.line[from:to]; isPrivateHost(name) && !isFigure(name) && !hasPrefix(name, "0x") && !hasPrefix(p.line[to:], "://") && p.at(to) != '=' {
			p.hideName(from, to, hostName)
			found = true
		}
		from = span(p.line, to, ":") + 1
		if p.at(from-1) != ',' {
			return found
		}
	}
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
	domainEnds = wordSet("local lan internal intranet corp localdomain com net org edu gov io cloud de fr uk cn jp ru eu")
	// longDomainEnds are also ends of file names or of dotted words, so a name that has one needs three parts.
	longDomainEnds = wordSet("ai app au be biz br ca ch co cz dev dk es fi hk hu ie il info it kr me mx nl no nz ro se sg tech tr tw ua us xyz za")
	packageStarts  = wordSet("com org net java javax sun android kotlin scala self torch logger log logging os np")
)

// findDomain finds a bare domain name, or the host in \\HOST\share.
func (p *pass) findDomain(i, end int) int {
	if p.at(i-1) == '.' || p.at(i-1) == '-' {
		return 0
	}
	to := span(p.line, i, ".-")
	if !isLetter(p.at(to-1)) && p.at(to) != '\\' {
		return 0
	}
	name := p.line[i:to]
	ending := name[bytes.LastIndexByte(name, '.')+1:]
	dots := bytes.Count(name, []byte("."))
	isShare := hasSuffix(p.line[:i], `\\`) && (i == 2 || strings.IndexByte(` "'=`, p.at(i-3)) >= 0) && p.at(to) == '\\'
	isDomain := (dots > 0 && domainEnds[string(ending)] || dots > 1 && longDomainEnds[string(ending)]) &&
		strings.IndexByte("_(=", p.at(to)) < 0 && !packageStarts[string(p.line[i:end])] && isPrivateHost(name)
	if !isShare && !isDomain {
		return 0
	}
	p.hideName(i, to, hostName)
	return to
}

// findNCCLHost finds HOST in "HOST:pid:tid [0] NCCL ".
func (p *pass) findNCCLHost(i, _ int) int {
	to := span(p.line, i, "_.-")
	if p.at(to) != ':' || !isDigit(p.at(to+1)) || !bytes.Contains(p.line[to:min(len(p.line), to+40)], []byte("] NCCL ")) {
		return 0
	}
	p.hideName(i, to, hostName)
	return to
}

// findJournalHost finds HOST in "TIMESTAMP HOST unit[pid]: ", near the start of a line.
func (p *pass) findJournalHost() {
	const latestStart = 80
	line := p.line
	for i := range min(len(line), latestStart) {
		if i > 0 && line[i-1] != ' ' {
			continue
		}
		stamp, n := clock.Parse(line[i:])
		from := i + n + 1
		if n == 0 || stamp.Form == clock.TimeOfDay || p.at(from-1) != ' ' {
			continue
		}
		to := span(line, from, "_.-")
		rest, spaced := bytes.CutPrefix(line[to:], []byte(" "))
		unit := firstWord(rest)
		isUnit := hasSuffix(unit, "]:") && unit[0] != '[' || !isDigit(line[i]) && hasSuffix(unit, ":")
		if spaced && isUnit && isPrivateHost(line[from:to]) && scan.LevelNamed(line[from:to]) == 0 {
			p.hideName(from, to, hostName)
		}
		return
	}
}

package preamble

import (
	"bytes"

	"tokscope/internal/model/scan"
)

// letter takes "E" or "E/Tag" for the level, where it leads the message or follows two numbers.
func (s *scanner) letter(start int, word []byte) bool {
	alone := len(word) == 1
	pronoun := word[0] == 'I' && start == 0
	if alone && (s.numbers == 2 || s.leads && s.Time.Present() && !pronoun) || !alone && s.leads && isLower(word[len(word)-1]) {
		s.Level = scan.LevelOfLetter(word[0])
		if s.Level != scan.NoLevel {
			s.End = start + min(len(word), 2)
		}
	}
	return s.Level != scan.NoLevel
}

// level takes the word b[start:end] for the level, if it is set apart as one: in capitals, in
// brackets, or by a colon where it leads the message.
func (s *scanner) level(start, end int) bool {
	b := s.b
	word := b[start:end]
	if len(word) == 1 || len(word) > 2 && word[1] == '/' {
		return s.letter(start, word)
	}
	bracketed := start > 0 && (b[start-1] == '[' || b[start-1] == '<' || b[start-1] == '|')
	colon := bytes.IndexByte(word, ':')
	if colon >= 0 {
		if named := scan.LevelNamed(word[colon+1:]); bracketed && named != scan.NoLevel { // [core:error]
			s.Level, s.End = named, end
			return true
		}
		word, end = word[:colon], start+colon
	}
	if colon >= 0 && len(word) > 3 && isUpper(word[len(word)-1]) { // production.ERROR:
		word = word[bytes.LastIndexByte(word, '.')+1:]
	} else if slash := bytes.IndexByte(word, '/'); slash > 0 && isUpper(word[slash-1]) { // WARNING/MainProcess
		word = word[:slash]
	}
	level := scan.LevelNamed(word)
	if level == scan.NoLevel || inSentence(b[:start]) {
		return false
	}
	if colon >= 0 && !s.leads && !isUpper(word[len(word)-1]) && bytes.HasSuffix(b[:start], []byte(": ")) {
		s.Level = level // in "main.c:12: error: ...", what comes first is a part of the message
		return true
	}
	rest := bytes.TrimLeft(b[end:], " ")
	closed := len(rest) > 0 && (rest[0] == ']' || rest[0] == '>' || rest[0] == '|')
	padded := len(b)-end-len(rest) > 1 || end < len(b) && b[end] == '\t'
	if !isUpper(word[len(word)-1]) && (!bracketed || !closed) && (!s.leads || colon < 0 && !padded && !closed && !bytes.HasPrefix(rest, []byte("- "))) {
		return false
	}
	s.Level, s.End = level, end
	return true
}

// priority reads the "<11>" that a syslog line may begin with, and the version after it.
func (s *scanner) priority() {
	if s.b[0] != '<' {
		return
	}
	priority, n := scan.Int(s.b[1:])
	if n == 0 || !scan.HasPrefix(s.b[1+n:], ">") || scan.LevelOfPriority(priority) == scan.NoLevel {
		return
	}
	s.Level, s.End = scan.LevelOfPriority(priority), n+len("<>")
	if scan.HasPrefix(s.b[s.End:], "1 ") {
		s.structured, s.End = true, s.End+len("1 ")
	}
}

// skipSyslogHeader passes over what RFC 5424 puts between the time and the message: the host,
// the program, its process, the message's id and any data in brackets.
func (s *scanner) skipSyslogHeader() {
	const fields = len([...]string{"<11>1", "time", "host", "program", "process", "id"})
	rest := s.b
	for range fields {
		_, rest, _ = bytes.Cut(rest, []byte(" "))
	}
	for scan.HasPrefix(rest, "[") {
		_, rest, _ = bytes.Cut(rest, []byte("]"))
	}
	s.End = len(s.b) - len(scan.SkipSpace(bytes.TrimPrefix(rest, []byte("-"))))
}

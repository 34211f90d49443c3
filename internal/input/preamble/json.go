package preamble

import (
	"bytes"
	"slices"

	"tokscope/internal/model/scan"
)

// messageKeys are those under which loggers write a message, in lower case, the surest first.
var messageKeys = []string{"message", "msg", "@message", "@mt", "@m", "short_message", "textpayload", "log_message", "event", "log", "body", "text"}

// sureMessageKeys is how many of messageKeys mean a message even in an object that has no level.
const sureMessageKeys = 8

var levelKeys = []string{"level", "lvl", "severity", "levelname", "loglevel", "log.level", "log_level", "level_name", "severity_text", "severitytext", "@l", "@level"}

// MessageRank returns the place of a key among those for a message, the surest first, or -1.
// A key that is not sure names the message only beside a level.
func MessageRank[T scan.Chars](key T) (rank int, sure bool) {
	var lower [len("short_message")]byte
	rank = slices.Index(messageKeys, string(scan.Lower(lower[:], key)))
	return rank, rank >= 0 && rank < sureMessageKeys
}

// IsLevelKey reports whether loggers write a level under a key.
func IsLevelKey[T scan.Chars](key T) bool {
	var lower [len("severity_text")]byte
	return slices.Contains(levelKeys, string(scan.Lower(lower[:], key)))
}

// OfJSON returns the message of a line that is one JSON object, with its escapes as written, and
// the level that the line states. The message is nil if it has none.
func OfJSON(b []byte) (message []byte, level scan.Level) {
	best, isSure, depth := len(messageKeys), false, 0
	for i := 0; i < len(b); i++ {
		switch b[i] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"':
			key, _ := scan.Quoted(b[i:])
			i += len(key) + 1
			value, isKey := scan.Cut(b[min(i+1, len(b)):], ":")
			if !isKey || depth > 2 || len(value) == 0 {
				continue
			}
			if stated := levelUnder(key, value); level == scan.NoLevel {
				level = stated
			}
			if rank, sure := MessageRank(key); depth == 1 && rank >= 0 && rank < best && value[0] == '"' {
				best, isSure = rank, sure
				message, _ = scan.Quoted(value)
			}
		}
	}
	if len(message) == 0 || !isSure && level == scan.NoLevel {
		return nil, level
	}
	return bytes.TrimSuffix(message, []byte(`\n`)), level
}

// PriorityKey is the key of a syslog priority in journald's JSON.
const PriorityKey = "PRIORITY"

func levelUnder(key, value []byte) scan.Level {
	if value[0] == '"' {
		value, _ = scan.Quoted(value)
	}
	n, digits := scan.Int(value)
	switch {
	case string(key) == PriorityKey && digits > 0:
		return scan.LevelOfPriority(n)
	case !IsLevelKey(key):
		return scan.NoLevel
	case digits > 0:
		return scan.LevelOfNumber(float64(n))
	}
	return scan.LevelNamed(value)
}

package mlx

import (
	"bytes"

	"tokscope/internal/model/scan"
)

// An entry is a line of Python's logging after its time: "- LOGGER - LEVEL - [ID] - MESSAGE", where
// the logger and the id may be missing.
type entry struct {
	logger, message []byte
	level           scan.Level
}

func readEntry(b []byte) (e entry, ok bool) {
	separator := []byte(" - ")
	b = bytes.TrimPrefix(b, []byte("- "))
	word, rest, _ := bytes.Cut(b, separator)
	if scan.LevelNamed(word) == scan.NoLevel {
		e.logger = word
		word, rest, _ = bytes.Cut(rest, separator)
	}
	if id, message, found := bytes.Cut(rest, separator); found && scan.HasPrefix(id, "[") && bytes.HasSuffix(id, []byte("]")) {
		rest = message
	}
	e.level, e.message = scan.LevelNamed(word), rest
	return e, e.level != scan.NoLevel && len(rest) > 0
}

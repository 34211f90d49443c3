package text

import (
	"bytes"
	"errors"
	"io"
)

// MaxLines is the limit on the lines of one source, empty ones included.
const MaxLines = 200_000_000

// ErrTooManyLines is the refusal of a source past MaxLines.
var ErrTooManyLines = errors.New("it has more than 200 million lines, which is the limit")

// CheckLines refuses a blob past MaxLines at once, where a scan would first spend minutes on it.
func CheckLines(blob Blob) error { return checkLines(blob, MaxLines) }

func checkLines(blob Blob, limit int64) error {
	if blob.Size() <= limit {
		return nil
	}
	// Counting reads the whole blob, so it is spared one whose samples are far from the limit.
	const samples, sampleSize, margin = 64, 4 << 10, 2
	var buffer []byte
	var sampled, newlines int64
	for k := range int64(samples) {
		var err error
		if buffer, err = readMore(blob, blob.Size()*k/samples, buffer[:0], sampleSize); err != nil {
			return err
		}
		sampled += int64(len(buffer))
		newlines += int64(bytes.Count(buffer, []byte("\n")))
	}
	if margin*newlines*blob.Size()/sampled < limit {
		return nil
	}
	_, err := io.CopyBuffer(&lineLimit{room: limit}, io.NewSectionReader(blob, 0, blob.Size()), make([]byte, 4*defaultChunk))
	return err
}

// NewLineLimit returns a writer that fails once it has been given more than MaxLines, as by a pipe that never ends.
func NewLineLimit() io.Writer { return &lineLimit{room: MaxLines} }

type lineLimit struct{ room int64 }

func (l *lineLimit) Write(p []byte) (int, error) {
	l.room -= int64(bytes.Count(p, []byte("\n")))
	if l.room < 0 {
		return 0, ErrTooManyLines
	}
	return len(p), nil
}

package text

import (
	"bytes"
	"context"
	"errors"
)

// MaxLines is the limit on the lines of one source, empty ones included.
const MaxLines = 200_000_000

// ErrTooManyLines is the refusal of a source past MaxLines.
var ErrTooManyLines = errors.New("it has more than 200 million lines, which is the limit")

// CheckLines refuses a blob past MaxLines at once, where a scan would first spend minutes on it.
func CheckLines(ctx context.Context, blob Blob) error { return checkLines(ctx, blob, MaxLines) }

func checkLines(ctx context.Context, blob Blob, limit int64) error {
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
	newlines = 0
	for offset := int64(0); offset < blob.Size() && ctx.Err() == nil; offset += int64(len(buffer)) {
		var err error
		if buffer, err = readMore(blob, offset, buffer[:0], 4*defaultChunk); err != nil {
			return err
		}
		newlines += int64(bytes.Count(buffer, []byte("\n")))
		if newlines > limit {
			return ErrTooManyLines
		}
	}
	return ctx.Err()
}

package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

// A chunker cuts a blob into batches.
type chunker struct {
	blob     Blob
	splitter *splitter
	growing  bool // more may be appended, so the chunk that reaches the end is left for later
	offset   int64
	cut      int64 // where a batch must end, at the start of a line
	size     int
	maxLine  int
	inLong   bool // within a line over maxLine
}

// next fills b, and reports whether there was anything left.
func (c *chunker) next(b *batch) bool {
	if c.offset >= c.blob.Size() {
		return false
	}
	b.offset, b.raw, b.piece, b.err = c.offset, b.raw[:0], Whole, nil
	b.err = c.fill(b)
	if b.err != nil {
		c.offset = c.blob.Size()
		return true
	}
	if c.growing && b.offset+int64(len(b.raw)) == c.blob.Size() {
		c.offset = c.blob.Size()
		return false
	}
	c.offset += int64(len(b.raw))
	b.end = position{offset: c.offset, inLong: c.inLong}
	return true
}

func (c *chunker) fill(b *batch) error {
	for want := min(c.size, c.maxLine); ; want = min(want*2, c.maxLine+1) {
		end := c.blob.Size()
		if b.offset < c.cut {
			end = c.cut
		}
		var err error
		if b.raw, err = readMore(c.blob, b.offset, b.raw, int(min(int64(want), end-b.offset))); err != nil {
			return err
		}
		atEnd := b.offset+int64(len(b.raw)) == end
		if c.inLong {
			b.piece = Middle
			if end := bytes.IndexByte(b.raw, '\n'); end >= 0 {
				b.raw, atEnd = b.raw[:end+1], true
			}
			if atEnd {
				b.piece, c.inLong = Last, false
			}
			return nil
		}
		if atEnd {
			return nil
		}
		if end := c.splitter.lastBreak(b.raw); end > 0 {
			b.raw = b.raw[:end]
			return nil
		}
		if len(b.raw) <= c.maxLine {
			continue
		}
		if end := bytes.LastIndexByte(b.raw, '\n'); end >= 0 {
			b.raw = b.raw[:end+1]
		} else {
			b.piece, c.inLong = First, true
		}
		return nil
	}
}

// readMore extends buf, which holds the blob from offset on, to want bytes or to the blob's end.
func readMore(blob Blob, offset int64, buf []byte, want int) ([]byte, error) {
	have := len(buf)
	want = int(min(int64(want), blob.Size()-offset))
	buf = slices.Grow(buf, want-have)[:want]
	n, err := blob.ReadAt(buf[have:], offset+int64(have))
	switch {
	case have+n == want:
		return buf, nil
	case errors.Is(err, io.EOF):
		return nil, errors.New("the file became shorter while it was open")
	}
	return nil, fmt.Errorf("the file can no longer be read: %w", err)
}

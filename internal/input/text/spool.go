package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

var errSpool = errors.New("could not be unpacked")

// spool copies r into a new blob. A stream that breaks off keeps what came before.
// Unless it is needed for unpacking more, the blob is incomplete once u is only counting.
func (u *unpacker) spool(name string, r io.Reader, needed bool) (File, error) {
	s, err := NewSpool(u.opts.Spool)
	if err != nil {
		return File{}, fmt.Errorf("%w: %w", errSpool, err)
	}
	f := File{Name: name}
	if u.buffer == nil {
		u.buffer = make([]byte, defaultChunk)
	}
	for ended := false; !ended; {
		n, err := fill(r, u.buffer)
		u.room -= int64(n)
		if u.room < 0 {
			return f, ErrTooLarge
		}
		if u.isBomb() {
			return f, errBomb
		}
		u.onlyCounting = u.onlyCounting || u.mayBeEndless()
		if u.onlyCounting && !needed {
			n = 0
		}
		if _, err := s.Write(u.buffer[:n]); err != nil || u.ctx.Err() != nil {
			return f, fmt.Errorf("%w: %w", errSpool, errors.Join(err, u.ctx.Err()))
		}
		ended = err != nil
		if ended && !errors.Is(err, io.EOF) {
			f.Damage = fmt.Sprintf("The packed file is cut off or damaged (%v); the text before that is kept.", err)
		}
	}
	if f.Blob, err = s.Blob(); err != nil {
		return f, fmt.Errorf("%w: %w", errSpool, err)
	}
	return f, nil
}

// fill is io.ReadFull, but keeps the end of a stream apart from a stream that is cut off.
func fill(r io.Reader, buf []byte) (n int, err error) {
	for n < len(buf) && err == nil {
		var more int
		more, err = r.Read(buf[n:])
		n += more
	}
	return n, err
}

// NewSpool returns a spool from open or, where that is nil, one in memory.
func NewSpool(open func() (Spool, error)) (Spool, error) {
	if open == nil {
		return &memorySpool{}, nil
	}
	return open()
}

type memorySpool struct{ bytes.Buffer }

func (m *memorySpool) Blob() (Blob, error) { return bytes.NewReader(m.Bytes()), nil }

// Counted returns a blob that tells progress, which may be nil, how much of it has been read.
func Counted(blob Blob, progress func(done int64)) Blob {
	return &countedBlob{Blob: blob, progress: progress}
}

type countedBlob struct {
	Blob
	progress func(done int64)
	done     int64
}

func (c *countedBlob) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.Blob.ReadAt(p, offset)
	c.done += int64(n)
	if c.progress != nil {
		c.progress(min(c.done, c.Size()))
	}
	return n, err
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

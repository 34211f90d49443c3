package text

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
)

const (
	defaultChunk = 256 << 10
	// HeadSize is how much of the start of a source tells its layout.
	HeadSize = 256 << 10
)

var errChanged = errors.New("the file has changed since it was read")

// Options adjust a scan. No result depends on ChunkSize.
type Options struct {
	ChunkSize int // 0 for the usual
	HeadSize  int // 0 for the usual
	Cores     int // that split lines; 0 for all
	// Head is given the lines in that start, before any is visited.
	Head func([]Line)
	// Mark may set Line.Marks. It is called from several goroutines.
	Mark func(*Line)
	// Try, if set, reads a sample with a scanner. It settles whether lines were wrapped, and whether a prefix is a wrapper's.
	Try func(s *Scanner, sample Blob) Trial
	// Progress is told how many bytes are done, after each chunk.
	Progress func(done int64)

	maxLine int
}

// A Scanner goes through the lines of a blob that may still grow. The zero Scanner is at the
// start, and a copy goes on by itself from the same place.
type Scanner struct {
	splitter *splitter // nil until the start has been read
	at       position
	index    []Mark
}

// A position lies between two batches.
type position struct {
	offset   int64
	lines    int    // that have ended
	inLong   bool   // within a line over MaxLine
	instance string // of the last line
}

// Advance visits, in order, the new lines of blob on which nothing that is appended can have any effect.
// blob must begin with the bytes of the last call's.
func (s *Scanner) Advance(ctx context.Context, blob Blob, opts Options, visit func(*Line)) error {
	if blob.Size() <= int64(cmp.Or(opts.HeadSize, HeadSize)) {
		return nil
	}
	return s.scan(ctx, blob, true, blob.Size(), opts, visit)
}

// Finish visits the rest of the lines, as if the source ended with blob, and returns that source. It does not move s.
func (s Scanner) Finish(ctx context.Context, blob Blob, opts Options, visit func(*Line)) (*Source, error) {
	s.index = slices.Clip(s.index)
	if err := s.scan(ctx, blob, false, blob.Size(), opts, visit); err != nil {
		return nil, err
	}
	return s.Source(blob, s.index, s.at.lines), nil
}

// Scan calls visit for each line in order. Chunks are split and cleaned on all cores.
func (s *Source) Scan(ctx context.Context, opts Options, visit func(*Line)) error {
	scanned, err := Scanner{splitter: s.splitter.marking(opts.Mark)}.Finish(ctx, s.blob, opts, visit)
	if err == nil && s.index == nil {
		*s = *scanned
	}
	return err
}

func (s *Scanner) scan(ctx context.Context, blob Blob, growing bool, end int64, opts Options, visit func(*Line)) error {
	if err := s.Learn(blob, opts); err != nil {
		return err
	}
	p := pipeline{
		chunker: chunker{
			blob: blob, splitter: s.splitter, growing: growing, cut: end, offset: s.at.offset, inLong: s.at.inLong,
			size: cmp.Or(opts.ChunkSize, defaultChunk), maxLine: cmp.Or(opts.maxLine, MaxLine),
		},
		splitter: s.splitter,
		parallel: cmp.Or(opts.Cores, min(runtime.GOMAXPROCS(0), 8)),
		numbered: s.at,
	}
	defer p.wait()
	for s.at.offset < end {
		b, err := p.next()
		if b == nil || err != nil {
			return err
		}
		if b.end.lines > MaxLines {
			return ErrTooManyLines
		}
		if b.piece == Whole || b.piece == First {
			s.index = append(s.index, Mark{b.lines[0].Number, b.offset})
		}
		for i := range b.lines {
			visit(&b.lines[i])
		}
		s.at = b.end
		if opts.Progress != nil {
			opts.Progress(s.at.offset)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		p.spare = append(p.spare, b)
	}
	return nil
}

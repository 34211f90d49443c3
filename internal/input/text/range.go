package text

import (
	"context"
	"slices"
)

// These let several scanners each read a range of one blob.

// Learn reads the start of the source for its layout, unless that has been done.
func (s *Scanner) Learn(blob Blob, opts Options) (err error) {
	if s.splitter == nil {
		s.splitter, err = learn(blob, opts)
	}
	return err
}

// IsPlain reports whether Learn found the lines to be whole.
func (s *Scanner) IsPlain() bool { return s.splitter.wrap == nil && s.splitter.doubt == "" }

// BreakBefore returns where a line begins shortly before offset, if one does.
func (s *Scanner) BreakBefore(blob Blob, offset int64) (int64, bool) {
	const reach = 16 << 10
	start := max(offset-reach, 0)
	before, err := readMore(blob, start, nil, int(offset-start))
	at := s.splitter.lastBreak(before)
	return start + int64(at), err == nil && at > 0
}

// ScanTo visits the lines up to an offset that BreakBefore gave, or to the end.
func (s *Scanner) ScanTo(ctx context.Context, blob Blob, offset int64, opts Options, visit func(*Line)) error {
	return s.scan(ctx, blob, false, offset, opts, visit)
}

// SkipTo goes on from an offset that BreakBefore gave, and numbers the lines as if none had been skipped.
func (s *Scanner) SkipTo(offset int64) { s.at.offset = offset }

// Lines returns how many lines have been visited.
func (s *Scanner) Lines() int { return s.at.lines }

// Index returns the marks of the batches that have been visited from an offset on.
func (s *Scanner) Index(offset int64) []Mark {
	return slices.DeleteFunc(slices.Clone(s.index), func(m Mark) bool { return m.Offset < offset })
}

// Source returns the source in blob, given the marks of all its batches and the number of its lines.
func (s *Scanner) Source(blob Blob, index []Mark, lines int) *Source {
	return &Source{blob: blob, splitter: s.splitter, index: index, lines: lines}
}

package text

import (
	"io"
	"sort"
	"strings"
)

// A Blob is seekable bytes: a file, or a browser's Blob. A *bytes.Reader is one.
type Blob interface {
	io.ReaderAt
	Size() int64
}

// A Source is the text of one log, as Unpack leaves it: UTF-8, with lines that
// end in a newline. It is not safe for concurrent use.
type Source struct {
	blob     Blob
	splitter *splitter
	index    []Mark // from the first complete Scan
	lines    int

	// The batch last read, which is split only as far as lines have been asked for.
	cached      int // 1 + the index of its mark
	batch       batch
	cachedLines [][]byte
	rest        []byte
}

// A Mark is where a batch of lines begins.
type Mark struct {
	Line   int
	Offset int64
}

// NewSource returns the source in blob. Scan it once before asking for lines.
func NewSource(blob Blob) *Source { return &Source{blob: blob} }

// Blob returns the source's bytes.
func (s *Source) Blob() Blob { return s.blob }

// In returns the same source in another blob that has the same bytes.
func (s *Source) In(blob Blob) *Source {
	return &Source{blob: blob, splitter: s.splitter, index: s.index, lines: s.lines}
}

// Tail returns a text that ends as the Line.Text of line n did, or "" if the source can no longer be read.
func (s *Source) Tail(n int) string {
	line, _ := s.Line(n) // the Log tab says why
	return withoutClosingTicks(line)
}

// Doubt returns a sentence for the user if the source's lines may not have been split rightly, or "".
func (s *Source) Doubt() string { return s.splitter.doubt }

// Len returns the number of lines.
func (s *Source) Len() int { return s.lines }

// Line returns line n, counted from 1, cleaned as Line.Full is but with a space where it was
// redrawn. The later parts of a wrapped line are JoinedMark, and a line over MaxLine is cut.
// Lines near the last one asked for cost no reading.
func (s *Source) Line(n int) (string, error) {
	if n < 1 || n > s.lines {
		return "", nil
	}
	k := s.cached - 1
	if k < 0 || n < s.index[k].Line || k+1 < len(s.index) && n >= s.index[k+1].Line {
		k = sort.Search(len(s.index), func(k int) bool { return s.index[k].Line > n }) - 1
		if err := s.load(k); err != nil {
			return "", err
		}
	}
	i := n - s.index[k].Line
	for i >= len(s.cachedLines) && len(s.rest) > 0 {
		var line rawLine
		line, s.rest = s.splitter.cut(&s.batch, s.rest)
		s.cachedLines = append(s.cachedLines, line.text)
		for range line.count - 1 {
			s.cachedLines = append(s.cachedLines, []byte(JoinedMark))
		}
	}
	if i >= len(s.cachedLines) {
		return "", errChanged
	}
	return strings.ReplaceAll(string(s.cachedLines[i]), "\r", " "), nil
}

func (s *Source) load(k int) (err error) {
	end := s.blob.Size()
	if k+1 < len(s.index) {
		end = s.index[k+1].Offset
	}
	s.cached, s.cachedLines, s.batch.cleaned = 0, s.cachedLines[:0], s.batch.cleaned[:0]
	s.batch.raw, err = readMore(s.blob, s.index[k].Offset, s.batch.raw[:0], int(min(end-s.index[k].Offset, MaxLine)))
	if err == nil {
		s.cached, s.rest = k+1, s.batch.raw
	}
	return err
}

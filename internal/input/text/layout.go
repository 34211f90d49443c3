package text

import (
	"bytes"
	"cmp"
	"slices"
)

// judgedSize is how much of the start is read to choose between layouts.
const judgedSize = 48 << 10

// A splitter holds what was learnt from the start of a source.
type splitter struct {
	prefixes
	wrap     *wrapping // nil where lines are whole
	jobs     bool      // lines begin with a CI job and step
	indented bool      // the log is a block of indented code
	doubt    string    // about the layout, for the user
	mark     func(*Line)
}

// learn reads the start of the source, for the layout that one line cannot give away.
func learn(blob Blob, opts Options) (*splitter, error) {
	size := cmp.Or(opts.HeadSize, headSize)
	raw, err := readMore(blob, 0, nil, size)
	if err != nil {
		return nil, err
	}
	if len(raw) == size {
		raw = wholeLines(raw)
	}
	s, head := &splitter{}, &batch{raw: raw}
	s.banner = bytes.Contains(raw, []byte(bannerEnd))
	s.learnPrefixes(head)
	s.mark = opts.Mark
	figures := func() int { return s.figures(raw, opts.Figures) }
	s.learnWrapping(raw, figures)
	if s.wrap != nil {
		s.learnPrefixes(head)
	}
	s.split(head)
	if opts.Figures != nil {
		s.learnWrapper(head.lines, figures)
	}
	if opts.Head != nil {
		opts.Head(head.lines)
	}
	return s, nil
}

// wholeLines returns b without a last line that has no end, unless that is its only one.
func wholeLines(b []byte) []byte {
	if end := bytes.LastIndexByte(b, '\n'); end > 0 {
		return b[:end+1]
	}
	return b
}

// learnPrefixes finds the prefixes of head, each in lines that have been peeled of those before it.
func (s *splitter) learnPrefixes(head *batch) {
	s.prefixes, s.jobs, s.indented = prefixes{banner: s.banner}, false, false
	s.split(head)
	s.jobs = slices.ContainsFunc(head.lines, func(l Line) bool { return jobPrefixLen(l.Full) > 0 })
	s.indented = isIndented(head.lines)
	if s.jobs || s.indented {
		s.split(head)
	}
	s.grep = learnGrep(head.lines)
	if s.grep != (grepStyle{}) {
		s.split(head)
	}
	s.services, s.timeCells = learnServices(head.lines), hasTimeCells(head.lines)
}

// figures returns what count makes of the start of head as s now splits it, or 0 if there is no count.
func (s *splitter) figures(head []byte, count func(*Scanner, Blob) int) int {
	if count == nil {
		return 0
	}
	if len(head) > judgedSize {
		head = wholeLines(head[:judgedSize])
	}
	return count(&Scanner{splitter: s}, bytes.NewReader(head))
}

// marking returns the same layout with another function to mark lines, or nil if s is.
func (s *splitter) marking(mark func(*Line)) *splitter {
	if s == nil {
		return nil
	}
	marked := *s
	marked.mark = mark
	return &marked
}

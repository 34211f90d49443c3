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
	size := cmp.Or(opts.HeadSize, HeadSize)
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
	try := func() Trial { return s.try(raw, opts.Try) }
	s.learnWrapper(head, try)
	s.learnWrapping(raw, try)
	if s.wrap != nil {
		s.learnPrefixes(head)
		s.learnWrapper(head, try)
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

// A Trial is what the readers make of a sample.
type Trial struct {
	Figures     int // how many they take from it
	Records     int // in how many measurements
	Lines       int // that are not empty
	EngineLines int // how many lines an engine's reader knows
}

// try returns what read makes of the start of head as s now splits it. read may be nil.
func (s *splitter) try(head []byte, read func(*Scanner, Blob) Trial) Trial {
	if read == nil {
		return Trial{}
	}
	return read(&Scanner{splitter: s}, bytes.NewReader(cutTo(head, judgedSize)))
}

// cutTo returns the whole lines in the first size bytes of b, or all of a shorter b.
func cutTo(b []byte, size int) []byte {
	if len(b) > size {
		return wholeLines(b[:size])
	}
	return b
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

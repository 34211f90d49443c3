package jsondoc

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
)

const (
	mostSteps    = 4096
	mostBranches = 16
	headSize     = 24
	// padding lets whole words be loaded at the end of a line.
	padding = "\n                       "
)

// A linePattern reads those of JSON Lines that differ from an earlier one only in their scalars, with
// no tree built. It is a trie of the text between the scalars.
type linePattern struct {
	root   step
	steps  int
	misses int // lines since the last that fitted

	line     []byte // padded
	scalars  []scalarSpan
	path     []*step
	unescape []byte
}

// A step is the text that leads up to a scalar, or through a list, or to the end of the line.
type step struct {
	text       string
	head, mask [headSize / 8]uint64 // the start of text
	member     *member              // nil at the end of the line
	isList     bool
	list       record.Value
	next       []*step
}

// A scalarSpan is a scalar's place in the line.
type scalarSpan struct {
	start, end int32
	kind       scalarKind
	number     float64
}

type scalarKind uint8

const (
	numberScalar scalarKind = iota
	textScalar
	escapedScalar
	wordScalar
	listScalar
)

// fit reports whether b is like a line that was learnt, and notes its scalars.
func (s *linePattern) fit(line []byte) bool {
	s.line = append(append(s.line[:0], line...), padding...)
	b, scalars, path := s.line, s.scalars[:0], s.path[:0]
	for at, i := &s.root, 0; ; {
		window := (*[headSize]byte)(b[i:])
		w0, w1, w2 := binary.LittleEndian.Uint64(window[:]), binary.LittleEndian.Uint64(window[8:]), binary.LittleEndian.Uint64(window[16:])
		branches := at.next
		at = nil
		for _, t := range branches {
			if (w0&t.mask[0]^t.head[0])|(w1&t.mask[1]^t.head[1])|(w2&t.mask[2]^t.head[2]) == 0 &&
				(len(t.text) <= headSize || scan.HasPrefix(b[i:], t.text)) && (t.isList || b[i+len(t.text)] != '[' && b[i+len(t.text)] != '{') {
				at = t
				break
			}
		}
		if at == nil {
			return false
		}
		i += len(at.text)
		if at.member == nil {
			s.scalars, s.path = scalars, path
			return i == len(line)
		}
		h := scalarSpan{start: int32(i), end: int32(i), kind: listScalar}
		if !at.isList && !h.read(b) {
			return false
		}
		scalars, path, i = append(scalars, h), append(path, at), int(h.end)
	}
}

// read finds the end of the scalar at h.start in a padded line.
func (h *scalarSpan) read(b []byte) bool {
	i, end := int(h.start), len(b)-len(padding)
	switch c := b[i]; {
	case c == '"':
		for i++; i < end; i += 8 {
			w := binary.LittleEndian.Uint64(b[i:])
			if stops := scan.Zeros(w^'"'*scan.Ones) | scan.Zeros(w^'\\'*scan.Ones); stops != 0 {
				i += bits.TrailingZeros64(stops) >> 3
				break
			}
		}
		if i < end && b[i] == '"' && i-int(h.start) <= maxString {
			h.end, h.kind = int32(i+1), textScalar
			return true
		}
		n, _ := stringEnd(b[h.start:end])
		h.end, h.kind = h.start+int32(n+1), escapedScalar
		return n > 0
	case scan.IsLetter(c):
		for !endsWord(b[i]) {
			i++
		}
		_, ok := wordValue(b[h.start:i])
		h.end, h.kind = int32(i), wordScalar
		return ok
	}
	v, n := scan.Float(b[i:])
	h.end, h.kind, h.number = int32(i+n), numberScalar, v
	if scan.IsLongInteger(b[i : i+n]) {
		h.kind = wordScalar
	}
	return n > 0
}

// put gives w's row the values of the line that fitted.
func (s *linePattern) put(w *walker) {
	for i, at := range s.path {
		switch h := &s.scalars[i]; h.kind {
		case numberScalar:
			w.in.Number(w.column(at.member), h.number)
		case textScalar:
			if h.end-h.start > int32(len(`""`)) {
				w.in.Cell(w.column(at.member), s.line[h.start+1:h.end-1])
			}
		case escapedScalar:
			s.unescape = unescape(s.unescape[:0], s.line[h.start+1:h.end-1])
			w.in.Cell(w.column(at.member), s.unescape)
		case wordScalar:
			v, _ := wordValue(s.line[h.start:h.end])
			w.putValue(at.member, v)
		case listScalar:
			w.putValue(at.member, at.list)
		}
	}
}

// A leaf is a scalar or a list of a row that has been read.
type leaf struct {
	member *member
	isList bool
	list   record.Value
}

// leaves returns the values of an object in order, or nil if it holds a table.
func (w *walker) leaves(o *format.JSON) []leaf {
	if holdsObjects(o) {
		return nil
	}
	var all []leaf
	w.eachValue(o, w.rootFor(""), func(m *member, j *format.JSON) {
		all = append(all, leaf{m, j.Shape == format.Array, valueOf(j)})
	})
	return all
}

// wantsMore reports whether a line that did not fit is worth learning.
func (s *linePattern) wantsMore() bool { return s.steps < mostSteps && s.misses < mostSteps/16 }

// learn adds the line that last failed to fit, which has those leaves.
func (s *linePattern) learn(leaves []leaf) {
	b, at, from := s.line, &s.root, 0
	for _, l := range leaves {
		start := valueStart(b, from)
		if start < 0 || (b[start] == '[') != l.isList {
			return
		}
		next, h := step{member: l.member}, scalarSpan{start: int32(start)}
		if l.isList {
			n := bytes.IndexByte(b[start:], ']') + 1
			if list := b[start : start+n]; n == 0 || bytes.Count(list, []byte(`"`))%2 != 0 || bytes.ContainsAny(list[1:], `[\'`) {
				return
			}
			start += n
			next.isList, next.list, h.end = true, l.list, int32(start)
		} else if !h.read(b) {
			return
		}
		at = s.branch(at, b[from:start], next)
		if at == nil {
			return
		}
		from = int(h.end)
	}
	if rest := b[from : len(b)-len(padding)]; len(leaves) > 0 && len(bytes.Trim(rest, "} ")) == 0 {
		s.branch(at, rest, step{})
	}
}

// valueStart returns where the next member's scalar or list begins, or -1 if anything but
// punctuation and names in double quotes comes first.
func valueStart(b []byte, i int) int {
	for named := false; i < len(b); i++ {
		switch c := b[i]; {
		case c == ' ' || c == ':':
		case c == '{' || c == '}' || c == ',':
			named = false
		case named:
			return i
		case c != '"':
			return -1
		default:
			n, _ := stringEnd(b[i:])
			if n < 0 {
				return -1
			}
			i, named = i+n, true
		}
	}
	return -1
}

// branch returns the step after at that has text, adding it if there is room.
func (s *linePattern) branch(at *step, text []byte, next step) *step {
	for _, t := range at.next {
		if t.text == string(text) {
			return t
		}
	}
	if len(at.next) == mostBranches {
		return nil
	}
	next.text = string(text)
	for i, c := range text[:min(len(text), headSize)] {
		next.head[i/8] |= uint64(c) << (i % 8 * 8)
		next.mask[i/8] |= 0xFF << (i % 8 * 8)
	}
	at.next, s.steps = append(at.next, &next), s.steps+1
	return &next
}

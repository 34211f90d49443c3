package jsondoc

import (
	"bytes"

	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
)

const (
	maxDepth = 200
	// An array of objects with more values than this is read as it comes, and not held.
	maxHeldInArray = 200_000
	// Past this many values in one document, which only lists of numbers reach, more are dropped.
	maxHeld  = 2_000_000
	poolSize = 1024
)

// A parser builds values from text that is pushed to it. It takes commas as spaces, since people
// and scripts leave them out and leave them in.
type parser struct {
	sink *format.Sink
	out  *walker
	line int

	frames   []frame
	stack    []format.JSON // the items of every open frame
	pool     []format.JSON // the items of closed ones
	closing  format.JSON
	held     int
	tooDeep  int // brackets open past maxDepth
	root     *key
	keys     keys
	arena    arena
	unescape []byte
}

// A frame is an open object or array.
type frame struct {
	shape     format.Shape
	key       *key // its name, or that of the array it is in
	member    *key // the last name read in it
	named     bool // member awaits its value
	line      int
	start     int // of its items in the stack
	heldFrom  int
	streaming bool          // an array whose items are read as they come
	scope     *record.Scope // of an object that encloses such an array
}

// An outcome is why feed stopped.
type outcome uint8

const (
	usedUp     outcome = iota // the text ended between two tokens
	closed                    // the outermost value ended
	unfinished                // the text ended inside a token
	invalid
)

// feed reads on from b, and returns what it did not use. Unless whole, b may end inside a word.
func (p *parser) feed(b []byte, whole bool) ([]byte, outcome) {
	for {
		for len(b) > 0 && (b[0] <= ' ' || b[0] == ',' || b[0] == ':') {
			b = b[1:]
		}
		if len(b) == 0 {
			return b, usedUp
		}
		var n int
		var o outcome
		switch c := b[0]; {
		case p.tooDeep > 0:
			n, o = p.skipToken(b)
		case c == '{':
			n, o = p.open(format.Object)
		case c == '[':
			n, o = p.open(format.Array)
		case c == '}' || c == ']':
			n, o = p.close(c)
		case c == '"' || c == '\'':
			n, o = p.quoted(b)
		default:
			n, o = p.word(b, whole)
		}
		b = b[n:]
		if o != usedUp {
			return b, o
		}
	}
}

func (p *parser) top() *frame { return &p.frames[len(p.frames)-1] }

func (f *frame) wantsName() bool { return f.shape == format.Object && !f.named }

func (p *parser) open(shape format.Shape) (int, outcome) {
	k := p.root
	if len(p.frames) > 0 {
		f := p.top()
		if f.wantsName() {
			return 0, invalid
		}
		if len(p.frames) == maxDepth {
			p.sink.Problem(p.line, "A JSON value nested more than 200 deep was skipped.")
			p.tooDeep, f.named = 1, false
			return 1, usedUp
		}
		k = f.key
		if f.shape == format.Object {
			k = f.member
		}
	}
	p.frames = append(p.frames, frame{shape: shape, key: k, line: p.line, start: len(p.stack), heldFrom: p.held})
	return 1, usedUp
}

func (p *parser) skipToken(b []byte) (int, outcome) {
	switch b[0] {
	case '{', '[':
		p.tooDeep++
	case '}', ']':
		p.tooDeep--
	case '"':
		end, _ := stringEnd(b)
		if end < 0 {
			return 0, unfinished
		}
		return end + 1, usedUp
	}
	return 1, usedUp
}

func (p *parser) quoted(b []byte) (int, outcome) {
	f := p.top()
	guess := &f.key.first
	if f.member != nil {
		guess = &f.member.next
	}
	isName := f.wantsName()
	if k := *guess; isName && k != nil && k.quoted != "" && scan.HasPrefix(b, k.quoted) {
		f.member, f.named = k, true
		return len(k.quoted), usedUp
	}
	end, plain := stringEnd(b)
	if end < 0 {
		return 0, unfinished
	}
	text := b[1:end]
	if !plain {
		p.unescape = unescape(p.unescape[:0], text)
		text = p.unescape
	}
	switch {
	case isName:
		if after := scan.SkipSpace(b[end+1:]); len(after) > 0 && after[0] != ':' {
			return 0, invalid
		}
		k := p.keys.lookUp(text)
		if k.quoted == "" && scan.HasPrefix(b[end+1:], ":") {
			k.quoted = string(b[:end+2])
		}
		*guess, f.member, f.named = k, k, true
	case f.member == nil:
		p.scalar(f, record.Str(p.arena.text(text)))
	default:
		if string(text) != f.member.lastText {
			f.member.lastText = p.arena.text(text)
		}
		p.scalar(f, record.Str(f.member.lastText))
	}
	return end + 1, usedUp
}

func (p *parser) word(b []byte, whole bool) (int, outcome) {
	f := p.top()
	if v, n := scan.Float(b); n > 0 && n < len(b) && endsWord(b[n]) && !f.wantsName() {
		if scan.IsLongInteger(b[:n]) {
			p.scalar(f, record.Integer(p.arena.text(b[:n])))
		} else {
			p.scalar(f, record.Num(v))
		}
		return n, usedUp
	}
	n := 0
	for n < len(b) && !endsWord(b[n]) {
		n++
	}
	word := b[:n]
	switch {
	case n == len(b) && !whole:
		return 0, unfinished
	case scan.HasPrefix(word, "//") && whole:
		return len(b), usedUp
	case string(word) == "..." || string(word) == "…": // where someone shortened a paste
		f.named = false
		return n, usedUp
	case f.wantsName():
		name, _, ok := bytes.Cut(word, []byte(":"))
		if _, digits := scan.Int(name); !ok || digits != len(name) { // Python prints {512: ...}
			return 0, invalid
		}
		f.member, f.named = p.keys.lookUp(name), true
		return len(name), usedUp
	}
	v, ok := wordValue(word)
	if !ok {
		return 0, invalid
	}
	p.scalar(f, v)
	return n, usedUp
}

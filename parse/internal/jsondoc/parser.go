package jsondoc

import (
	"bytes"

	"tokscope/internal/record"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/scan"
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
	root     key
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
		if b = b[n:]; o != usedUp {
			return b, o
		}
	}
}

func (p *parser) top() *frame { return &p.frames[len(p.frames)-1] }

func (f *frame) wantsName() bool { return f.shape == format.Object && !f.named }

func (p *parser) open(shape format.Shape) (int, outcome) {
	k := &p.root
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
		if k = f.key; f.shape == format.Object {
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
		p.scalar(f, record.Num(v))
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

func (p *parser) scalar(f *frame, v record.Value) {
	if j := p.push(f); j != nil {
		j.Line, j.EndLine, j.Shape, j.Value, j.Items = p.line, p.line, format.Scalar, v, nil
	}
}

// push makes room for an item of f and names it. It returns nil if there is no room.
func (p *parser) push(f *frame) *format.JSON {
	f.named = false
	if f.streaming {
		return nil
	}
	if p.held >= maxHeld && (len(p.stack)-f.start >= poolSize || len(p.frames) > 2 && f.shape == format.Array || p.held >= 2*maxHeld) {
		p.sink.Problem(p.line, "A JSON document holds more than 2 million values outside its tables; further ones were dropped.")
		return nil
	}
	p.held++
	n := len(p.stack)
	if n == cap(p.stack) {
		p.stack = append(p.stack, format.JSON{})
	}
	p.stack = p.stack[:n+1]
	j := &p.stack[n]
	if j.Key = ""; f.member != nil {
		j.Key = f.member.text
	}
	return j
}

func (p *parser) close(bracket byte) (int, outcome) {
	if (bracket == '}') != (p.top().shape == format.Object) {
		return 0, invalid
	}
	p.pop(true)
	if len(p.frames) == 0 {
		return 1, closed
	}
	return 1, usedUp
}

// pop closes the innermost frame. One that is not complete was cut off.
func (p *parser) pop(complete bool) {
	f := *p.top()
	p.frames = p.frames[:len(p.frames)-1]
	node := &p.closing
	*node = format.JSON{Line: f.line, EndLine: p.line, Shape: f.shape, Items: p.stack[f.start:]}
	p.stack = p.stack[:f.start]
	isRow := len(p.frames) > 0 && p.top().shape == format.Array && f.shape == format.Object
	switch {
	case isRow && !complete && f.scope == nil && !holdsObjects(node):
		// Half a row would count as a run, with figures missing.
	case len(p.frames) == 0 && f.shape == format.Array:
		for i := range node.Items {
			p.out.nestedRows(&node.Items[i])
		}
		p.pool = p.pool[:0]
	case len(p.frames) == 0, isRow && len(p.frames) == 1:
		p.out.top(node, f.scope, isRow)
		if len(p.stack) == 0 {
			p.pool = p.pool[:0]
		}
	case f.scope != nil:
		p.out.streamed(node, p.place(), f.scope)
	case isRow && p.top().streaming:
		p.out.streamed(node, p.place(), nil)
	default:
		p.keep(node, isRow)
		return
	}
	p.held = f.heldFrom
	if len(p.frames) > 0 {
		p.top().named = false
	}
}

// keep makes a closed node an item of its parent.
func (p *parser) keep(node *format.JSON, isRow bool) {
	if cap(p.pool)-len(p.pool) < len(node.Items) {
		p.pool = make([]format.JSON, 0, max(poolSize, len(node.Items)))
	}
	start := len(p.pool)
	p.pool = append(p.pool, node.Items...)
	parent := p.top()
	if j := p.push(parent); j != nil {
		node.Key, node.Items = j.Key, p.pool[start:len(p.pool):len(p.pool)]
		*j = *node
	}
	if isRow && p.held-parent.heldFrom > maxHeldInArray {
		at := p.place()
		for i := parent.start; i < len(p.stack); i++ {
			p.out.streamed(&p.stack[i], at, nil)
		}
		p.stack, p.held, parent.streaming = p.stack[:parent.start], parent.heldFrom, true
	}
}

// place returns where the innermost frame's items lie, giving each object around them a scope to
// fill when it closes.
func (p *parser) place() place {
	var at place
	for i := range p.frames {
		if f := &p.frames[i]; f.shape == format.Object {
			if f.scope == nil {
				f.scope = p.sink.NewScope(at.scope)
			}
			at.path, at.label, at.scope = join(at.path, at.label), f.member.text, f.scope
		}
	}
	if at.path == "" {
		at.path = at.label
	}
	return at
}

// dropLast forgets a number that the text ended on, since it may have lost digits.
func (p *parser) dropLast() {
	if n := len(p.stack); n > p.top().start && p.stack[n-1].Line == p.line && p.stack[n-1].Value.Type() == record.Number {
		p.stack = p.stack[:n-1]
	}
}

// cutOff closes every open frame, keeping what was read.
func (p *parser) cutOff() {
	for p.tooDeep = 0; len(p.frames) > 0; {
		p.pop(false)
	}
}

// discard forgets the open value.
func (p *parser) discard() {
	p.frames, p.stack, p.pool, p.held, p.tooDeep = p.frames[:0], p.stack[:0], p.pool[:0], 0, 0
}

func holdsObjects(j *format.JSON) bool {
	for i := range j.Items {
		if item := &j.Items[i]; j.Shape == format.Array && item.Shape == format.Object || holdsObjects(item) {
			return true
		}
	}
	return false
}

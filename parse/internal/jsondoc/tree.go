package jsondoc

import (
	"tokscope/internal/model/record"
	"tokscope/parse/internal/format"
)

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
	j.Key = ""
	if f.member != nil {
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

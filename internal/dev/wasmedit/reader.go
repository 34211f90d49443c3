package wasmedit

import (
	"encoding/binary"
	"slices"
)

func appendNumber(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

func appendSized(b, content []byte) []byte { return append(appendNumber(b, len(content)), content...) }

// A reader gives nothing once it has failed.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) take(n int) (taken []byte) {
	r.failed = r.failed || n < 0 || n > len(r.rest)
	if !r.failed {
		taken, r.rest = r.rest[:n], r.rest[n:]
	}
	return taken
}

// number reads an unsigned number, or a signed one that is not negative.
func (r *reader) number() int {
	n, size := binary.Uvarint(r.rest)
	r.failed = r.failed || size <= 0
	r.take(size)
	return int(n)
}

// positiveConstant reads a signed number, and fails if it is negative.
func (r *reader) positiveConstant() int {
	const signBit = 0x40
	start := r.rest
	n := r.number()
	r.failed = r.failed || start[len(start)-len(r.rest)-1]&signBit != 0
	return n
}

// skipNumber passes over a number of either sign.
func (r *reader) skipNumber() {
	last := slices.IndexFunc(r.rest, func(b byte) bool { return b < 0x80 })
	r.failed = r.failed || last < 0
	r.take(last + 1)
}

// accept takes prefix, if the rest begins with it.
func (r *reader) accept(prefix string) bool {
	ok := !r.failed && len(r.rest) >= len(prefix) && string(r.rest[:len(prefix)]) == prefix
	if ok {
		r.take(len(prefix))
	}
	return ok
}

// skipLocals passes over the declarations that begin a function's body.
func (r *reader) skipLocals() {
	for range r.number() {
		r.number() // a run of locals, and their type
		r.take(1)
	}
}

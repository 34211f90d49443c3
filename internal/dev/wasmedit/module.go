// Package wasmedit makes the binary that Go's linker writes for WebAssembly smaller and faster,
// without changing what it computes. What it does not recognise, it leaves as it is.
package wasmedit

import (
	"encoding/binary"
	"errors"
	"go/version"
	"os"
	"runtime"
	"slices"
)

const (
	headerSize  = 8
	codeSection = 10
	dataSection = 11
)

var errLayout = errors.New("the WebAssembly binary is not laid out as Go's linker is known to")

// testedReleases are the Go releases whose edited binary has passed the browser tests.
var testedReleases = []string{"go1.26"}

// Optimise returns the module with direct jumps and with its memory in one segment. It returns the
// module unchanged if this Go release is untested, or if $TOKSCOPE_WASMEDIT is "off".
func Optimise(module []byte) ([]byte, error) {
	if !enabled(runtime.Version(), os.Getenv("TOKSCOPE_WASMEDIT")) {
		return module, nil
	}
	return edit(module)
}

func enabled(goVersion, setting string) bool {
	return setting != "off" && slices.Contains(testedReleases, version.Lang(goVersion))
}

func edit(module []byte) ([]byte, error) {
	in := reader{rest: module}
	out := slices.Clone(in.take(headerSize))
	for len(in.rest) > 0 {
		id, section := in.take(1), in.take(in.number())
		ok := !in.failed
		switch {
		case ok && id[0] == codeSection:
			section, ok = rewriteCode(section)
		case ok && id[0] == dataSection:
			section, ok = joinSegments(section)
		}
		if !ok {
			return nil, errLayout
		}
		out = appendSized(append(out, id[0]), section)
	}
	return out, nil
}

func rewriteCode(section []byte) ([]byte, bool) {
	in := reader{rest: section}
	count := in.number()
	out := appendNumber(nil, count)
	for range count {
		body := in.take(in.number())
		if in.failed {
			return nil, false
		}
		if f, ok := parseFunction(body); ok {
			body = f.withDirectJumps()
		}
		out = appendSized(out, body)
	}
	return out, len(in.rest) == 0
}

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

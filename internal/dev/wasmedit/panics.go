package wasmedit

import (
	"bytes"
	"slices"
	"strings"
)

// neverResumed begins the names of the runtime's functions that come back only to unwind the stack.
var neverResumed = []string{"runtime.morestack", "runtime.sigpanic", "runtime.goPanic", "runtime.gopanic", "runtime.throw"}

// callsNeverResumed returns the code of a call to each such function.
func callsNeverResumed(names map[int]string) (calls []string) {
	for index, name := range names {
		if slices.ContainsFunc(neverResumed, func(prefix string) bool { return strings.HasPrefix(name, prefix) && !strings.Contains(name, ".func") }) {
			calls = append(calls, string(appendNumber([]byte(opI32Const+"\x00"+opCall), index))+copyStackPointer)
		}
	}
	return calls
}

// leaveAfter makes the function return straight after any of the calls. The browser's compiler otherwise takes
// each check for nil to rejoin the code around it, and saves every register there.
func (f function) leaveAfter(calls []string) {
	for i, p := range f.pieces {
		for k := range p.steps {
			s := &p.steps[k]
			if s.branch != unwindIf || !slices.ContainsFunc(calls, func(call string) bool { return bytes.HasSuffix(s.code, []byte(call)) }) {
				continue
			}
			s.code, s.branch = s.code[:len(s.code)-len(copyStackPointer)], leave
			if s.depth == 0 && i+1 < len(f.pieces) {
				f.pieces[i+1].resumable = f.pieces[i+1].startsWithCall()
			}
		}
	}
}

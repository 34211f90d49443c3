// Package wasmedit makes the binary that Go's linker writes for WebAssembly smaller and faster,
// without changing what it computes. A function whose layout it does not know keeps its jumps.
package wasmedit

import (
	"errors"
	"go/version"
	"os"
	"runtime"
	"slices"
)

const headerSize = 8

// The ids of the sections.
const (
	customSection   = 0
	importSection   = 2
	functionSection = 3
	exportSection   = 7
	elementSection  = 9
	codeSection     = 10
	dataSection     = 11
)

var errLayout = errors.New("the WebAssembly binary is not laid out as Go's linker is known to")

// testedReleases are the Go releases whose edited binary has passed the browser tests.
var testedReleases = []string{"go1.26"}

// Optimise returns the module with real loops, direct jumps, short addresses, like functions together and its memory in one
// segment. It drops the names that it groups them by; stack traces have their own. It returns the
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

func edit(binary []byte) ([]byte, error) {
	m, ok := parseModule(binary)
	if !ok {
		return nil, errLayout
	}
	memory, ok := joinSegments(m.section(dataSection))
	if !ok {
		return nil, errLayout
	}
	m.setSection(dataSection, memory)
	names := m.takeNames()
	m.editFunctions(callsNeverResumed(names))
	if len(names) > 0 && !m.groupAlike(names) {
		return nil, errLayout
	}
	return m.bytes(), nil
}

type module struct {
	header   []byte
	sections []section
}

type section struct {
	id      byte
	content []byte
}

func parseModule(binary []byte) (*module, bool) {
	in := reader{rest: binary}
	m := &module{header: in.take(headerSize)}
	for len(in.rest) > 0 && !in.failed {
		if id, content := in.take(1), in.take(in.number()); !in.failed {
			m.sections = append(m.sections, section{id[0], content})
		}
	}
	return m, !in.failed
}

func (m *module) bytes() []byte {
	out := slices.Clone(m.header)
	for _, s := range m.sections {
		out = appendSized(append(out, s.id), s.content)
	}
	return out
}

func (m *module) section(id byte) []byte {
	for _, s := range m.sections {
		if s.id == id {
			return s.content
		}
	}
	return nil
}

func (m *module) setSection(id byte, content []byte) {
	for i := range m.sections {
		if m.sections[i].id == id {
			m.sections[i].content = content
		}
	}
}

// importCount counts the imported functions, which are all that Go imports.
func (m *module) importCount() int {
	in := reader{rest: m.section(importSection)}
	return in.number()
}

func (m *module) bodies() [][]byte {
	in := reader{rest: m.section(codeSection)}
	bodies := make([][]byte, in.number())
	for i := range bodies {
		bodies[i] = in.take(in.number())
	}
	return bodies
}

func (m *module) editFunctions(lastCalls []string) {
	bodies := m.bodies()
	code := appendNumber(nil, len(bodies))
	for i, body := range bodies {
		if f, ok := parseFunction(body); ok {
			f.leaveAfter(lastCalls)
			body = withRelativeReturns(withShortAddresses(f.withDirectJumps()), functionAddress(i))
		}
		code = appendSized(code, body)
	}
	m.setSection(codeSection, code)
}

// takeNames removes the section of function names, and returns them by index.
func (m *module) takeNames() map[int]string {
	const functionNames = "\x04name\x01"
	names := map[int]string{}
	m.sections = slices.DeleteFunc(m.sections, func(s section) bool {
		in := reader{rest: s.content}
		if s.id != customSection || !in.accept(functionNames) {
			return false
		}
		in.number() // the size
		for range in.number() {
			index := in.number()
			names[index] = string(in.take(in.number()))
		}
		return true
	})
	return names
}

package wasmedit

import (
	"cmp"
	"slices"
	"strings"
)

// smallBody is the size below which functions are mostly the compiler's boilerplate.
const smallBody = 300

// groupAlike puts the instances of each generic function together, and the small functions by size.
// gzip looks back only 32 KB, and the linker scatters them through the binary.
func (m *module) groupAlike(names map[int]string) bool {
	imports := m.importCount()
	bodies := m.bodies()
	family := func(i int) string {
		name := names[imports+i]
		if generic, _, ok := strings.Cut(name, "_go.shape"); ok {
			return generic
		}
		if len(bodies[i]) < smallBody {
			return "small"
		}
		return ""
	}
	order := make([]int, len(bodies))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		if family(a) == "" && family(b) == "" {
			return 0
		}
		return cmp.Or(cmp.Compare(family(a), family(b)), len(bodies[a])-len(bodies[b]))
	})
	return m.reorder(bodies, order, imports)
}

// reorder moves function order[k] to place k. Go's own function values index the table, which keeps its order.
func (m *module) reorder(bodies [][]byte, order []int, imports int) bool {
	renumbered := map[int]int{}
	for place, i := range order {
		renumbered[imports+i] = imports + place
	}
	renumber := func(index int) int { return cmp.Or(renumbered[index], index) }

	types := reader{rest: m.section(functionSection)}
	typeOf := make([]int, types.number())
	for i := range typeOf {
		typeOf[i] = types.number()
	}
	ok := !types.failed && len(typeOf) == len(bodies) && imports > 0
	functions, code := appendNumber(nil, len(order)), appendNumber(nil, len(order))
	for k := 0; ok && k < len(order); k++ {
		var body []byte
		body, ok = renumberCalls(bodies[order[k]], renumber)
		functions = appendNumber(functions, typeOf[order[k]])
		code = appendSized(code, body)
	}
	exports, exportsOK := renumberExports(m.section(exportSection), renumber)
	elements, elementsOK := renumberElements(m.section(elementSection), renumber)
	if !ok || !exportsOK || !elementsOK {
		return false
	}
	m.setSection(functionSection, functions)
	m.setSection(exportSection, exports)
	m.setSection(elementSection, elements)
	m.setSection(codeSection, code)
	return true
}

func renumberCalls(body []byte, renumber func(int) int) ([]byte, bool) {
	in := reader{rest: body}
	in.skipLocals()
	code, ok := replaceInstructions(in.rest, func(in *reader) []byte {
		if !in.accept(opCall) {
			return nil
		}
		return appendNumber([]byte(opCall), renumber(in.number()))
	})
	return slices.Concat(body[:len(body)-len(in.rest)], code), ok && !in.failed
}

func renumberExports(section []byte, renumber func(int) int) ([]byte, bool) {
	const functionKind = "\x00"
	in := reader{rest: section}
	count := in.number()
	out := appendNumber(nil, count)
	for range count {
		name, kind, index := in.take(in.number()), in.take(1), in.number()
		if string(kind) == functionKind {
			index = renumber(index)
		}
		out = appendNumber(append(appendSized(out, name), kind...), index)
	}
	return out, !in.failed
}

// renumberElements takes the one segment that fills Go's table of functions.
func renumberElements(section []byte, renumber func(int) int) ([]byte, bool) {
	in := reader{rest: section}
	started := in.accept("\x01" + segmentStart)
	in.skipNumber()
	ended := in.accept(segmentEnd)
	count := in.number()
	out := slices.Clone(section[:len(section)-len(in.rest)])
	for range count {
		out = appendNumber(out, renumber(in.number()))
	}
	return out, started && ended && !in.failed
}

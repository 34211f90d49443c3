package wasmedit

import (
	"bytes"
	"encoding/binary"
)

// The layout of the runtime's function table (runtime.pcHeader and runtime._func), which has
// another magic number whenever it changes.
const (
	tableMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	countAt, valuesAt, functionsAt = 8, 56, 64 // in the header

	// In a function's entry: the offsets of its tables of stack depths, files and lines, how many
	// further tables it has, what its files and lines are counted from, and those tables' offsets.
	stackAt, fileAt, lineAt, furtherCountAt, originsAt, furtherAt = 16, 20, 24, 28, 32, 44
)

// dropLineNumbers zeroes the tables that give a stack trace its files and lines, which are a
// fifteenth of the site and which no linker flag leaves out. Traces still name their functions.
// It leaves memory as it is if it holds no function table of the known layout.
func dropLineNumbers(memory []byte) {
	start := bytes.Index(memory, []byte(tableMagic))
	if start < 0 {
		return
	}
	header := memory[start:]
	word := func(b []byte, at int) int { return int(binary.LittleEndian.Uint32(b[at:])) }
	values, functions := header[word(header, valuesAt):word(header, functionsAt)], header[word(header, functionsAt):]

	// Functions share equal tables of any kind, so those still in use are copied out.
	kept := make([]byte, len(values))
	keep := func(offset int) {
		if offset != 0 {
			copy(kept[offset:], valueTable(values[offset:]))
		}
	}
	for i := range word(header, countAt) {
		entry := functions[word(functions, 8*i+4):]
		keep(word(entry, stackAt))
		for k := range word(entry, furtherCountAt) {
			keep(word(entry, furtherAt+4*k))
		}
		clear(entry[fileAt : lineAt+4])
		clear(entry[originsAt : originsAt+8])
	}
	copy(values, kept)
}

// valueTable returns the table that b begins with: pairs of varints, until a later pair would begin with zero.
func valueTable(b []byte) []byte {
	in := reader{rest: b}
	for first := true; (in.number() != 0 || first) && !in.failed; first = false {
		in.number()
	}
	return b[:len(b)-len(in.rest)]
}

package main

import (
	"encoding/binary"
	"errors"
	"slices"
)

const (
	headerSize  = 8
	dataSection = 11
	// A data segment begins "memory 0, at i32.const", and its offset is followed by "end".
	segmentStart, segmentEnd = "\x00\x41", "\x0b"
)

var errLayout = errors.New("the WebAssembly binary is not laid out as Go's linker is known to")

// rewriteMemory returns a module whose initial memory has been through edit, and is one segment.
// Go's linker makes 100,000 to skip runs of zeros, and their offsets gzip far worse than the zeros do.
func rewriteMemory(module []byte, edit func(memory []byte)) ([]byte, error) {
	in := reader{rest: module}
	out := slices.Clone(in.take(headerSize))
	for len(in.rest) > 0 {
		id, section := in.take(1), in.take(in.number())
		if in.failed {
			return nil, errLayout
		}
		if id[0] == dataSection {
			memory, ok := readMemory(section)
			if !ok {
				return nil, errLayout
			}
			edit(memory)
			section = writeMemory(memory)
		}
		out = append(binary.AppendUvarint(append(out, id[0]), uint64(len(section))), section...)
	}
	return out, nil
}

func readMemory(section []byte) (memory []byte, ok bool) {
	in := reader{rest: section}
	for range in.number() {
		start, offset, stop, data := in.take(len(segmentStart)), in.number(), in.take(len(segmentEnd)), in.take(in.number())
		if in.failed || string(start) != segmentStart || string(stop) != segmentEnd {
			return nil, false
		}
		memory = append(memory, make([]byte, max(0, offset+len(data)-len(memory)))...)
		copy(memory[offset:], data)
	}
	return memory, len(in.rest) == 0
}

func writeMemory(memory []byte) []byte {
	const oneSegmentAtZero = "\x01" + segmentStart + "\x00" + segmentEnd
	return append(binary.AppendUvarint([]byte(oneSegmentAtZero), uint64(len(memory))), memory...)
}

// A reader gives nothing once it has failed.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) take(n int) (taken []byte) {
	if r.failed = r.failed || n < 0 || n > len(r.rest); !r.failed {
		taken, r.rest = r.rest[:n], r.rest[n:]
	}
	return taken
}

func (r *reader) number() int {
	n, size := binary.Uvarint(r.rest)
	r.failed = r.failed || size <= 0
	r.take(size)
	return int(n)
}

package wasmedit

// A data segment begins "memory 0, at i32.const", and its offset is followed by "end".
const segmentStart, segmentEnd = "\x00\x41", "\x0b"

// joinSegments returns a data section with its memory in one segment.
// Go's linker makes 100,000 to skip runs of zeros, and their offsets gzip far worse than the zeros do.
func joinSegments(section []byte) ([]byte, bool) {
	var memory []byte
	in := reader{rest: section}
	for range in.number() {
		started, offset, ended, data := in.accept(segmentStart), in.number(), in.accept(segmentEnd), in.take(in.number())
		if in.failed || !started || !ended {
			return nil, false
		}
		memory = append(memory, make([]byte, max(0, offset+len(data)-len(memory)))...)
		copy(memory[offset:], data)
	}
	const oneSegmentAtZero = "\x01" + segmentStart + "\x00" + segmentEnd
	return appendSized([]byte(oneSegmentAtZero), memory), len(in.rest) == 0
}

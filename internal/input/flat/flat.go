// Package flat passes slices between two workers of one binary at the cost of a copy. An element
// must hold no pointer, and the bytes are not for keeping: their layout is this build's.
package flat

import (
	"encoding/binary"
	"unsafe"
)

const word = 8

// Append adds items to b, whose length it keeps a multiple of eight.
func Append[T any](b []byte, items []T) []byte {
	size := len(items) * int(unsafe.Sizeof(*new(T)))
	b = binary.LittleEndian.AppendUint64(b, uint64(size))
	b = append(b, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), size)...)
	return append(b, make([]byte, -size&(word-1))...)
}

// Cut returns the items that Append put at the start of b, which go on sharing its memory, and what follows them.
func Cut[T any](b []byte) (items []T, rest []byte) {
	size := int(binary.LittleEndian.Uint64(b))
	if data := b[word:][:size]; size > 0 {
		items = unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), size/int(unsafe.Sizeof(*new(T))))
	}
	return items, b[word+size+-size&(word-1):]
}

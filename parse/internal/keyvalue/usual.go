package keyvalue

import (
	"encoding/binary"
	"math/bits"

	"tokscope/internal/model/scan"
)

// Go's WebAssembly pays heavily for each branch taken, so the usual pair is read eight bytes at a
// time, with no loop over its characters.

// asWords returns a prefix as two words and their masks. A longer one gets a head that nothing matches.
func asWords(prefix string) (head, mask [2]uint64) {
	if len(prefix) > 16 {
		return [2]uint64{1}, mask
	}
	for i := range len(prefix) {
		head[i/8] |= uint64(prefix[i]) << (i % 8 * 8)
		mask[i/8] |= 0xFF << (i % 8 * 8)
	}
	return head, mask
}

// stops sets the high bit of the first byte of w that may end a plain value, and of no byte before
// it. Those are a semicolon, the characters below '-', brackets and bars, and all but ASCII.
func stops(w uint64) uint64 {
	folded := (w | 0x20*scan.Ones) &^ scan.Highs // square brackets become braces
	brackets := (folded + (0x80-'{')*scan.Ones) &^ (folded + (0x80-'~')*scan.Ones)
	return ((w - '-'*scan.Ones) | scan.Zeros(w^';'*scan.Ones) | brackets | w) & scan.Highs
}

// usualPairs reads on from index i while each key is one that followed the last before, and its value
// is up to 15 plain bytes and a space. It returns where it stopped, and the last key.
func (s *splitter) usualPairs(i int, last int32) (int, int32) {
	b, keys, pairs := s.padded, s.keys, s.pairs
	before := &keys[last]
	for {
		window := (*[len(padding) - 1]byte)(b[i:])
		w0, w1 := binary.LittleEndian.Uint64(window[:]), binary.LittleEndian.Uint64(window[8:])
		id := before.next[0]
		k := &keys[id]
		if (w0&k.mask[0]^k.head[0])|(w1&k.mask[1]^k.head[1]) != 0 {
			id = before.next[1]
			k = &keys[id]
			if (w0&k.mask[0]^k.head[0])|(w1&k.mask[1]^k.head[1]) != 0 {
				break
			}
		}
		width := (len(k.prefix)-1)&15 + 1
		value := (*[16]byte)(window[width:])
		if isOperator(value[0]) {
			break
		}
		n := bits.TrailingZeros64(stops(binary.LittleEndian.Uint64(value[:]))) >> 3
		n += bits.TrailingZeros64(stops(binary.LittleEndian.Uint64(value[8:]))) >> 3 & -(n >> 3)
		start := i + width
		if uint(n-1) >= 15 || value[n&15] != ' ' {
			s.open, s.pairs = false, pairs
			return s.value(b[:len(b)-len(padding)], start, id), id
		}
		pairs = append(pairs, pair{Start: int32(start), End: int32(start + n), Column: id})
		i, last, before = start+n+1, id, k
	}
	s.open = s.open || len(pairs) > len(s.pairs)
	s.pairs = pairs
	return i, last
}

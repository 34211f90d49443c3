package record

import (
	"math"
	"math/bits"
)

// A mask marks positions in a selection.
type mask []uint64

func newMask(n int) mask { return make(mask, (n+63)/64) }

func (m mask) set(i int, on bool) {
	var bit uint64
	if on {
		bit = 1
	}
	m[uint(i)/64] |= bit << (uint(i) % 64)
}

// inverted returns the mask of the other positions below n.
func (m mask) inverted(n int) mask {
	others := make(mask, len(m))
	for k, word := range m {
		others[k] = ^word
	}
	if n%64 > 0 {
		others[n/64] &= 1<<(n%64) - 1
	}
	return others
}

// tagged marks the records whose tags have the wanted value in some bits.
func (rs Rows) tagged(bits, want tag) mask {
	kept := newMask(len(rs.ids))
	for b := range rs.blocks() {
		b.markTagged(kept, bits, want)
	}
	return kept
}

func (b *block) markTagged(m mask, bits, want tag) {
	var tags []tag
	var start int32
	for i, row := range b.rows {
		if uint32(row-start) >= uint32(len(tags)) {
			tags, start = b.t.segments[row>>chunkBits].tags, row&^(chunkRows-1)
		}
		m.set(b.at+i, tags[row-start]&bits == want)
	}
}

// masked returns the marked records.
func (rs Rows) masked(m mask) Rows {
	n := 0
	for _, word := range m {
		n += bits.OnesCount64(word)
	}
	if n == len(rs.ids) {
		return rs
	}
	ids := make([]int32, n)
	n = 0
	for k, word := range m {
		if word == math.MaxUint64 {
			n += copy(ids[n:], rs.ids[k*64:][:64])
			continue
		}
		for ; word != 0; word &= word - 1 {
			ids[n] = rs.ids[k*64+bits.TrailingZeros64(word)]
			n++
		}
	}
	return Rows{rs.set, ids}
}

func (rs Rows) where(keep func(Row) bool) mask {
	kept := newMask(len(rs.ids))
	for i, id := range rs.ids {
		kept.set(i, keep(rs.set.row(id)))
	}
	return kept
}

func (rs Rows) counting() mask {
	if rs.set.overlaid {
		return rs.where(Row.Counts)
	}
	return rs.tagged(^kindBits, makeTag(0, Measured, OK))
}

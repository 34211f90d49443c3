package failure

import (
	"encoding/binary"
	"iter"
)

const (
	keySize   = 4 // bytes at the start of a phrase by which it is looked up
	indexBits = 15
	caseBit   = 0x20
)

// A phraseIndex finds every one of many phrases in a line, in one pass over it.
type phraseIndex struct {
	buckets [1 << indexBits]uint16 // 1 + an index into lists; 0 for none
	lists   [][]indexedPhrase
}

type indexedPhrase struct {
	text string
	row  int
}

// A hit is a phrase of a table's row, at line[start:end].
type hit struct{ row, start, end int }

func (x *phraseIndex) add(row int, phrases []string) {
	for _, p := range phrases {
		bucket := &x.buckets[bucketOf([]byte(p))]
		if *bucket == 0 {
			x.lists = append(x.lists, nil)
			*bucket = uint16(len(x.lists))
		}
		x.lists[*bucket-1] = append(x.lists[*bucket-1], indexedPhrase{p, row})
	}
}

func bucketOf(b []byte) uint32 {
	const multiplier = 0x9E3779B1
	return (binary.LittleEndian.Uint32(b) | caseBit) * multiplier >> (32 - indexBits)
}

// hits yields the phrases in a line, from left to right. The first letter of a phrase matches in either case.
func (x *phraseIndex) hits(line []byte) iter.Seq[hit] {
	return func(yield func(hit) bool) {
		for i := 0; i+keySize <= len(line); i++ {
			bucket := x.buckets[bucketOf(line[i:])]
			if bucket == 0 {
				continue
			}
			for _, p := range x.lists[bucket-1] {
				end := i + len(p.text)
				found := end <= len(line) && line[i]|caseBit == p.text[0]|caseBit && string(line[i+1:end]) == p.text[1:]
				if found && !yield(hit{p.row, i, end}) {
					return
				}
			}
		}
	}
}

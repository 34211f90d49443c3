package stats

import (
	"math"
	"math/bits"
)

// Order returns the positions of keys from the least to the greatest. Equal keys keep their
// order, and NaN, which may stand for an absent value, comes last. To sort downwards, negate the keys.
//
// It is a radix sort, since comparing takes five times as long as WebAssembly.
func Order(keys []float64) []int32 {
	items := make([]uint64, len(keys))
	for i := range items {
		items[i] = uint64(i)
	}
	sortItems(keys, items, make([]uint64, len(keys)))
	order := make([]int32, len(keys))
	for i, item := range items {
		order[i] = int32(uint32(item))
	}
	return order
}

// sortable maps numbers to integers of the same order.
func sortable(x float64) uint64 {
	if math.IsNaN(x) {
		return math.MaxUint64
	}
	b := math.Float64bits(x + 0) // adding 0 turns -0 into 0
	return b ^ (uint64(int64(b)>>63) | 1<<63)
}

// sortItems orders items, whose low halves are positions in keys. It puts the 32 leading bits in
// which the keys differ in the high halves and sorts by those; only ties need a second round.
func sortItems(keys []float64, items, spare []uint64) {
	if len(items) <= 64 {
		insertionSort(keys, items)
		return
	}
	least, most := uint64(math.MaxUint64), uint64(0)
	for i, item := range items {
		k := sortable(keys[uint32(item)])
		spare[i], least, most = k, min(least, k), max(most, k)
	}
	if least == most {
		return
	}
	dropped := max(bits.Len64(most-least)-32, 0)
	for i, item := range items {
		items[i] = (spare[i]-least)>>dropped<<32 | item&math.MaxUint32
	}
	sortHighHalves(items, spare[:len(items)])
	for from, to := 0, 1; dropped > 0 && from < len(items); from, to = to, to+1 {
		for to < len(items) && items[to]>>32 == items[from]>>32 {
			to++
		}
		if to-from > 1 {
			sortItems(keys, items[from:to], spare)
		}
	}
}

func insertionSort(keys []float64, items []uint64) {
	for i := 1; i < len(items); i++ {
		item, j := items[i], i
		for k := sortable(keys[uint32(item)]); j > 0 && sortable(keys[uint32(items[j-1])]) > k; j-- {
			items[j] = items[j-1]
		}
		items[j] = item
	}
}

func sortHighHalves(items, spare []uint64) {
	const digitBits, mask = 11, 1<<11 - 1
	var counts [3][1 << digitBits]int32
	for _, item := range items {
		counts[0][item>>32&mask]++
		counts[1][item>>(32+digitBits)&mask]++
		counts[2][item>>(32+2*digitBits)]++
	}
	from, to := items, spare
	for pass := range counts {
		next, shift := &counts[pass], uint(32+pass*digitBits)&63
		if int(next[from[0]>>shift&mask]) == len(items) {
			continue
		}
		var start int32
		for digit, n := range next {
			next[digit], start = start, start+n
		}
		for _, item := range from {
			digit := item >> shift & mask
			to[next[digit]] = item
			next[digit]++
		}
		from, to = to, from
	}
	copy(items, from)
}

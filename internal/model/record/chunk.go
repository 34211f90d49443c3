package record

import (
	"math"
	"slices"
)

const (
	chunkBits = 12
	chunkRows = 1 << chunkBits
)

type encoding uint8

const (
	constant   encoding = iota // cells[0] in every row
	dictionary                 // cells[codes[i]]
	decimal                    // ints[i] / scale
	sparse                     // cells[k] where rows[k] == i
	raw                        // cells[i]
)

const absentInt = math.MinInt32

// A chunk holds chunkRows cells of one column in the smallest exact encoding that fits them.
// WebAssembly memory ends at 4 GB and never shrinks, so plain float64 columns would not do.
type chunk struct {
	enc   encoding
	scale float64
	cells []cell
	codes []uint8
	ints  []int32
	rows  []uint16
}

func (c *chunk) at(i int) cell {
	switch c.enc {
	case constant:
		return c.cells[0]
	case dictionary:
		return c.cells[c.codes[i]]
	case decimal:
		if n := c.ints[i]; n != absentInt {
			return cell(math.Float64bits(float64(n)/c.scale) ^ nanBits)
		}
	case sparse:
		if k, ok := slices.BinarySearch(c.rows, uint16(i)); ok {
			return c.cells[k]
		}
	case raw:
		return c.cells[i]
	}
	return absent
}

// emptyChunk stands for a column that a segment lacks.
var emptyChunk = &chunk{enc: constant, cells: []cell{absent}}

// gather sets each cell to that of its row, which is counted from the start of the table. The first row is in c's
// segment. It stops at one that is not, and returns how many it has done.
func (c *chunk) gather(rows []int32, cells []cell) int {
	start := rows[0] &^ (chunkRows - 1)
	cells = cells[:len(rows)]
	i := 0
	switch c.enc {
	case constant:
		for only := c.cells[0]; i < len(rows) && uint32(rows[i]-start) < chunkRows; i++ {
			cells[i] = only
		}
	case dictionary:
		for dict, codes := c.cells, c.codes; i < len(rows) && uint32(rows[i]-start) < chunkRows; i++ {
			cells[i] = dict[codes[rows[i]-start]]
		}
	case decimal:
		for ints, scale := c.ints, c.scale; i < len(rows) && uint32(rows[i]-start) < chunkRows; i++ {
			n := ints[rows[i]-start]
			cells[i] = cell(math.Float64bits(float64(n)/scale) ^ nanBits)
			if n == absentInt {
				cells[i] = absent
			}
		}
	case raw:
		for all := c.cells; i < len(rows) && uint32(rows[i]-start) < chunkRows; i++ {
			cells[i] = all[rows[i]-start]
		}
	default:
		for ; i < len(rows) && uint32(rows[i]-start) < chunkRows; i++ {
			cells[i] = c.at(int(rows[i] - start))
		}
	}
	return i
}

// packChunk encodes the cells of one column, and does not keep them.
func packChunk(cells []cell) *chunk {
	if allEqual(cells) {
		return &chunk{enc: constant, cells: []cell{cells[0]}}
	}
	for _, pack := range [...]func([]cell) *chunk{packSparse, packDictionary, packDecimal} {
		if c := pack(cells); c != nil {
			return c
		}
	}
	return &chunk{enc: raw, cells: slices.Clone(cells)}
}

func allEqual(cells []cell) bool {
	for _, c := range cells {
		if c != cells[0] {
			return false
		}
	}
	return true
}

func packSparse(cells []cell) *chunk {
	present := 0
	for _, c := range cells {
		if c != absent {
			present++
			if present > len(cells)/12 {
				return nil
			}
		}
	}
	packed := &chunk{enc: sparse, rows: make([]uint16, 0, present), cells: make([]cell, 0, present)}
	for i, c := range cells {
		if c != absent {
			packed.rows, packed.cells = append(packed.rows, uint16(i)), append(packed.cells, c)
		}
	}
	return packed
}

func packDictionary(cells []cell) *chunk {
	const slotBits = 10
	var (
		slots [1 << slotBits]uint16 // code + 1
		dict  [256]cell
		codes [chunkRows]uint8
		size  uint16
	)
	for i, c := range cells {
		if i > 0 && c == cells[i-1] {
			codes[i] = codes[i-1]
			continue
		}
		h := uint64(c^c>>32) * 0x9E3779B97F4A7C15 >> (64 - slotBits)
		for slots[h] != 0 && dict[uint8(slots[h]-1)] != c {
			h = (h + 1) % (1 << slotBits)
		}
		if slots[h] == 0 {
			if int(size) == len(dict) {
				return nil
			}
			dict[size] = c
			size++
			slots[h] = size
		}
		codes[i] = uint8(slots[h] - 1)
	}
	return &chunk{enc: dictionary, cells: slices.Clone(dict[:size]), codes: slices.Clone(codes[:len(cells)])}
}

// packDecimal suits numbers as logs print them: nine digits at most, some after the point.
func packDecimal(cells []cell) *chunk {
	var ints []int32
	scale := 1.0
	for i := 0; i < len(cells); i++ {
		n := int32(absentInt)
		if c := cells[i]; c != absent {
			scaled := math.Floor(c.number()*scale + 0.5)
			if !c.isNumber() || math.Abs(scaled) >= math.MaxInt32 || scale > 1e9 {
				return nil
			}
			if scaled/scale != c.number() {
				scale, i = scale*10, -1
				continue
			}
			n = int32(scaled)
		}
		if ints == nil {
			ints = make([]int32, len(cells))
		}
		ints[i] = n
	}
	return &chunk{enc: decimal, scale: scale, ints: ints}
}

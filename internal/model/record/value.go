package record

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// A Type is what a Value holds.
type Type uint8

// The types.
const (
	Absent Type = iota
	Number
	Text
	Bool
)

// A Value is a finite number, a text, a boolean or, as the zero Value, nothing.
// Values compare with ==.
type Value struct {
	text string
	num  float64
	typ  Type
}

// Num returns v as a Value; NaN and infinity are absent.
func Num(v float64) Value {
	if !finite(v) {
		return Value{}
	}
	return Value{num: v, typ: Number}
}

// maxExact is the first whole number that a float64 cannot tell from the next.
const maxExact = 1 << 53

// Integer returns the number that digits spell, after an optional minus sign. Where a float64 would
// round it, as it does a 19-digit id, the Value still prints, compares and groups exactly.
func Integer(digits string) Value {
	f, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return Value{}
	}
	v := Num(f)
	if v.Present() && math.Abs(f) >= maxExact {
		v.text = strings.TrimLeft(digits, "+-0")
		if f < 0 {
			v.text = "-" + v.text
		}
	}
	return v
}

// Str returns s as a Value; the empty string is absent.
func Str(s string) Value {
	if s == "" {
		return Value{}
	}
	return Value{text: s, typ: Text}
}

// Flag returns b as a Value.
func Flag(b bool) Value { return Value{text: strconv.FormatBool(b), typ: Bool} }

func finite(v float64) bool { return v*0 == 0 }

// Type returns what v holds.
func (v Value) Type() Type { return v.typ }

// Present reports whether v holds anything.
func (v Value) Present() bool { return v.typ != Absent }

// Num returns the number in v, if it holds one.
func (v Value) Num() (float64, bool) { return v.num, v.typ == Number }

// String returns v in full precision, or "" if it is absent.
func (v Value) String() string {
	if v.typ == Number && v.text == "" {
		return string(appendNumber(nil, v.num))
	}
	return v.text
}

func appendNumber(b []byte, v float64) []byte {
	if a := math.Abs(v); a != 0 && (a < 1e-7 || a >= 1e21) {
		return strconv.AppendFloat(b, v, 'e', -1, 64)
	}
	return strconv.AppendFloat(b, v, 'f', -1, 64)
}

// Compare orders numbers by size, then texts, then absent values.
func (v Value) Compare(w Value) int {
	rank := [...]int{Absent: 2, Number: 0, Text: 1, Bool: 1}
	if order := cmp.Or(cmp.Compare(rank[v.typ], rank[w.typ]), cmp.Compare(v.num, w.num)); order != 0 || v.text == w.text {
		return order
	}
	if v.typ != Number {
		return cmp.Compare(v.text, w.text)
	}
	// These are long integers that round to one float64.
	a, b := v.String(), w.String()
	if v.num < 0 {
		a, b = b, a
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

// A cell is a Value in eight bytes: a float64 with its bits flipped so that the NaN
// patterns, which no number uses, lie around zero and can hold the other types.
type cell uint64

const (
	absent  cell = 0
	nanBits      = 0x7FF8 << 48

	textCell    cell = 1 << 48 // payload: a place in the table's slabs
	boolCell    cell = 2 << 48 // payload: 0 or 1
	tailCell    cell = 3 << 48 // payload: the length of the end of the record's line
	longCell    cell = 4 << 48 // payload: where the table's slabs have the digits of a long integer
	payloadMask cell = 1<<48 - 1
)

func numberCell(v float64) cell {
	if !finite(v) {
		return absent
	}
	return cell(math.Float64bits(v+0) ^ nanBits) // adding 0 turns -0 into 0
}

func (c cell) isNumber() bool  { return c>>51 != 0 }
func (c cell) number() float64 { return math.Float64frombits(uint64(c) ^ nanBits) }
func (c cell) isText() bool    { return c&^payloadMask == textCell }
func (c cell) isLong() bool    { return c&^payloadMask == longCell }
func (c cell) isTail() bool    { return c&^payloadMask == tailCell }
func (c cell) payload() int    { return int(c & payloadMask) }

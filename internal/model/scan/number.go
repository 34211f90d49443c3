// Package scan reads numbers, units, log levels and phrases from bytes, for every other package.
// It allocates nothing and uses no regexp, which runs twenty times slower as WebAssembly.
package scan

import "strconv"

// IsDigit reports whether c is 0 to 9.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// Chars is text in either form. A generic function is compiled with its callers, which the site builds
// without inlining, so the loops over digits below spell IsDigit out.
type Chars interface{ ~string | ~[]byte }

const (
	mostDigits  = 19 // always fit in 64 bits
	exactDigits = 15 // always fit in a float64
)

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// Float reads a number such as -12.5 or 1e-3 at the start of b, and returns it with its length, or 0.
func Float[T Chars](b T) (float64, int) { return number(b, '.') }

// Measure is Float for a value that a program printed in its user's locale: the decimal mark may
// be a comma, as in 1206,27. Do not use it where a comma can separate numbers or thousands.
func Measure[T Chars](b T) (float64, int) { return number(b, ',') }

func number[T Chars](b T, otherMark byte) (float64, int) {
	i := 0
	if len(b) > 0 && (b[0] == '-' || b[0] == '+') {
		i++
	}
	var mantissa uint64
	start := i
	for ; i < len(b) && b[i]-'0' < 10; i++ {
		mantissa = mantissa*10 + uint64(b[i]-'0')
	}
	digits, decimals := i-start, 0
	if i+1 < len(b) && (b[i] == '.' || b[i] == otherMark && digits > 0) && IsDigit(b[i+1]) {
		for i++; i < len(b) && b[i]-'0' < 10; i++ {
			mantissa = mantissa*10 + uint64(b[i]-'0')
			decimals++
		}
	}
	if digits+decimals == 0 {
		return 0, 0
	}
	end := i
	if i+1 < len(b) && b[i]|0x20 == 'e' {
		end = exponentEnd(b, i)
	}
	if end > i || digits+decimals > mostDigits || mantissa > 1<<53 {
		return longNumber(b[:end], start+digits)
	}
	// Both are exact in a float64, so their quotient is correctly rounded.
	v := float64(int64(mantissa)) / powersOfTen[decimals]
	if b[0] == '-' {
		v = -v
	}
	return v, i
}

// longNumber reads a number that has an exponent or many digits, and any decimal mark at that index.
func longNumber[T Chars](b T, mark int) (float64, int) {
	var buffer [32]byte
	text := append(buffer[:0], b...)
	if mark < len(text) && text[mark] == ',' {
		text[mark] = '.'
	}
	v, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return 0, 0
	}
	return v, len(b)
}

func exponentEnd[T Chars](b T, e int) int {
	i := e + 1
	if b[i] == '-' || b[i] == '+' {
		i++
	}
	first := i
	for i < len(b) && IsDigit(b[i]) {
		i++
	}
	if i == first || i-first > 3 {
		return e
	}
	return i
}

// Int reads digits at the start of b, and returns them with their length, or 0.
func Int[T Chars](b T) (int, int) {
	v, i := 0, 0
	for ; i < len(b) && b[i]-'0' < 10; i++ {
		if i == 18 {
			return 0, 0
		}
		v = v*10 + int(b[i]-'0')
	}
	return v, i
}

// Number returns the Measure that is the whole of s.
func Number[T Chars](s T) (float64, bool) {
	v, n := Measure(s)
	return v, n > 0 && n == len(s)
}

// Whole returns the Int that is the whole of s.
func Whole[T Chars](s T) (int, bool) {
	v, n := Int(s)
	return v, n > 0 && n == len(s)
}

// Count reads a whole number at the start of b, whose thousands may be set off by commas.
// It returns the number and its length, or 0.
func Count[T Chars](b T) (int, int) {
	v, n := Int(b)
	for n > 0 && n < exactDigits && n < len(b) && b[n] == ',' && isGroup(b[n+1:]) {
		group, _ := Int(b[n+1:])
		v, n = v*1000+group, n+len(",000")
	}
	return v, n
}

// Short reads what most cells are: up to 15 digits with one point at most, and no leading zero
// that would make it an identifier. It returns the length read, or 0.
func Short(b []byte) (v float64, n int, hasPoint bool) {
	var mantissa int64
	point := 0
	for ; n < len(b); n++ {
		if d := b[n] - '0'; d < 10 {
			mantissa = mantissa*10 + int64(d)
		} else if b[n] == '.' && point == 0 && n > 0 {
			point = n
		} else {
			break
		}
	}
	switch {
	case n == 0 || n > exactDigits || n > 1 && b[0] == '0' && point != 1 || point == n-1 && point > 0:
		return 0, 0, false
	case point == 0:
		return float64(mantissa), n, false
	}
	return float64(mantissa) / powersOfTen[n-1-point], n, true
}

// PowerOfTen returns 10 to the nth, for n up to 19.
func PowerOfTen(n int) float64 { return powersOfTen[n] }

// IsPadded reports whether b begins like 007, and so would lose something as a number.
func IsPadded[T Chars](b T) bool { return len(b) > 1 && b[0] == '0' && IsDigit(b[1]) }

// IsLongInteger reports whether b is a whole number with more digits than a float64 is sure to hold.
func IsLongInteger[T Chars](b T) bool {
	if len(b) > 0 && b[0] == '-' {
		b = b[1:]
	}
	if len(b) <= exactDigits {
		return false
	}
	for i := range len(b) {
		if !IsDigit(b[i]) {
			return false
		}
	}
	return true
}

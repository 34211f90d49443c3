// Package scan reads numbers, durations and phrases from bytes. It allocates nothing and uses no
// regexp, which runs twenty times slower as WebAssembly.
package scan

import "strconv"

// IsDigit reports whether c is 0 to 9.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// Chars is text in either form.
type Chars interface{ ~string | ~[]byte }

// mostDigits always fit in 64 bits.
const mostDigits = 19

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
	for ; i < len(b) && IsDigit(b[i]); i++ {
		mantissa = mantissa*10 + uint64(b[i]-'0')
	}
	digits, decimals := i-start, 0
	if i+1 < len(b) && (b[i] == '.' || b[i] == otherMark && digits > 0) && IsDigit(b[i+1]) {
		for i++; i < len(b) && IsDigit(b[i]); i++ {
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
	for ; i < len(b) && IsDigit(b[i]); i++ {
		if i == 18 {
			return 0, 0
		}
		v = v*10 + int(b[i]-'0')
	}
	return v, i
}

// Duration reads a duration as Go prints it, such as 11m39.03s or 52.9ms, at the start of b.
// It returns the seconds and its length, or 0.
func Duration[T Chars](b T) (float64, int) {
	total, i := 0.0, 0
	for i < len(b) && IsDigit(b[i]) {
		v, n := Measure(b[i:])
		perSecond, width := durationUnit(b[i+n:])
		if n == 0 || width == 0 {
			break
		}
		if perSecond < 0 {
			total += v * -perSecond
		} else {
			total += v / perSecond
		}
		i += n + width
	}
	return total, i
}

// durationUnit returns how many of the unit make a second or, negated, how many seconds make it.
// Dividing by a power of ten keeps 52.9ms at exactly 0.0529.
func durationUnit[T Chars](b T) (perSecond float64, width int) {
	for _, u := range durationUnits {
		n := len(u.name)
		if HasPrefix(b, u.name) && (n == len(b) || !IsLetter(b[n])) {
			return u.perSecond, n
		}
	}
	return 0, 0
}

var durationUnits = []struct {
	name      string
	perSecond float64
}{{"s", 1}, {"ms", 1e3}, {"m", -60}, {"h", -3600}, {"µs", 1e6}, {"μs", 1e6}, {"us", 1e6}, {"ns", 1e9}}

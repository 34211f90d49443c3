package tabular

import (
	"bytes"

	"tokscope/internal/model/scan"
)

// marks has a bit for each decimal mark.
type marks uint8

const (
	point marks = 1 << iota
	comma
	eitherMark = point | comma
)

// A numeralForm is what the spelling of one number says.
type numeralForm struct {
	length  int
	decimal marks // those that it can be read with; none if it is no number, as 1.2.3 is
	plain   bool  // it has no mark at all
}

// formOf examines the number that c begins with.
func formOf(c []byte) numeralForm {
	n := numeral(c)
	digits := c[:n]
	plain := true
	for i, b := range digits {
		if b|0x20 == 'e' {
			digits = digits[:i]
			break
		}
		plain = plain && b != '.' && b != ',' && b != ' ' && b != '\''
	}
	f := numeralForm{length: n, plain: plain, decimal: eitherMark}
	if plain {
		return f
	}
	if !scan.IsDigit(digits[0]) && digits[0] != '.' {
		digits = digits[1:]
	}
	if !readsWith(digits, '.') {
		f.decimal &^= point
	}
	if !readsWith(digits, ',') {
		f.decimal &^= comma
	}
	return f
}

// readsWith reports whether digits make a number with that decimal mark, any other parting thousands.
func readsWith(digits []byte, mark byte) bool {
	run, groups, decimals := 0, 0, false
	for _, b := range digits {
		switch {
		case scan.IsDigit(b):
			run++
		case decimals, groups > 0 && run != 3:
			return false
		case b == mark:
			decimals = true
		case run == 0 || run > 3 || digits[0] == '0':
			return false
		default:
			run, groups = 0, groups+1
		}
	}
	return decimals || run == 3 && (groups != 3 || mark == '.' || !isAddress(digits))
}

// isAddress reports whether four groups between points can be an IP address.
func isAddress(digits []byte) bool {
	for group := range bytes.SplitSeq(digits, []byte(".")) {
		if v, _ := scan.Int(group); v > 255 || group[0] == '0' {
			return false
		}
	}
	return true
}

// isPlain reports whether c has only digits and points.
func isPlain(c []byte) bool {
	for _, b := range c {
		if !scan.IsDigit(b) && b != '.' {
			return false
		}
	}
	return true
}

func appendNumeral(out, digits []byte, decimal marks) []byte {
	if decimal == 0 {
		return append(out, digits...)
	}
	for _, b := range digits {
		switch {
		case b == '.' && decimal == point, b == ',' && decimal == comma:
			out = append(out, '.')
		case b != '.' && b != ',' && b != ' ' && b != '\'':
			out = append(out, b)
		}
	}
	return out
}

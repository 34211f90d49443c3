package patterns

// classify says what the word b[from:to] looks like. Seen holds the traits of its bytes.
func classify(b []byte, from, to int, seen uint8) kind {
	word := b[from:to]
	named := traits[word[0]]&(hasLower|hasUpper) != 0
	switch {
	case named && to < len(b) && b[to] == '=' && seen&hasSlash == 0:
		return literal
	case seen&hasDigit != 0 && named:
		return label
	case seen&(hasDigit|hasAt) != 0:
		return value
	case seen&hasSlash != 0:
		if !named || seen&hasDot != 0 || len(word) > len("requests/second") {
			return value
		}
	case seen&hasDot != 0:
		if seen&hasUpper == 0 || hasExtension(word) {
			return label // a host or a file
		}
	case from > 1 && traits[b[from-2]] == hasDigit && b[from-1] == ' ' && isUnit(word):
		return label
	case (len(word) == 2 || len(word) == 4) && inAddress(b, from, to):
		return value
	case len(word) >= 8 && isHex(word), string(word) == "localhost":
		return label
	case len(word) == len("Jan") && seen == hasLower|hasUpper && isCalendarWord(word):
		return value
	}
	return literal
}

// inAddress reports whether b[from:to] is a group of a MAC or IPv6 address that happens to have no digit.
func inAddress(b []byte, from, to int) bool {
	if (from == 0 || b[from-1] != ':') && (to+1 >= len(b) || b[to] != ':' || b[to+1] == ' ') {
		return false
	}
	return isHex(b[from:to])
}

// isHex reports whether a word has only the letters a to f.
func isHex(word []byte) bool {
	for _, c := range word {
		if (c|0x20)-'a' >= 6 {
			return false
		}
	}
	return true
}

func hasExtension(word []byte) bool {
	n := len(word)
	return n > 4 && word[n-4] == '.' && traits[word[n-3]]|traits[word[n-2]]|traits[word[n-1]] == hasLower
}

// isUnit knows the units that change with the size of the number before them.
func isUnit(word []byte) bool {
	return scaledUnit(word) != nil || string(word) == "AM" || string(word) == "PM"
}

func isCalendarWord(word []byte) bool {
	switch string(word) {
	case "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun":
		return true
	}
	return false
}

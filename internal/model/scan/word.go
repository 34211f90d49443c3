package scan

// Hot loops test eight bytes at a time, as a little-endian word. A byte times Ones fills a word with it.
const (
	Ones  = 0x0101010101010101
	Highs = 0x8080808080808080 // the high bit of each byte
)

// Zeros sets the high bit of each byte of w that is zero, and of none before the first.
func Zeros(w uint64) uint64 { return (w - Ones) &^ w & Highs }

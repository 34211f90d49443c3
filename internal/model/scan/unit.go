package scan

import (
	"math"
	"strings"
	"unicode/utf8"
)

// A Dimension is what a unit measures.
type Dimension uint8

// The dimensions, each with the unit that Unit.Convert gives.
const (
	NoDimension Dimension = iota
	Time                  // seconds
	TokenCount
	TokenRate // tokens a second
	EventRate // a second
	Share     // 0 to 1
	Memory    // bytes
	Power     // watts
	Energy    // joules
	Heat      // degrees Celsius
	Frequency // megahertz
)

// Units of memory, in bytes.
const (
	MiB = 1 << 20
	GiB = 1 << 30
)

// A Unit is one that logs print. There is one value for each, so pointers to them compare with ==.
type Unit struct {
	Name      string
	Dimension Dimension
	// Vague marks a spelling that is as often something else: 7B parameters, a 135m model.
	Vague bool

	// Dividing by a power of ten, where multiplying by its inverse would not, keeps 52.9 ms at exactly 0.0529 s.
	times, per float64
}

// Convert returns v in the base unit of u's dimension. A nil Unit changes nothing.
func (u *Unit) Convert(v float64) float64 {
	if u == nil || u.times == u.per {
		return v
	}
	// Working on the printed digits keeps 4.18 GB from becoming 4179999999.9999995 bytes.
	if digits := math.Floor(v*1e6 + 0.5); digits/1e6 == v && digits < 1e15 {
		if u.times >= 1e6 {
			return digits * (u.times / 1e6)
		}
		return digits * u.times / (u.per * 1e6)
	}
	return v * u.times / u.per
}

// Express returns in u a value that is in the base unit.
func (u *Unit) Express(base float64) float64 { return base * u.per / u.times }

// The units that other packages name.
var (
	Seconds      = defineUnit("s", Time, 1, 1, "sec secs second seconds")
	Milliseconds = defineUnit("ms", Time, 1, 1e3, "msec msecs millis millisecond milliseconds ms/tok ms/token ms/t")
	Microseconds = defineUnit("µs", Time, 1, 1e6, "μs \uFFFDs us usec micros microseconds")
	Nanoseconds  = defineUnit("ns", Time, 1, 1e9, "nsec nanos nanoseconds")
	Minutes      = defineUnit("min", Time, 60, 1, "mins minute minutes")
	hours        = defineUnit("hours", Time, 3600, 1, "hour hr hrs")

	Tokens          = defineUnit("tokens", TokenCount, 1, 1, "tok toks token token(s)")
	TokensPerSecond = defineUnit("tok/s", TokenRate, 1, 1, `tps t/s tk/s tks/s toks/s token/s tokens/s t/sec tok/sec toks/sec
		token/sec tokens/sec tokens/second tokens-per-sec tokens-per-second tok_s tokps`)
	_ = defineUnit("req/s", EventRate, 1, 1, "rps qps req/sec reqs/s requests/s requests/sec")

	Fraction = defineUnit("fraction", Share, 1, 1, "frac")
	Percent  = defineUnit("%", Share, 1, 100, "percent pct")

	Bytes     = defineUnit("bytes", Memory, 1, 1, "byte")
	_         = defineUnit("kB", Memory, 1e3, 1, "")
	_         = defineUnit("MB", Memory, 1e6, 1, "")
	Gigabytes = defineUnit("GB", Memory, 1e9, 1, "")
	_         = defineUnit("TB", Memory, 1e12, 1, "")
	_         = defineUnit("KiB", Memory, 1<<10, 1, "ki")
	Mebibytes = defineUnit("MiB", Memory, MiB, 1, "mi")
	Gibibytes = defineUnit("GiB", Memory, GiB, 1, "gi")
	_         = defineUnit("TiB", Memory, 1<<40, 1, "")

	Watts         = defineUnit("W", Power, 1, 1, "watt watts")
	Milliwatts    = defineUnit("mW", Power, 1, 1e3, "milliwatts")
	_             = defineUnit("kW", Power, 1e3, 1, "")
	Joules        = defineUnit("J", Energy, 1, 1, "joule joules")
	_             = defineUnit("mJ", Energy, 1, 1e3, "millijoules")
	_             = defineUnit("µJ", Energy, 1, 1e6, "uj")
	_             = defineUnit("kJ", Energy, 1e3, 1, "")
	_             = defineUnit("mWh", Energy, 3.6, 1, "")
	_             = defineUnit("Wh", Energy, 3600, 1, "")
	KilowattHours = defineUnit("kWh", Energy, 3.6e6, 1, "")

	Celsius   = defineUnit("°C", Heat, 1, 1, "celsius degc ℃ \uFFFDc")
	Megahertz = defineUnit("MHz", Frequency, 1, 1, "")
	_         = defineUnit("GHz", Frequency, 1e3, 1, "")
)

var (
	unitsBySpelling  = map[string]*Unit{}
	unitsByDimension = map[Dimension][]*Unit{}
)

func defineUnit(name string, d Dimension, times, per float64, spellings string) *Unit {
	u := &Unit{Name: name, Dimension: d, times: times, per: per}
	unitsByDimension[d] = append(unitsByDimension[d], u)
	unitsBySpelling[strings.ToLower(name)] = u
	for s := range strings.FieldsSeq(spellings) {
		unitsBySpelling[s] = u
	}
	return u
}

func init() {
	for spelling, as := range map[string]*Unit{"m": Minutes, "h": hours, "b": Bytes, "g": Gibibytes, "c": Celsius} {
		u := *as
		u.Vague = true
		unitsBySpelling[spelling] = &u
	}
}

// Units returns the units of a dimension, its base unit first. The caller must not change the slice.
func (d Dimension) Units() []*Unit { return unitsByDimension[d] }

// UnitSpelled returns the unit that text spells in any letter case, or nil.
func UnitSpelled[T Chars](text T) *Unit {
	var lower [len("tokens-per-second")]byte
	return unitsBySpelling[string(Lower(lower[:], text))]
}

// IsUnit reports whether word is a unit that may stand apart from its number, as in "19.1 tok/s".
func IsUnit[T Chars](word T) bool {
	u := UnitSpelled(word)
	return u != nil && !u.Vague
}

// unitAt returns the unit that the letters at the start of b spell, or nil, and their length.
func unitAt[T Chars](b T) (*Unit, int) {
	n := 0
	for n < len(b) && (IsLetter(b[n]) || b[n] >= utf8.RuneSelf) {
		n++
	}
	return UnitSpelled(b[:n]), n
}

// Size reads a size such as "21.5 GiB" at the start of b, in bytes. It needs the unit.
func Size(b []byte) (float64, bool) {
	const largest = 1e12 // of any unit; more is no size
	v, n := Measure(b)
	u, _ := unitAt(SkipSpace(b[n:]))
	if n == 0 || u == nil || u.Dimension != Memory || v < 0 || v >= largest {
		return 0, false
	}
	return u.Convert(v), true
}

// Duration reads a duration as Go prints it, such as 11m39.03s or 52.9ms, at the start of b.
// It returns the seconds and its length, or 0.
func Duration[T Chars](b T) (seconds float64, width int) {
	for width < len(b) && IsDigit(b[width]) {
		v, n := Measure(b[width:])
		rest := b[width+n:]
		u, letters := unitAt(rest)
		if u == nil && isMangledMicro(rest[:letters]) {
			u = Microseconds
		}
		if HasPrefix(rest, "?s") {
			u, letters = Microseconds, len("?s")
		}
		if n == 0 || u == nil || u.Dimension != Time || rest[0]-'A' < 26 {
			break
		}
		seconds += u.Convert(v)
		width += n + letters
	}
	return seconds, width
}

// isMangledMicro reports whether a word is what a console's code page made of "µs".
func isMangledMicro[T Chars](word T) bool {
	return len(word) > 1 && word[0] >= utf8.RuneSelf && word[len(word)-1] == 's'
}

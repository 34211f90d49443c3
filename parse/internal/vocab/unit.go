package vocab

import (
	"math"
	"strings"
)

// A dimension is what a unit measures.
type dimension uint8

const (
	noDimension dimension = iota
	duration
	tokenCount
	tokenRate
	eventRate
	share
	size
	wattage
	work
	heat
	frequency
)

// A unit converts to the unit of our fields. Dividing by a power of ten, where multiplying by
// its inverse would not, keeps 52.9 ms at exactly 0.0529 s.
type unit struct {
	name       string
	dim        dimension
	times, per float64
	// vague marks a spelling that is as often something else: 7B parameters, a 135m model.
	vague bool
}

func (u *unit) convert(v float64) float64 {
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

var units = map[string]*unit{}

func defineUnit(name string, dim dimension, times, per float64, spellings string) *unit {
	u := &unit{name: name, dim: dim, times: times, per: per}
	units[strings.ToLower(name)] = u
	for s := range strings.FieldsSeq(spellings) {
		units[s] = u
	}
	return u
}

func init() {
	for spelling, as := range map[string]*unit{"m": minutes, "h": hours, "b": byteUnit, "g": gibibytes, "c": celsius} {
		u := *as
		u.vague = true
		units[spelling] = &u
	}
}

var (
	seconds      = defineUnit("s", duration, 1, 1, "sec secs second seconds")
	milliseconds = defineUnit("ms", duration, 1, 1e3, "msec msecs millis millisecond milliseconds ms/tok ms/token ms/t")
	microseconds = defineUnit("µs", duration, 1, 1e6, "μs us usec micros microseconds")
	nanoseconds  = defineUnit("ns", duration, 1, 1e9, "nsec nanos nanoseconds")
	minutes      = defineUnit("min", duration, 60, 1, "mins minute minutes")
	hours        = defineUnit("hours", duration, 3600, 1, "hour hr hrs")

	tokenUnit       = defineUnit("tokens", tokenCount, 1, 1, "tok toks token token(s)")
	tokensPerSecond = defineUnit("tok/s", tokenRate, 1, 1, `tps t/s tk/s tks/s toks/s token/s tokens/s t/sec tok/sec toks/sec
		token/sec tokens/sec tokens/second tokens-per-sec tokens-per-second tok_s tokps`)
	_ = defineUnit("req/s", eventRate, 1, 1, "rps qps req/sec reqs/s requests/s requests/sec")

	percent  = defineUnit("%", share, 1, 100, "percent pct")
	fraction = defineUnit("fraction", share, 1, 1, "frac")

	byteUnit  = defineUnit("bytes", size, 1, 1, "byte")
	_         = defineUnit("kB", size, 1e3, 1, "")
	_         = defineUnit("MB", size, 1e6, 1, "")
	gigabytes = defineUnit("GB", size, 1e9, 1, "")
	_         = defineUnit("TB", size, 1e12, 1, "")
	_         = defineUnit("KiB", size, 1<<10, 1, "ki")
	_         = defineUnit("MiB", size, 1<<20, 1, "mi")
	gibibytes = defineUnit("GiB", size, 1<<30, 1, "gi")

	_       = defineUnit("W", wattage, 1, 1, "watt watts")
	_       = defineUnit("mW", wattage, 1, 1e3, "milliwatts")
	_       = defineUnit("kW", wattage, 1e3, 1, "")
	_       = defineUnit("J", work, 1, 1, "joule joules")
	_       = defineUnit("mJ", work, 1, 1e3, "millijoules")
	_       = defineUnit("µJ", work, 1, 1e6, "uj")
	_       = defineUnit("kJ", work, 1e3, 1, "")
	_       = defineUnit("mWh", work, 3.6, 1, "")
	_       = defineUnit("Wh", work, 3600, 1, "")
	_       = defineUnit("kWh", work, 3.6e6, 1, "")
	celsius = defineUnit("°C", heat, 1, 1, "celsius degc ℃")
	_       = defineUnit("MHz", frequency, 1, 1, "")
	_       = defineUnit("GHz", frequency, 1e3, 1, "")
)

const longestUnit = len("tokens-per-second")

// unitSpelled returns the unit that text spells in any letter case, or nil.
func unitSpelled(text []byte) *unit {
	var lower [longestUnit]byte
	return units[string(fold(lower[:], text))]
}

// fold copies text into buffer in lower case. It returns nothing if text does not fit.
func fold(buffer, text []byte) []byte {
	if len(text) > len(buffer) {
		return nil
	}
	for i, c := range text {
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		buffer[i] = c
	}
	return buffer[:len(text)]
}

// IsUnit reports whether word is a unit that may stand apart from its number, as in "19.1 tok/s".
func IsUnit(word []byte) bool {
	u := unitSpelled(word)
	return u != nil && !u.vague
}

// IsTokenRate reports whether word spells tokens a second, as "tps" does not.
func IsTokenRate(word []byte) bool {
	return unitSpelled(word) == tokensPerSecond && len(word) != len("tps") || string(word) == "t/s"
}

package hardware

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
)

//go:embed devices.tsv
var devicesTable string

const (
	gigabyte = 1e9
	gibibyte = 1 << 30
	mebibyte = 1 << 20
)

// A vendor chooses the constants of the estimate.
type vendor string

const (
	nvidia       vendor = "nvidia"
	amd          vendor = "amd"
	intel        vendor = "intel"
	apple        vendor = "apple"
	systemMemory vendor = "cpu"
	anyVendor    vendor = "" // only a bandwidth is known
)

// A device is a GPU, a chip or a kind of system memory.
type device struct {
	name   string
	vendor vendor
	memory []float64 // the sizes on sale, in bytes
	// least and most are its bandwidth in bytes a second. They differ where the name fits several variants.
	least, most           float64
	hbm, shared, untested bool
}

// A knownDevice is a row of the table.
type knownDevice struct {
	device
	spellings [][]string // the words of each name that engines print
	variant   []string   // the words in its parentheses
}

var devices = sync.OnceValue(func() []knownDevice {
	var all []knownDevice
	for _, r := range readTable(devicesTable) {
		bandwidth := r.number(3) * gigabyte
		d := knownDevice{device: device{
			name: r[0], vendor: vendor(r[1]), least: bandwidth, most: bandwidth,
			hbm: r.has(4, "hbm"), shared: r.has(4, "shared"), untested: r.has(4, "untested"),
		}}
		for _, size := range r.list(2) {
			if gib := numberIn(size); gib > 0 {
				d.memory = append(d.memory, gib*gibibyte)
			}
		}
		name, variant, _ := strings.Cut(d.name, " (")
		d.variant = deviceWords(variant)
		for _, spelling := range append(r.list(5), name) {
			if words := deviceWords(spelling); len(words) > 0 {
				d.spellings = append(d.spellings, words)
			}
		}
		all = append(all, d)
	}
	return all
})

var (
	// brandWords tell no two devices apart, and people leave them out.
	brandWords = strings.Fields("nvidia geforce gtx rtx tesla amd radeon rx instinct intel apple gpu graphics channel channels")
	// editionWords make another device of the same number.
	editionWords = strings.Fields("ti super laptop mobile max q pro ultra xt xtx gre ada blackwell quadro sff server d m s embedded mig")
)

// deviceWords splits a name into its telling words: "NVIDIA GeForce RTX4070Ti" gives 4070 and ti.
func deviceWords(name string) []string {
	var words []string
	for _, word := range strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		for _, brand := range []string{"rtx", "gtx", "rx"} {
			word = strings.TrimPrefix(word, brand)
		}
		number := strings.TrimRightFunc(word, unicode.IsLetter)
		switch suffix := word[len(number):]; {
		case word == "" || slices.Contains(brandWords, word):
		case number != "" && len(suffix) > 1:
			words = append(words, number, suffix)
		case word == "sxm2" || word == "sxm4" || word == "sxm5":
			words = append(words, "sxm")
		default:
			words = append(words, word)
		}
	}
	return words
}

// spelledIn returns how many words the longest of d's spellings has that the printed words hold, with no edition left over.
func (d knownDevice) spelledIn(printed []string) int {
	most := 0
	for _, spelling := range d.spellings {
		missing := slices.ContainsFunc(spelling, func(w string) bool { return !slices.Contains(printed, w) })
		otherEdition := slices.ContainsFunc(printed, func(w string) bool { return slices.Contains(editionWords, w) && !slices.Contains(spelling, w) })
		if !missing && !otherEdition {
			most = max(most, len(spelling))
		}
	}
	return most
}

// The shares of its memory that a device reports.
const leastReportedShared, leastReported, mostReported = 0.6, 0.88, 1.05

// couldReport says whether the device may report this much memory. A GPU gets only a part of what it shares with the system.
func (d device) couldReport(total float64) bool {
	least, most := leastReported, mostReported
	if d.shared {
		least, most = leastReportedShared, leastReported
	}
	return slices.ContainsFunc(d.memory, func(size float64) bool { return total >= least*size && total <= most*size })
}

// findDevice looks a device up by the name that an engine prints or a user types. Its memory, or 0, tells variants apart.
func findDevice(name string, totalBytes float64) (device, bool) {
	printed := deviceWords(name)
	matches := bestOf(devices(), func(d knownDevice) int { return d.spelledIn(printed) })
	if len(matches) == len(devices()) {
		return device{}, false
	}
	matches = bestOf(matches, func(d knownDevice) int {
		score := len(slices.DeleteFunc(slices.Clone(d.variant), func(w string) bool { return !slices.Contains(printed, w) }))
		if d.couldReport(totalBytes) {
			score++
		}
		return score
	})
	found := matches[0].device
	for _, other := range matches[1:] {
		found.name, _, _ = strings.Cut(found.name, " (")
		found.least, found.most = min(found.least, other.least), max(found.most, other.most)
		found.memory = slices.Concat(found.memory, other.memory)
	}
	return found, true
}

// bestOf returns the items that have the highest score.
func bestOf[T any](items []T, score func(T) int) []T {
	var best []T
	most := 0
	for _, item := range items {
		switch s := score(item); {
		case s > most:
			best, most = []T{item}, s
		case s == most:
			best = append(best, item)
		}
	}
	return best
}

// usableShares is how much of its memory a device leaves for a model, where the log does not say.
const dedicatedUsable, sharedUsable = 0.95, 0.72

// usable returns the bytes that a model can expect to get, or 0 where the device comes in several sizes.
func (d device) usable() float64 {
	switch {
	case len(d.memory) != 1:
		return 0
	case d.shared:
		return sharedUsable * d.memory[0]
	}
	return dedicatedUsable * d.memory[0]
}

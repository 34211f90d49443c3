package dataset

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"tokscope/internal/model/record"
)

var (
	// sizes are our fields that a benchmark may sweep, and that a server's clients merely cause.
	sizes = []record.Field{record.Concurrency, record.OfferedRate, record.PromptTokens, record.ContextTokens, record.OutputTokens}
	// identities are our fields that say what was measured.
	identities = []record.Field{record.Model, record.Instance, record.Series, record.Meter, record.Phase}
	containers = []record.Field{record.SourceField, record.Heading, record.Section, record.FormatField}
)

const (
	maxDecimalLevels = 8  // values of a setting such as a version, 12.4
	maxNamedLevels   = 16 // values that are not round, of a field that is named like a setting
	maxLabels        = 64 // names of cases that each label a single run
)

// A tier ranks the fields that may be settings. Of two that tell the same runs apart, the earlier is the setting.
type tier uint8

const (
	identity tier = iota
	named
	roundSize
	words
	roundNumber
	container
	sparseText // one text that only some runs carry: an option, unless it just comes with their section
	oddSize
	oddNumber
)

// A partition gives each run the number of its part.
type partition struct {
	codes []int32
	parts int
}

// cross returns the partition of the runs that agree in both p and q.
func (p partition) cross(q partition) partition {
	// Each part of the finer of the two keeps a short list of its pieces, which is quicker than a map.
	type piece struct{ part, next int32 }
	if p.parts < q.parts {
		p, q = q, p
	}
	first, pieces := make([]int32, p.parts), []piece{{}} // both count pieces from 1
	codes := make([]int32, len(p.codes))
	for i, own := range p.codes {
		k := first[own]
		for k > 0 && pieces[k].part != q.codes[i] {
			k = pieces[k].next
		}
		if k == 0 {
			k = int32(len(pieces))
			pieces = append(pieces, piece{q.codes[i], first[own]})
			first[own] = k
		}
		codes[i] = k - 1
	}
	return partition{codes, len(pieces) - 1}
}

// A candidate is a field that varies and may be a setting.
type candidate struct {
	name string
	tier tier
	// trusted says that the name is evidence enough.
	trusted bool
	partition
	values  []record.Value // by code
	numbers []float64      // the values, if all that are present are numbers
}

func (c *candidate) complete() bool { return every(c.values, record.Value.Present) }

// rankInTier puts the engine before its build and its options, which change with it.
func (c *candidate) rankInTier() int {
	if hasWord(wordsOf(c.name), engineWords) {
		return 0
	}
	return 1
}

// candidateNames names the fields that may be settings, whether or not they vary.
func candidateNames(runs record.Rows, traffic bool) []string {
	var names []string
	for _, f := range slices.Concat(identities, containers, sizes) {
		if runs.MayHave(f) && (!traffic || !slices.Contains(sizes, f)) {
			names = append(names, f.Name())
		}
	}
	if traffic {
		return names
	}
	return append(names, slices.DeleteFunc(unmapped(runs), func(name string) bool {
		h := hintOf(name)
		return h == result || h == bookkeeping
	})...)
}

// candidates returns the fields of runs that may be settings, by tier and then by their count of values.
func candidates(runs record.Rows, traffic bool) []*candidate {
	var all []*candidate
	for _, name := range candidateNames(runs, traffic) {
		c := newCandidate(runs, name)
		switch {
		case c == nil:
		case traffic && c.parts == 2 && !c.complete(): // a server's log may be cut above its start-up lines
		case name == record.Heading.Name() && runs.At(0).Kind() == record.Sample: // a sensor's headings are parts of one reading
		default:
			all = append(all, c)
		}
	}
	slices.SortStableFunc(all, func(a, b *candidate) int {
		if a.tier != b.tier || a.tier == identity || a.tier == container {
			return int(a.tier) - int(b.tier)
		}
		return cmp.Or(cmp.Compare(a.rankInTier(), b.rankInTier()), a.parts-b.parts)
	})
	return all
}

func newCandidate(runs record.Rows, name string) *candidate {
	f, own := record.FieldNamed(name)
	h := hintOf(name)
	if softwareNames[strings.ToLower(name)] && IsResult(runs.At(0)) {
		h = setting // with no other result, the field may be the time that the software took
	}
	codes, values := runs.Codes(name)
	if len(values) < 2 || name != record.SourceField.Name() && numbersRuns(values) {
		return nil
	}
	c := &candidate{name: name, partition: partition{codes, len(values)}, values: values, numbers: numbersIn(values)}
	round := every(c.numbers, isRound)
	switch {
	case own && slices.Contains(identities, f):
		c.tier, c.trusted = identity, true
	case own && slices.Contains(containers, f):
		c.tier, c.trusted = container, true
	case own && len(c.numbers) < 2:
		return nil
	case own:
		c.tier = oddSize
		// What a source summarised under a load or at a depth, it was asked to.
		c.trusted = runs.At(0).Kind() == record.Summary && f != record.PromptTokens && f != record.OutputTokens
		if round || c.trusted && f != record.ContextTokens {
			c.tier = roundSize
		}
	case len(values) > maxDecimalLevels && !every(c.numbers, isShort) || h != setting && looksGenerated(values):
		return nil
	case h == setting && (c.numbers == nil || round || len(values) <= maxNamedLevels):
		c.tier, c.trusted = named, true
	case c.numbers == nil && len(values) == 2 && !c.complete():
		c.tier = sparseText
	case c.numbers == nil:
		c.tier, c.trusted = words, h == label && len(values) <= max(runs.Len()/2, maxLabels)
	case round && len(c.numbers) > 1:
		c.tier = roundNumber
	default:
		c.tier = oddNumber
	}
	return c
}

func numbersIn(values []record.Value) []float64 {
	var numbers []float64
	for _, v := range values {
		if x, ok := v.Num(); ok {
			numbers = append(numbers, x)
		} else if v.Present() {
			return nil
		}
	}
	return numbers
}

func isWhole(x float64) bool { return x == math.Trunc(x) }

// isShort reports whether a person might have typed x: a whole number, or three significant digits.
func isShort(x float64) bool {
	scaled := x / math.Pow(10, math.Floor(math.Log10(math.Abs(x)))-2)
	return isWhole(x) || math.Abs(scaled-math.Round(scaled)) < 1e-6
}

// isRound reports whether x is a size that people choose: 4, 10, 48, 3968, 30000.
func isRound(x float64) bool {
	return x == 1 || x == 2 || x == 4 || x == 5 || math.Mod(x, 8) == 0 || math.Mod(x, 10) == 0
}

// numbersRuns reports whether the values read "r1", "r2" or "Trial 1", "Trial 2", or "1 iteration".
func numbersRuns(values []record.Value) bool {
	return every(values, func(v record.Value) bool {
		word, _, _ := strings.Cut(strings.ToLower(v.String()), "/")
		stem := strings.Trim(word, "0123456789:")
		return !v.Present() || stem != word && counterWords[strings.Trim(stem, " #_-")]
	})
}

// looksGenerated reports whether the values are all hashes, or all clocks and dates.
func looksGenerated(values []record.Value) bool {
	var texts []string
	for _, v := range values {
		if v.Type() == record.Text {
			texts = append(texts, v.String())
		}
	}
	hash := func(s string) bool { return len(s) >= 8 && strings.Trim(s, "0123456789abcdefABCDEF-") == "" }
	clock := func(s string) bool {
		return len(s) >= 8 && unicode.IsDigit(rune(s[0])) && strings.Trim(s, "0123456789:-/.,+_ TZ") == "" && strings.Contains(s, ":")
	}
	return len(texts) > 0 && (every(texts, hash) || every(texts, clock))
}

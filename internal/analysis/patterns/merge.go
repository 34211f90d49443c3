package patterns

import (
	"bytes"
	"math/bits"
	"slices"
)

const (
	// manyWords in one place of shapes that otherwise agree show that the place holds a value.
	manyWords = 4
	// fewestLiterals must be left for shapes to be called alike.
	fewestLiterals = 2
	mostRounds     = 8
	// A word is rare if at most this many groups have it.
	rareIn = 3
)

// merge joins the groups that differ only in a place where the words are values, such as names.
// Drain joins two lines as soon as most of their words agree, which also joins "started" with
// "stopped". Waiting until the place has shown its variety needs no threshold for each log.
func (m *miner) merge() {
	for range mostRounds {
		if !m.mergeRound() {
			break
		}
	}
	live := m.live()
	m.mergeAt = len(m.groups) + max(mergeEvery, 2*len(live))
	m.general = map[uint64][]groupID{}
	for _, id := range live {
		if g := &m.groups[id]; g.general {
			ends := mix(g.tokens[0].hash, g.tokens[len(g.tokens)-1].hash)
			if len(m.general[ends]) < mostCandidates {
				m.general[ends] = append(m.general[ends], id)
			}
		}
	}
}

// live returns the groups that have not been merged into another, in order of appearance.
func (m *miner) live() []groupID {
	var ids []groupID
	for i := int(firstFree); i < len(m.groups); i++ {
		if int(m.groups[i].into) == i {
			ids = append(ids, groupID(i))
		}
	}
	return ids
}

// A gap is a group's shape with the words in some places taken for values.
type gap struct {
	key    uint64 // the hash of that shape
	places uint64 // a bit for each; none for the shape as it is
	id     groupID
}

// mergeRound reports whether it merged anything. Each group changes once in a round.
func (m *miner) mergeRound() bool {
	changed := make([]bool, len(m.groups))
	merged := false
	for _, family := range families(m.gaps()) {
		family = slices.DeleteFunc(family, func(g gap) bool { return changed[g.id] })
		if !m.alike(family) {
			continue
		}
		merged = true
		m.groups[family[0].id].generalise(family[0].places)
		for _, g := range family {
			changed[g.id] = true
			m.absorb(family[0].id, g.id)
		}
	}
	return merged
}

// gaps lists the ways in which each group may be like others: as it is, but for any one word,
// but for its rare words, and but for the words that follow an equals sign.
func (m *miner) gaps() []gap {
	live := m.live()
	uses := map[uint64]int{}
	for _, id := range live {
		for _, t := range m.groups[id].tokens {
			uses[t.hash]++
		}
	}
	var gaps []gap
	for _, id := range live {
		g := &m.groups[id]
		var words, rare, assigned uint64
		for i, t := range g.tokens {
			if t.hash == wildcard {
				continue
			}
			words |= 1 << i
			if uses[t.hash] <= rareIn {
				rare |= 1 << i
			}
			if bytes.HasSuffix(bytes.TrimRight(g.text(0, t.from), `"'`), []byte("=")) {
				assigned |= 1 << i
			}
		}
		gaps = append(gaps, gap{g.hashWithout(0), 0, id})
		add := func(places uint64) {
			if left := bits.OnesCount64(words &^ places); left >= max(fewestLiterals, bits.OnesCount64(places)) {
				gaps = append(gaps, gap{g.hashWithout(places), places, id})
			}
		}
		for rest := words; rest != 0; rest &= rest - 1 {
			add(rest & -rest)
		}
		for _, places := range [...]uint64{rare, assigned} {
			if bits.OnesCount64(places) > 1 {
				add(places)
			}
		}
	}
	return gaps
}

// text returns a part of the example, as far as it was kept.
func (g *group) text(from, to int32) []byte {
	return g.example[min(int(from), len(g.example)):min(int(to), len(g.example))]
}

// families returns the gaps that share a key, the largest sets first and each in order of appearance.
func families(gaps []gap) [][]gap {
	sizes := make(map[uint64]int32, len(gaps))
	for _, g := range gaps {
		sizes[g.key]++
	}
	var all [][]gap
	index := map[uint64]int{}
	for _, g := range gaps {
		if sizes[g.key] == 1 {
			continue
		}
		k, ok := index[g.key]
		if !ok {
			k = len(all)
			all = append(all, nil)
			index[g.key] = k
		}
		if n := len(all[k]); n == 0 || all[k][n-1].id != g.id {
			all[k] = append(all[k], g)
		}
	}
	slices.SortStableFunc(all, func(a, b []gap) int { return len(b) - len(a) })
	return all
}

// alike reports whether groups that agree but for their gaps are one pattern: if the gaps hold
// many different words, or if one group has a varying value just where another has a word.
func (m *miner) alike(family []gap) bool {
	var open *group
	variety := 0
	for _, member := range family {
		g := &m.groups[member.id]
		switch {
		case member.places == 0 && open != nil:
			return true // two that earlier merges made the same
		case member.places == 0:
			open = g
			variety++
		case !g.tellsOutcome(member.places):
			variety++
		}
	}
	if variety >= manyWords || open == nil {
		return variety >= manyWords
	}
	return slices.ContainsFunc(family, func(member gap) bool {
		g := &m.groups[member.id]
		return bits.OnesCount64(member.places) == 1 && len(g.tokens) == len(open.tokens) && !g.tellsOutcome(member.places) &&
			!open.steadyAt(open.tokens[bits.TrailingZeros64(member.places)].from)
	})
}

// tellsOutcome reports whether a word in one of the places is a participle, such as "started"
// or "stopping". That is what a message is about, however many others there are.
func (g *group) tellsOutcome(places uint64) bool {
	for i, t := range g.tokens {
		if places&(1<<i) == 0 {
			continue
		}
		if word := bytes.ToLower(g.text(t.from, t.to)); len(word) > 4 && (bytes.HasSuffix(word, []byte("ed")) || bytes.HasSuffix(word, []byte("ing"))) {
			return true
		}
	}
	return false
}

// hashWithout returns the hash of the shape with wildcards in some places, and runs of them as one.
func (g *group) hashWithout(places uint64) uint64 {
	hash, before := hashStart, uint64(0)
	for i, t := range g.tokens {
		if places&(1<<i) != 0 {
			t.hash = wildcard
		}
		if t.hash != wildcard || before != wildcard {
			hash = mix(hash, t.hash)
		}
		before = t.hash
	}
	return hash
}

// generalise puts wildcards in some places, and joins them with those beside them.
func (g *group) generalise(places uint64) {
	kept := g.tokens[:0]
	for i, t := range g.tokens {
		if places&(1<<i) != 0 {
			t.hash = wildcard
		}
		if n := len(kept); n > 0 && t.hash == wildcard && kept[n-1].hash == wildcard {
			kept[n-1].to = t.to
		} else {
			kept = append(kept, t)
		}
	}
	g.tokens = kept
}

func (m *miner) absorb(into, id groupID) {
	g, other := &m.groups[into], &m.groups[id]
	g.general = true
	if id == into {
		return
	}
	g.keepSteady(other.labels)
	g.steady &= other.steady
	g.count += other.count
	for level, n := range other.levels {
		g.levels[level] += n
	}
	*other = group{into: into}
}

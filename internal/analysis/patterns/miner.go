package patterns

import (
	"math"
	"slices"

	"tokscope/internal/input/preamble"
	"tokscope/internal/input/text"
	"tokscope/internal/model/scan"
)

// A groupID is a group's place in miner.groups. Ids are never used again, so lines need no renumbering.
type groupID = uint16

const (
	emptyGroup groupID = iota // lines with nothing on them
	otherGroup                // lines that came when there was no room for another group
	firstFree

	mostGroups = math.MaxUint16
	// mergeEvery is how many new groups may gather before like ones are merged, or more where
	// merging has left many.
	mergeEvery = 4096
	// mostCandidates bounds the templates that a line of a new shape is tried against.
	mostCandidates = 64
	longestExample = 1024
	cacheBits      = 15
)

// A group is lines of one shape, or of several that have been merged.
type group struct {
	phrase         // of the example
	example []byte // the message of its first line
	steady  uint64 // a bit for each label that has been the same in every line
	count   int
	first   int
	levels  [scan.Error + 1]int
	into    groupID // the group that it was merged into, or itself
	general bool    // some of its wildcards stand for words
}

// A miner sorts lines into groups. Nearly every line has a shape that was seen before,
// and costs one pass over its bytes and one look-up.
type miner struct {
	groups  []group
	lines   []groupID
	byShape map[uint64]groupID
	cache   [1 << cacheBits]struct {
		shape uint64
		id    groupID
	}
	general map[uint64][]groupID // by the first and last places of their shapes
	mergeAt int                  // the number of groups at which they are next merged
	phrase                       // of the line at hand
}

func newMiner() *miner {
	return &miner{groups: []group{{into: emptyGroup}, {into: otherGroup}}, byShape: map[uint64]groupID{}, mergeAt: mergeEvery}
}

func (m *miner) line(l *text.Line) {
	if l.Redrawn || l.Number <= len(m.lines) {
		return
	}
	m.repeatUpTo(l.Number - 1)
	id, level := otherGroup, scan.NoLevel
	if l.Piece == text.Whole {
		var b []byte
		b, level = messageOf(l)
		id = m.place(b)
	}
	m.add(id, level, l.Number)
}

// add counts the next line in a group.
func (m *miner) add(id groupID, level scan.Level, line int) {
	g := &m.groups[id]
	g.count++
	if g.count == 1 {
		g.first = line
	}
	g.levels[level]++
	m.lines = append(m.lines, id)
	if len(m.groups) == m.mergeAt {
		m.merge()
	}
}

// repeatUpTo gives the lines that a wrapped line went on over the pattern of its first.
func (m *miner) repeatUpTo(line int) {
	for n := len(m.lines); n > 0 && n < line; n++ {
		m.groups[m.root(m.lines[n-1])].count++
		m.lines = append(m.lines, m.lines[n-1])
	}
}

// messageOf returns the part of a line that its pattern describes, and the level that the line states.
func messageOf(l *text.Line) ([]byte, scan.Level) {
	if scan.HasPrefix(l.Text, "{") {
		if b, level := preamble.OfJSON(l.Text); b != nil {
			return b, level
		}
	}
	p := preamble.Read(l)
	if p.End == len(l.Text) {
		return l.Text, p.Level
	}
	return l.Text[p.End:], p.Level
}

// place returns the group for a message.
func (m *miner) place(b []byte) groupID {
	if len(b) == 0 {
		return emptyGroup
	}
	shape := m.read(b)
	slot := &m.cache[shape>>(64-cacheBits)]
	if slot.shape != shape {
		slot.shape, slot.id = shape, m.lookUp(b, shape)
	}
	slot.id = m.root(slot.id)
	if g := &m.groups[slot.id]; g.steady != 0 {
		g.keepSteady(m.labels)
	}
	return slot.id
}

func (m *miner) root(id groupID) groupID {
	for m.groups[id].into != id {
		id = m.groups[id].into
	}
	return id
}

func (m *miner) lookUp(b []byte, shape uint64) groupID {
	if id, ok := m.byShape[shape]; ok {
		return id
	}
	if n := len(m.tokens); n > 0 {
		first, last := m.tokens[0].hash, m.tokens[n-1].hash
		for _, ends := range [...]uint64{mix(first, last), mix(first, wildcard), mix(wildcard, last), mix(wildcard, wildcard)} {
			for _, id := range m.general[ends] {
				if covers(m.groups[id].tokens, m.tokens) {
					return id
				}
			}
		}
	}
	if len(m.groups) == mostGroups {
		return otherGroup
	}
	id := groupID(len(m.groups))
	m.byShape[shape] = id
	m.groups = append(m.groups, group{
		phrase:  phrase{slices.Clone(m.tokens), slices.Clone(m.labels)},
		example: slices.Clone(b[:min(len(b), longestExample)]),
		steady:  1<<len(m.labels) - 1,
		into:    id,
	})
	return id
}

// covers reports whether a template describes tokens. A wildcard takes one word, and the values beside it.
func covers(template, tokens []token) bool {
	i := 0
	for k, want := range template {
		if i == len(tokens) || want.hash != wildcard && tokens[i].hash != want.hash {
			return false
		}
		i++
		if want.hash != wildcard {
			continue
		}
		if tokens[i-1].hash == wildcard && i < len(tokens) && (k+1 == len(template) || tokens[i].hash != template[k+1].hash) {
			i++
		}
		if i < len(tokens) && tokens[i].hash == wildcard {
			i++
		}
	}
	return i == len(tokens)
}

// keepSteady forgets the labels that are not the same in another line.
func (g *group) keepSteady(labels []token) {
	for i := range g.labels {
		if i >= len(labels) || labels[i].hash != g.labels[i].hash {
			g.steady &^= 1 << i
		}
	}
}

// steadyAt reports whether the word that begins at a byte of the example is the same in every line.
func (g *group) steadyAt(from int32) bool {
	i := slices.IndexFunc(g.labels, func(t token) bool { return t.from == from })
	return i >= 0 && g.steady&(1<<i) != 0
}

package vocab

import (
	"slices"
	"strings"

	"tokscope/internal/input/preamble"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
)

// A Column is one of the source's names, resolved once. Keep it: looking one up costs a hash.
type Column struct {
	text   string
	stored record.Name
	name   name
	fix    *correction // the user's, or nil

	bare      *sense // for cells with no unit
	withUnits []*unitSense
	// quiet says that a number with no unit means nothing to us, which is the commonest case.
	quiet bool
	// verbatim says that cells are text even where they look like numbers.
	verbatim bool
	// shown is the unit of the first cell that had one. Later cells are stored in it too.
	shown *scan.Unit

	log         logField
	messageRank int // see preamble.MessageRank

	samples []string // its first few different values
	sampled bool     // it has been asked for them often enough
	looks   int

	// For Cells.
	cells      int                        // read before known was made
	known      *[1 << knownBits]knownCell `copy:"skip"`
	plain      bool                       // a number has no effect but to be stored, and to be one of the row's values
	lastWord   uint64                     // the last short number as printed
	lastNumber float64

	lastSuffix string
	lastUnit   *scan.Unit
	words      tagCache
	used       bool
	roleUsed   bool // its role gave a record something
}

type unitSense struct {
	inCell *scan.Unit
	*sense
}

// Name returns the source's name.
func (c *Column) Name() string { return c.text }

// Quantity returns the field that the name alone suggests, without its statistic.
func (c *Column) Quantity() (record.Field, bool) { return c.bare.field, c.bare.use != ordinary }

// Averages reports whether c is named as the mean or the median of what other gives for one run.
func (c *Column) Averages(other *Column) bool {
	a, b := c.name, other.name
	return a.hasStat && (a.stat == record.Mean || a.stat == record.Median) && !b.hasStat && a.ideas == b.ideas && a.ideas != 0 &&
		a.ideas&(perToken|betweenTokens|power|utilisation|temperature|memory) == 0
}

// Column resolves one of the source's names.
func (in *Interpreter) Column(name string) *Column { return in.ColumnIn("", name) }

// ColumnIn is Column for a name that may lean on the label above it, as "p95_s" does on "ttft".
// A name that means something alone is the same column under every label.
func (in *Interpreter) ColumnIn(label, text string) *Column {
	key := columnKey{label, text}
	if c := in.columns[key]; c != nil {
		return c
	}
	if len(in.columns) >= 2*record.MaxNames {
		key.label, label = "", ""
		if c := in.columns[key]; c != nil {
			return c
		}
	}
	stored := in.sink.Name(text)
	if stored == record.NoName {
		return in.dropped
	}
	key = columnKey{strings.Clone(label), strings.Clone(text)}
	n := parseName(text)
	if meaning, ok := replyName(text); ok {
		n = parseName(meaning)
	}
	if label != "" {
		joined := parseName(label + " " + text)
		if n.ideas != 0 || n.unknown > 0 || !n.hasStat || joined.unknown > 0 || n.sense(nil).use == hardware {
			in.columns[key] = in.Column(text)
			return in.columns[key]
		}
		n = joined
	}
	c := &Column{text: key.text, stored: stored, name: n, fix: in.correctionFor(text)}
	if c.fix != nil && !c.fix.unitOnly {
		c.name.role = c.fix.role()
	}
	c.bare = c.newSense(nil)
	c.bare.wholePrompt = countsWholePrompt(text)
	c.log, c.messageRank = logFieldNamed(text, split(text[:min(len(text), longestName)])), -1
	if rank, sure := preamble.MessageRank(text); c.fix == nil || c.fix.unitOnly {
		c.messageRank = rank
		if sure {
			c.name.role = messageRole
		}
	} else {
		c.log = noLogField
	}
	if c.name.role == messageRole {
		c.messageRank = max(c.messageRank, 0)
	}
	c.quiet = c.bare.use == ordinary && c.name.role == noRole && c.log == noLogField
	c.verbatim = slices.Contains([]role{verbatimRole, modelRole, messageRole, requestRole}, c.name.role)
	in.columns[key] = c
	in.web.Leave(text)
	in.order = append(in.order, c)
	return c
}

type columnKey struct{ label, text string }

func (c *Column) newSense(inCell *scan.Unit) *sense {
	if c.fix != nil {
		return new(c.fix.sense(c.name, inCell))
	}
	return new(c.name.sense(inCell))
}

func (c *Column) sense(inCell *scan.Unit) *sense {
	if inCell == nil {
		return c.bare
	}
	for _, s := range c.withUnits {
		if s.inCell == inCell {
			return s.sense
		}
	}
	s := &unitSense{inCell, c.newSense(inCell)}
	c.withUnits = append(c.withUnits, s)
	return s.sense
}

// unitOf returns the unit that follows a number, remembering the last.
func (c *Column) unitOf(suffix []byte) *scan.Unit {
	if string(suffix) != c.lastSuffix {
		u := scan.UnitSpelled(scan.TrimCell(suffix))
		if u == nil {
			return nil
		}
		c.lastSuffix, c.lastUnit = string(suffix), u
	}
	return c.lastUnit
}

// accepts reports whether a vague unit is one that the name leads us to expect.
func (c *Column) accepts(u *scan.Unit) bool {
	return u == nil || !u.Vague || c.name.dimension() == u.Dimension
}

// inShownUnit converts a figure so that 118ms and 1.2s in one column can be compared.
func (c *Column) inShownUnit(f scan.Figure) float64 {
	if c.shown == nil {
		c.shown = c.name.unit
		if c.shown == nil || c.shown.Dimension != f.Unit.Dimension {
			c.shown = f.Unit
		}
	}
	if c.shown == f.Unit || c.shown.Dimension != f.Unit.Dimension {
		return f.Value
	}
	return c.shown.Express(f.Unit.Convert(f.Value))
}

func (c *Column) isCount() bool {
	u := c.bare.field.Unit()
	return c.bare.use != ordinary && !c.bare.hasStat && (u == record.Tokens || u == record.Count)
}

// sample keeps a value for the explanation of the column, if it is among the first different ones.
func (c *Column) sample(text string) {
	const mostSamples, mostLooks, longest = 3, 16, 40
	if c.sampled {
		return
	}
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	if !slices.Contains(c.samples, text) {
		c.samples = append(c.samples, strings.Clone(text))
	}
	c.looks++
	c.sampled = len(c.samples) == mostSamples || c.looks >= mostLooks
}

// isMeaningful reports whether the column is a quantity or has a role.
func (c *Column) isMeaningful() bool { return c.bare.use != ordinary || c.name.role != noRole }

// Package vocab understands the names that home-made logs give their values. It serves every
// general reader, and knows no particular file.
//
// A name is split into words, which say a quantity, a unit and a statistic; the unit may also come
// from the cell. A name that the vocabulary is unsure of stays an ordinary field. A reader only
// finds the names and the cells:
//
//	in := vocab.New(sink, "table")
//	c := in.Column("Decode tok/s") // once for a name
//
//	in.Begin(line)
//	in.Cell(c, []byte("71.5 ± 0.4")) // for each value
//	in.Add(in.End())
//
//	in.Close() // when the source ends
package vocab

import (
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
	"tokscope/internal/model/scan"
	"tokscope/parse/internal/format"
	"tokscope/parse/internal/web"
)

// An Interpreter turns the rows of one reader into records, one row at a time.
type Interpreter struct {
	sink    *format.Sink
	format  string
	columns map[columnKey]*Column
	order   []*Column
	dropped *Column // for the names past the limit
	web     web.Writer

	// What the source has shown so far.
	notation       scan.Notation
	guessLine      int // of the first number that the notation had to guess at
	heading        string
	headingTags    tags
	sawCold        bool
	sawRun         bool
	sawUnclear     bool   // a speed of tokens that does not say which
	announced      string // the model that a line above named
	severalStreams bool   // the latest inherited concurrency is of several streams
	words          tagCache
	plans          []plan
	plansMade      int

	// Its dates and times.
	calendar                         clock.Calendar
	firstDate                        string // the first that could have its day or its month first
	dateLine                         int
	anchor, anchorUsed, lastAnchored float64 // Unix seconds; see StartAt
	lastStamp                        clock.Stamp

	// The rows that wait for later ones.
	held                   []heldRow
	bareRows, heldRequests int
	stoppedWaiting         bool // the dates have been waited for long enough

	// The row in hand.
	draft     *record.Draft
	row       row
	log       logRow
	kindGiven record.Kind
	values    []value // its numbers that may be ours
	series    []byte  // which GPU it is about
	gpus      []gpuReading
	repeats   []repeatLabel
	chosen    []choice
	fresh     []*Column // those that it is the first to use
}

// A row is what has been learnt of the record in hand.
type row struct {
	tags        tags
	level       scan.Level
	inferred    bool // the level was told from the message's words
	times       rowTimes
	numbered    bool // it has a run number
	foreign     bool // it is about training, or about no language model
	batch       float64
	covers      bool
	hasBareTime bool // one of its times has no unit yet
}

// A value is a number of the row, not yet in the unit of its field.
type value struct {
	sense  *sense
	number float64
	other  float64 // its spread, or the upper end of its range
	form   scan.Form
}

// New returns an interpreter whose records have the given format.
func New(sink *format.Sink, formatName string) *Interpreter {
	return &Interpreter{
		sink: sink, format: formatName, columns: map[columnKey]*Column{},
		dropped: &Column{stored: record.NoName, quiet: true, bare: &sense{}, messageRank: -1, sampled: true},
	}
}

// Begin starts a row, and returns its draft, in which the reader may set a Scope or a Section.
func (in *Interpreter) Begin(line int) *record.Draft {
	in.draft, in.row, in.values = in.sink.Draft(in.format, record.Other, line), row{}, in.values[:0]
	in.fresh, in.series, in.gpus, in.repeats = in.fresh[:0], in.series[:0], in.gpus[:0], in.repeats[:0]
	in.row.times.anchor = in.anchor
	in.log.reset()
	return in.draft
}

// Drop takes back the draft that End returned, and with it the names that only that row had.
func (in *Interpreter) Drop(d *record.Draft) {
	for _, c := range in.fresh {
		c.used, c.samples, c.sampled, c.cells, c.known = false, nil, false, 0, nil
	}
	in.sink.Drop(d)
}

func (in *Interpreter) use(c *Column) {
	if !c.used {
		c.used, in.fresh = true, append(in.fresh, c)
	}
}

// CellText is Cell for a string.
func (in *Interpreter) CellText(c *Column, text string) {
	var buffer [64]byte
	in.Cell(c, append(buffer[:0], text...))
}

// Number gives the row a value that the reader knows to be a number.
func (in *Interpreter) Number(c *Column, v float64) {
	in.use(c)
	in.draft.PutNum(c.stored, v)
	if !c.sampled {
		c.sample(record.Num(v).String())
	}
	if !c.quiet {
		in.interpretNumber(c, v)
	}
}

// Exact is Number for a value that may have more digits than a float64 holds, as an id does.
func (in *Interpreter) Exact(c *Column, v record.Value) {
	in.use(c)
	in.draft.PutValue(c.stored, v)
	if !c.sampled {
		c.sample(v.String())
	}
	switch n, _ := v.Num(); {
	case c.quiet:
	case c.name.role == requestRole:
		in.draft.SetText(record.RequestID, v.String())
		c.roleUsed = true
	default:
		in.interpretNumber(c, n)
	}
}

func (in *Interpreter) interpretNumber(c *Column, v float64) {
	if c.log != noLogField {
		in.noteLogNumber(c, v, nil)
	}
	if c.name.role != noRole && in.applyNumberRole(c, v) {
		return
	}
	if c.bare.use != ordinary {
		in.values = append(in.values, value{sense: c.bare, number: v})
	}
}

// Flag gives the row a value that the reader knows to be true or false.
func (in *Interpreter) Flag(c *Column, v bool) {
	in.use(c)
	in.draft.PutValue(c.stored, record.Flag(v))
	c.sample(record.Flag(v).String())
	in.applyFlagRole(c, v)
}

// Observe shows the interpreter a cell ahead of its row, so that it knows the decimal mark by the
// time it meets a number such as 1,234.
func (in *Interpreter) Observe(cell []byte) {
	guessed := in.notation.Guessed
	in.notation.Figure(scan.TrimCell(cell), false)
	in.notation.Guessed = guessed
}

// Inherit gives a scope a value from a header or from what encloses its rows. Of our fields only
// settings are inherited: the model, the sizes, the concurrency and the number of runs planned.
func (in *Interpreter) Inherit(scope *record.Scope, c *Column, text []byte) {
	text = scan.TrimCell(text)
	if scan.IsBlank(text) {
		return
	}
	if scan.IsLongInteger(text) && !scan.IsPadded(text) {
		in.InheritValue(scope, c, record.Integer(string(text)))
	} else if f, ok := in.readFigure(c, text); ok && f.Unit == nil && f.Form == scan.Single {
		in.InheritValue(scope, c, record.Num(f.Value))
	} else {
		in.InheritValue(scope, c, record.Str(string(text)))
	}
}

// InheritValue is Inherit for a value whose type the reader knows.
func (in *Interpreter) InheritValue(scope *record.Scope, c *Column, v record.Value) {
	if c.stored == record.NoName || !v.Present() {
		return
	}
	c.used = true
	c.sample(v.String())
	scope.Put(c.text, v)
	n, isNumber := v.Num()
	s := c.bare
	switch {
	case c.name.role == modelRole:
		scope.Set(record.Model, record.Str(v.String()))
		c.roleUsed, in.announced = true, ""
	case !isNumber || s.use == ordinary || s.hasStat || s.ideas&abbreviated != 0:
	case s.field == record.Runs && s.ideas&runs != 0, s.field == record.PlannedRuns:
		scope.Set(record.PlannedRuns, v)
		s.applied, s.appliedAs = true, record.PlannedRuns
	case s.field == record.Concurrency, s.field == record.ContextTokens, s.field == record.PromptTokens:
		if s.field == record.Concurrency {
			in.severalStreams = n > 1
		}
		scope.Set(s.field, record.Num(s.unit.Convert(n)))
		s.applied, s.appliedAs = true, s.field
	}
}

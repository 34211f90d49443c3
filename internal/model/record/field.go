package record

import "strings"

// A Field is one of tokscope's own names for a value, such as decode_tps.
// It means the same in every format and has a fixed unit.
type Field uint16

// A Stat says which statistic of a field a summary holds.
type Stat uint8

// The statistics. Mean is also the plain field, with no suffix.
const (
	Mean Stat = iota
	SD
	Median
	P95
	P99
	Min
	Max
	statSlots = 8
)

var statSuffixes = [statSlots]string{"", "_sd", "_median", "_p95", "_p99", "_min", "_max"}

// A Unit is what a field is measured in.
type Unit uint8

// The units.
const (
	Plain Unit = iota // a number with no unit
	Words             // text
	Tokens
	Count
	Seconds
	TokensPerSecond
	PerSecond
	Fraction // 0 to 1
	Bytes
	Watts
	Joules
	Celsius
	Megahertz
	Instant // Unix seconds
)

// A Direction says whether more or less of a field is better.
type Direction int8

// The directions.
const (
	LessIsBetter Direction = -1
	Neutral      Direction = 0
	MoreIsBetter Direction = 1
)

type fieldInfo struct {
	name, title string
	unit        Unit
	better      Direction
}

const (
	maxBaseFields = 80 // the last is no field
	ownColumns    = maxBaseFields * statSlots
	// These columns lie in slots that no field uses.
	scopeColumn     = ownColumns - 1 // the index of the record's scope
	linesColumn     = ownColumns - 2 // the lines that it cites
	zoneColumn      = ownColumns - 3 // its clock's minutes east of UTC
	timeOfDayColumn = ownColumns - 4 // its clock, where that has no date
)

var (
	fieldInfos  []fieldInfo
	fieldByName = map[string]Field{}
)

func define(name, title string, unit Unit, better Direction) Field {
	if len(fieldInfos) == maxBaseFields-1 {
		panic("record: raise maxBaseFields")
	}
	f := Field(len(fieldInfos) * statSlots)
	fieldInfos = append(fieldInfos, fieldInfo{name, title, unit, better})
	fieldByName[name] = f
	if unit != Words && unit != Instant {
		for s := SD; s <= Max; s++ {
			fieldByName[name+statSuffixes[s]] = f.With(s)
		}
	}
	return f
}

// FieldNamed returns the field with that name, statistic suffix included.
func FieldNamed(name string) (Field, bool) {
	f, ok := fieldByName[name]
	return f, ok
}

// Fields returns every field, without statistics, in output order.
func Fields() []Field {
	all := make([]Field, len(fieldInfos))
	for i := range all {
		all[i] = Field(i * statSlots)
	}
	return all
}

// With returns the field that holds statistic s of f.
func (f Field) With(s Stat) Field { return f.Base() + Field(s) }

// Base returns f without its statistic.
func (f Field) Base() Field { return f &^ (statSlots - 1) }

// Stat returns the statistic that f holds.
func (f Field) Stat() Stat { return Stat(f % statSlots) }

func (f Field) info() *fieldInfo { return &fieldInfos[f/statSlots] }

// Name returns the name used in output, filters and groupings.
func (f Field) Name() string { return f.info().name + statSuffixes[f.Stat()] }

// Title returns the reader's term for f, such as "Decode speed".
func (f Field) Title() string {
	if f.Stat() == Mean {
		return f.info().title
	}
	return f.info().title + " (" + strings.TrimPrefix(statSuffixes[f.Stat()], "_") + ")"
}

// Unit returns what f is measured in.
func (f Field) Unit() Unit { return f.info().unit }

// Better says whether more or less of f is better.
func (f Field) Better() Direction { return f.info().better }

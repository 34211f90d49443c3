package record

import (
	"iter"
	"slices"
	"sort"
	"sync"
)

// Rows is a selection of records from one or more tables, at four bytes a record.
// Its methods return new selections, and keep the order: by table, then by line.
type Rows struct {
	set *tableSet
	ids []int32
}

// A tableSet numbers the rows of several tables in one sequence.
type tableSet struct {
	tables []*Table
	starts []int32
	// What the tables hold between them, so that a question about a few rows does not cost a look at each table.
	fields   [ownColumns]bool
	counts   [kinds]int
	rows     int
	mixed    bool // some record may not count
	overlaid bool // some record has a role that is not in its tag
	names    func() []string
}

func (s *tableSet) row(id int32) Row {
	if len(s.tables) == 1 {
		return Row{s.tables[0], id}
	}
	return s.search(id)
}

func (s *tableSet) search(id int32) Row {
	k := sort.Search(len(s.starts), func(k int) bool { return s.starts[k] > id }) - 1
	return Row{s.tables[k], id - s.starts[k]}
}

// All selects every record of the tables.
func All(tables ...*Table) Rows {
	set := &tableSet{tables: tables}
	set.names = sync.OnceValue(set.findNames)
	var span int32
	for _, t := range tables {
		set.starts = append(set.starts, span)
		span += t.span()
		set.rows += t.rows
		set.overlaid = set.overlaid || t.roles != nil
		set.mixed = set.mixed || t.uncounted > 0 || set.overlaid
		for k, n := range t.counts {
			set.counts[k] += n
		}
		for _, f := range t.ownFields {
			set.fields[f] = true
		}
	}
	if len(tables) == 1 {
		return Rows{set, tables[0].order}
	}
	ids := make([]int32, 0, set.rows)
	for k, t := range tables {
		for _, i := range t.order {
			ids = append(ids, set.starts[k]+i)
		}
	}
	return Rows{set, ids}
}

// Tables returns the tables that the selection was made from, even those with no row in it.
func (rs Rows) Tables() []*Table {
	if rs.set == nil {
		return nil
	}
	return rs.set.tables
}

// Len returns the number of records.
func (rs Rows) Len() int { return len(rs.ids) }

// At returns record i.
func (rs Rows) At(i int) Row { return rs.set.row(rs.ids[i]) }

// Equal reports whether two selections from the same tables hold the same records, in one order.
func (rs Rows) Equal(other Rows) bool { return rs.set == other.set && slices.Equal(rs.ids, other.ids) }

// Slice returns the records from i up to j.
func (rs Rows) Slice(i, j int) Rows { return Rows{rs.set, rs.ids[i:j:j]} }

// Pick returns the records at the given positions, in that order.
func (rs Rows) Pick(positions []int32) Rows {
	ids := make([]int32, len(positions))
	for k, i := range positions {
		ids[k] = rs.ids[i]
	}
	return Rows{rs.set, ids}
}

// All yields each record.
func (rs Rows) All() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, id := range rs.ids {
			if !yield(rs.set.row(id)) {
				return
			}
		}
	}
}

// Where returns the records that keep accepts.
func (rs Rows) Where(keep func(Row) bool) Rows { return rs.masked(rs.where(keep)) }

// OfKind returns the records of one kind.
func (rs Rows) OfKind(k Kind) Rows {
	switch {
	case rs.set == nil || rs.set.counts[k] == 0:
		return Rows{set: rs.set}
	case rs.set.counts[k] == rs.set.rows:
		return rs
	}
	return rs.masked(rs.tagged(kindBits, makeTag(k, 0, 0)))
}

// CountKinds returns how many of the records there are of each kind.
func (rs Rows) CountKinds() (counts [kinds]int) {
	for b := range rs.blocks() {
		for _, row := range b.rows {
			counts[b.t.tag(row).kind()]++
		}
	}
	return counts
}

// Counted returns the records that count; see Row.Counts.
func (rs Rows) Counted() Rows {
	if rs.set == nil || !rs.set.mixed {
		return rs
	}
	return rs.masked(rs.counting())
}

// ByCounting returns the records that count, and the others.
func (rs Rows) ByCounting() (counted, others Rows) {
	if rs.set == nil || !rs.set.mixed {
		return rs, rs.Slice(0, 0)
	}
	kept := rs.counting()
	return rs.masked(kept), rs.masked(kept.inverted(len(rs.ids)))
}

// AtMost returns at no cost how many records of a kind the tables hold.
func (rs Rows) AtMost(k Kind) int {
	if rs.set == nil {
		return 0
	}
	return rs.set.counts[k]
}

// MayHave reports at no cost whether any of the tables holds f.
func (rs Rows) MayHave(f Field) bool {
	return len(rs.Tables()) > 0 && (f <= StatusField || rs.set.fields[f])
}

// Having returns the records that hold f.
func (rs Rows) Having(f Field) Rows {
	if !rs.MayHave(f) {
		return Rows{set: rs.set}
	}
	if f <= StatusField {
		return rs.Matching(f.Name(), Value.Present)
	}
	kept := newMask(len(rs.ids))
	for b := range rs.blocks() {
		b.read(Name(f))
		for i, c := range b.cells {
			kept.set(b.at+i, c != absent)
		}
	}
	return rs.masked(kept)
}

// Any reports whether some record holds f.
func (rs Rows) Any(f Field) bool {
	return rs.MayHave(f) && slices.ContainsFunc(rs.ids, func(id int32) bool { return rs.set.row(id).Has(f) })
}

// Nums returns the numbers in f, leaving out the records that have none.
func (rs Rows) Nums(f Field) []float64 {
	if !rs.MayHave(f) {
		return nil
	}
	nums := make([]float64, 0, len(rs.ids))
	for b := range rs.blocks() {
		b.read(Name(f))
		for _, c := range b.cells {
			if c.isNumber() {
				nums = append(nums, c.number())
			}
		}
	}
	return nums
}

// Sum returns the sum of f over the records that hold it.
func (rs Rows) Sum(f Field) float64 {
	var sum float64
	if rs.MayHave(f) {
		for b := range rs.blocks() {
			b.read(Name(f))
			for _, c := range b.cells {
				if c.isNumber() {
					sum += c.number()
				}
			}
		}
	}
	return sum
}

// Names returns what Col accepts for these tables: our fields in use, then the sources' own.
func (rs Rows) Names() []string {
	if len(rs.Tables()) == 0 {
		return nil
	}
	return slices.Clone(rs.set.names())
}

func (s *tableSet) findNames() []string {
	var names []string
	for f := range Field(len(fieldInfos) * statSlots) {
		if s.fields[f] {
			names = append(names, f.Name())
		}
	}
	seen := map[string]bool{}
	for _, t := range s.tables {
		for _, name := range t.Names() {
			if !seen[name] {
				seen[name] = true
				names = append(names, NameOf(name))
			}
		}
	}
	return names
}

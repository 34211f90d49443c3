package dataset

import (
	"sort"

	"tokscope/internal/model/human"
	"tokscope/internal/model/record"
)

// Records are some rows, and the same rows split by kind, role and status.
type Records struct {
	Rows record.Rows

	// The measured requests, by how they ended. Only the completed ones give figures.
	Completed, Cancelled, Failed, Unfinished record.Rows
	// The requests that are no measurements.
	Warmups, Discarded record.Rows
	// The other kinds, less any that are marked as warm-up or discarded.
	Summaries, Intervals, Samples, Events record.Rows
}

func newRecords(rows record.Rows) Records {
	counted := func(k record.Kind) record.Rows { return rows.OfKind(k).Counted() }
	rs := Records{
		Rows: rows, Summaries: counted(record.Summary), Intervals: counted(record.Interval),
		Samples: counted(record.Sample), Events: counted(record.Event),
	}
	requests := rows.OfKind(record.Request)
	var rest record.Rows
	rs.Completed, rest = requests.ByCounting()
	if rest.Len() == 0 {
		return rs
	}
	withRole := func(role record.Role) record.Rows {
		return rest.Where(func(r record.Row) bool { return r.Role() == role })
	}
	measured := withRole(record.Measured)
	ended := func(status record.Status) record.Rows {
		return measured.Where(func(r record.Row) bool { return r.Status() == status })
	}
	rs.Warmups, rs.Discarded = withRole(record.Warmup), withRole(record.Discarded)
	rs.Cancelled, rs.Failed, rs.Unfinished = ended(record.Cancelled), ended(record.Failed), ended(record.Unfinished)
	return rs
}

// LeftOut words the requests that give no figures, as in "57 warm-up and 5 failed left out", or returns "".
func (rs Records) LeftOut() string {
	var parts []string
	add := func(rows record.Rows, word string) {
		if rows.Len() > 0 {
			parts = append(parts, human.Count(rows.Len())+" "+word)
		}
	}
	add(rs.Warmups, "warm-up")
	add(rs.Discarded, "discarded")
	add(rs.Failed, "failed")
	add(rs.Cancelled, "cancelled")
	add(rs.Unfinished, "unfinished")
	if len(parts) == 0 {
		return ""
	}
	return human.List(parts) + " left out"
}

// BySource splits rows in which each source's records lie together. It does not read them all.
func BySource(rows record.Rows) []record.Rows {
	var sources []record.Rows
	for rows.Len() > 0 {
		t := rows.At(0).Table()
		n := sort.Search(rows.Len(), func(i int) bool { return rows.At(i).Table() != t })
		sources, rows = append(sources, rows.Slice(0, n)), rows.Slice(n, rows.Len())
	}
	return sources
}

func anyRow(rows record.Rows, holds func(record.Row) bool) bool {
	for r := range rows.All() {
		if holds(r) {
			return true
		}
	}
	return false
}

// Sample returns all of rows if they are few, else about n from all over, with some of every
// source. It serves proposals; no figure is ever computed from one.
func Sample(rows record.Rows, n int) record.Rows {
	if rows.Len() <= n {
		return rows
	}
	return rows.Pick(samplePositions(rows, n))
}

func samplePositions(rows record.Rows, n int) []int32 {
	const minPerSource = 64
	var positions []int32
	from := 0
	for _, source := range BySource(rows) {
		to := from + source.Len()
		step := max(1, min(rows.Len()/n, source.Len()/minPerSource))
		for i := from; i+step <= to; i += step {
			// A scattered place within each step keeps the sample from falling in step with a sweep's cycle.
			positions = append(positions, int32(i+int(uint64(i)*0x9E3779B97F4A7C15>>33)%step))
		}
		from = to
	}
	return positions
}

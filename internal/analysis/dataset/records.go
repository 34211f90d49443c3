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

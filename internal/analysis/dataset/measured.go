package dataset

import (
	"slices"

	"tokscope/internal/model/record"
)

type measuredKey struct {
	value  string
	kind   record.Kind
	chosen bool // else the kind is proposed
}

// Measured returns the matched records that a table or a comparison of one value rests on: the
// completed requests that hold it, else the summaries, else the commonest other kind. So a summary is
// never pooled with the runs that it covers. A filter that names a kind, a role or a status makes
// that choice itself. The group's Records also have the requests that were left out.
func (d *Dataset) Measured(value string) *Group { return d.measure(measuredKey{value: value}) }

// MeasuredOfKind is Measured for a caller that chooses the kind.
func (d *Dataset) MeasuredOfKind(value string, kind record.Kind) *Group {
	return d.measure(measuredKey{value, kind, true})
}

func (d *Dataset) measure(key measuredKey) *Group {
	if d.measured[key] == nil {
		rows := d.Matched
		if key.chosen {
			rows = rows.OfKind(key.kind)
		}
		runs := holding(rows, key.value, d.named)
		d.measured[key] = newGroup(d.named.leftOut(rows, runs), runs, d.Relation() == Parts).sharingDesign(d.Groups)
	}
	return d.measured[key]
}

// holding returns the records that count and hold a number under the name value, all of the chief kind.
func holding(rows record.Rows, value string, named Named) record.Rows {
	if !slices.ContainsFunc(rows.Tables(), record.Col(value).In) {
		return rows.Slice(0, 0)
	}
	if !named.Role && !named.Status {
		rows = rows.Counted()
	} else {
		rows = rows.Where(named.counts)
	}
	rows, _ = Vector(Column(rows, value)).held(rows)
	if named.Kind {
		return rows
	}
	return rows.OfKind(ChiefKind(rows.CountKinds()))
}

// ChiefKind returns the kind that Measured prefers, given how many records there are of each.
func ChiefKind(counts [record.Event + 1]int) record.Kind {
	switch {
	case counts[record.Request] > 0:
		return record.Request
	case counts[record.Summary] > 0:
		return record.Summary
	}
	return record.Kind(slices.Index(counts[:], slices.Max(counts[:])))
}

// Counts reports whether r's role and status let it give figures. A filter that names either lets in what it selects.
func (d *Dataset) Counts(r record.Row) bool { return d.named.counts(r) }

func (n Named) counts(r record.Row) bool {
	return (n.Role || r.Role() == record.Measured) && (n.Status || r.Status() == record.OK)
}

// leftOut returns the Records of the rows that are of the runs' kind. What the filter asked for is not left out.
func (n Named) leftOut(rows, runs record.Rows) Records {
	if runs.Len() > 0 {
		rows = rows.OfKind(runs.At(0).Kind())
	}
	rs := newRecords(rows)
	if n.Role {
		rs.Warmups, rs.Discarded = record.Rows{}, record.Rows{}
	}
	if n.Status {
		rs.Cancelled, rs.Failed, rs.Unfinished = record.Rows{}, record.Rows{}, record.Rows{}
	}
	return rs
}

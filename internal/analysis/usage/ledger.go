package usage

import (
	"fmt"
	"math"
	"slices"

	"tokscope/internal/analysis/dataset"
	"tokscope/internal/model/clock"
	"tokscope/internal/model/record"
)

// The names by which usage can be grouped, besides the fields.
const (
	hour = "hour"
	day  = "day"
)

var bucketSeconds = map[string]float64{hour: 3600, day: 24 * 3600}

// A ledger finds each record's account.
type ledger struct {
	data     *dataset.Dataset
	names    []string
	columns  []*record.Column
	buckets  []float64 // for each name, the seconds of its hour or day, or 0
	accounts []*account
	byKey    map[string]*account

	// Neighbouring records mostly share their key.
	lastParts, parts []record.Value
	last             *account
}

func newLedger(data *dataset.Dataset, names []string) *ledger {
	l := &ledger{data: data, names: names, byKey: map[string]*account{}}
	for _, name := range names {
		l.columns, l.buckets = append(l.columns, record.Col(name)), append(l.buckets, bucketSeconds[name])
	}
	return l
}

// account returns the account of a system's record. It returns nil for a record that is hidden, and for a window
// that lacks a field of the key: no one client or route is behind a whole server's figures.
func (l *ledger) account(s *dataset.System, r record.Row) *account {
	if !l.data.IsShown(r) {
		return nil
	}
	if len(l.names) == 0 && l.last != nil {
		return l.last
	}
	l.parts = l.parts[:0]
	for i, name := range l.names {
		part := l.partOf(s, r, i)
		if !part.Present() && r.Kind() == record.Interval && name != record.Model.Name() && l.buckets[i] == 0 {
			return nil
		}
		l.parts = append(l.parts, part)
	}
	if l.last == nil || !slices.Equal(l.parts, l.lastParts) {
		l.last = l.open(r)
		l.lastParts = append(l.lastParts[:0], l.parts...)
	}
	return l.last
}

// partOf returns one part of a record's key. An hour or a day is the number of its first second.
func (l *ledger) partOf(s *dataset.System, r record.Row, i int) record.Value {
	switch name := l.names[i]; {
	case l.buckets[i] > 0:
		seconds, ok := l.localSeconds(r)
		if !ok {
			return record.Value{}
		}
		return record.Num(math.Floor(seconds/l.buckets[i]) * l.buckets[i])
	case name == record.Instance.Name():
		return record.Str(s.Name)
	case name == record.Model.Name() && !r.Has(record.Model):
		if setup := s.SetupOf(r); setup != nil {
			return record.Str(setup.Model)
		}
	}
	return l.columns[i].Of(r)
}

// localSeconds returns a record's clock as it was printed, or else its elapsed time.
func (l *ledger) localSeconds(r record.Row) (float64, bool) {
	if stamp := r.Clock(); stamp.Form != clock.None {
		return stamp.Local(), true
	}
	return l.data.Time(r)
}

func (l *ledger) open(r record.Row) *account {
	key, bucket := slices.Clone(l.parts), dataset.Always
	var id []byte
	for i, name := range l.names {
		if start, ok := key[i].Num(); ok && l.buckets[i] > 0 {
			local, _ := l.localSeconds(r)
			shared, _ := l.data.Time(r)
			from := shared - (local - start)
			bucket = dataset.Period{From: max(bucket.From, from), To: min(bucket.To, from+l.buckets[i])}
			key[i] = record.Str(bucketLabel(name, start, r.Clock().Form))
		}
		id = append(key[i].AppendJSON(id), ',')
	}
	a := l.byKey[string(id)]
	if a == nil {
		a = &account{key: key, first: r, bucket: bucket}
		l.byKey[string(id)] = a
		l.accounts = append(l.accounts, a)
	}
	return a
}

var bucketLayouts = map[string]map[clock.Form]string{
	hour: {clock.Dated: "2006-01-02 15:04", clock.Yearless: "01-02 15:04", clock.TimeOfDay: "15:04"},
	day:  {clock.Dated: "2006-01-02", clock.Yearless: "01-02"},
}

// bucketLabel writes an hour or a day so that the labels sort in time order. With no date they count from the log's start.
func bucketLabel(name string, start float64, form clock.Form) string {
	if layout := bucketLayouts[name][form]; layout != "" {
		return dataset.DateOf(clock.Stamp{Seconds: start, Form: form}).Format(layout)
	}
	return fmt.Sprintf("%s %02d", name, int(start/bucketSeconds[name])+1)
}

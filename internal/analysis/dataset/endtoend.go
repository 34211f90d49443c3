package dataset

import (
	"slices"

	"tokscope/internal/model/record"
)

// EndToEnd reports whether no log has a clock, and some have requests. Those then lie end to end, and a zoom chooses among them.
func (d *Dataset) EndToEnd() bool {
	return !slices.ContainsFunc(d.Systems(), (*System).HasClock) &&
		slices.ContainsFunc(d.All.Tables(), func(t *record.Table) bool { return t.Count(record.Request) > 0 })
}

// Place returns where a record lies when the requests of its system follow one another with no pause.
// A progress point or an event has its request's place, and any other record the moment between two requests.
func (d *Dataset) Place(r record.Row) (place Period, ok bool) {
	place, ok = d.logs.places()[r]
	return place, ok
}

func (d *Dataset) findPlaces() map[record.Row]Period {
	places := make(map[record.Row]Period, d.All.Len())
	for _, s := range d.Systems() {
		var now float64
		waiting := map[requestKey][]record.Row{} // for their request's own record, which is printed last
		for r := range s.Rows.All() {
			key := requestKeyOf(r)
			places[r] = Period{now, now}
			if r.Kind() != record.Request {
				if key.id != "" {
					waiting[key] = append(waiting[key], r)
				}
				continue
			}
			place := Period{now, now + max(duration(r), 0)}
			for _, part := range append(waiting[key], r) {
				places[part] = place
			}
			delete(waiting, key)
			now = place.To
		}
	}
	return places
}

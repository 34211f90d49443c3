package record

import "tokscope/internal/model/clock"

// Elapsed returns the seconds from the source's first timestamp to s. Call it in line order.
func (b *Builder) Elapsed(s clock.Stamp) float64 {
	if !b.timeline.Started(s.Form) {
		b.UseAsContext(b.At)
	}
	return b.timeline.Elapsed(s)
}

// Stamp sets a record's clock, and its TimeS from that. Call it in line order.
func (d *Draft) Stamp(s clock.Stamp) {
	if s.Form != clock.None {
		d.Set(TimeS, d.b.Elapsed(s))
		d.SetClock(s)
	}
}

// SetClock keeps a record's timestamp as it was printed, and sets Time where that has a date.
func (d *Draft) SetClock(s clock.Stamp) {
	switch s.Form {
	case clock.None:
	case clock.TimeOfDay:
		d.set(timeOfDayColumn, numberCell(s.Seconds))
	default:
		d.Set(Time, d.b.timeline.Unix(s))
	}
	if s.Zoned {
		d.set(zoneColumn, numberCell(float64(s.Zone)))
	}
}

// Clock returns r's timestamp as the log printed it, or the zero Stamp.
func (r Row) Clock() clock.Stamp {
	var s clock.Stamp
	if unix, ok := r.Num(Time); ok {
		s = clock.FromUnix(unix)
	} else if seconds, ok := r.Num(timeOfDayColumn); ok {
		s = clock.Stamp{Seconds: seconds, Form: clock.TimeOfDay}
	}
	if zone, ok := r.Num(zoneColumn); ok {
		s.Zone, s.Zoned = int16(zone), true
	}
	return s
}

// Printed returns one of our fields as output shows it: Time as text in the log's own zone, anything else as it is.
func (r Row) Printed(f Field) Value {
	if f == Time && r.Has(Time) {
		return Str(r.Clock().String())
	}
	return r.Value(f)
}

// Printed is Row.Printed for a value that belongs to no one record, and so has no zone.
func (f Field) Printed(v Value) Value {
	if f.Unit() != Instant || v.typ != Number {
		return v
	}
	return Str(clock.FromUnix(v.num).String())
}

package vocab

import (
	"slices"

	"tokscope/internal/model/record"
)

const (
	// rowsForUnits is how many rows are looked at before the unit of a bare time is decided.
	rowsForUnits = 64
	// rowsForDates bounds the rows that wait for a later date to show whether the day or the month is first.
	rowsForDates = 20_000
)

// A heldRow waits for later rows to settle a unit or the order of a date.
type heldRow struct {
	draft  *record.Draft
	row    row
	values []value        // nil unless one of them has no unit yet
	fields []record.Field // those that were set for the time being
	kind   record.Kind    // as End gave it
	gpus   []gpuReading
	timed  bool // the draft has been given its time
}

// Add stores the draft that End returned. It may be held back until later rows, or Close.
func (in *Interpreter) Add(d *record.Draft) {
	datesOpen := !in.calendar.Settled() && !in.stoppedWaiting
	if !datesOpen && !in.row.hasBareTime && len(in.held) == 0 {
		in.setTime(d, &in.row)
		in.store(d, in.gpus)
		return
	}
	h := heldRow{draft: d, row: in.row, kind: in.kindGiven, gpus: slices.Clone(in.gpus)}
	if in.row.hasBareTime {
		h.values = slices.Clone(in.values)
		for _, c := range in.chosen {
			h.fields = append(h.fields, c.field)
		}
		in.bareRows++
	}
	if !datesOpen && (len(in.held) == 0 || in.held[len(in.held)-1].timed) {
		in.setTime(d, &in.row) // now, since other readers go on with later lines
		h.timed = true
	}
	in.held = append(in.held, h)
	if d.Kind == record.Request {
		in.heldRequests++
	}
	in.stoppedWaiting = in.stoppedWaiting || datesOpen && len(in.held) >= rowsForDates
	if !datesOpen && (in.bareRows == 0 || in.bareRows >= rowsForUnits || len(in.held) >= rowsForDates) {
		in.release()
	}
}

// Requests returns how many requests the source has had so far, held ones included.
func (in *Interpreter) Requests() int { return in.sink.Count(record.Request) + in.heldRequests }

func (in *Interpreter) release() {
	reading := in.sink.At
	in.decideUnits()
	for i := range in.held {
		h := &in.held[i]
		in.sink.At = h.draft.Line
		if h.values != nil && h.draft.Kind == h.kind {
			in.reapply(h)
		}
		if !h.timed {
			in.setTime(h.draft, &h.row)
		}
		in.store(h.draft, h.gpus)
	}
	in.held, in.bareRows, in.heldRequests = nil, 0, 0
	in.sink.At = reading
}

// reapply sets a held row's fields again, now that its units are known.
func (in *Interpreter) reapply(h *heldRow) {
	for _, f := range append(h.fields, record.DecodeTPS, record.PrefillTPS, record.OverallTPS, record.OutputThroughput, record.InputThroughput) {
		h.draft.Unset(f)
		if f.Stat() == record.Mean {
			for _, s := range [...]record.Stat{record.SD, record.Min, record.Max} {
				h.draft.Unset(f.With(s))
			}
		} else if f.Stat() == record.Median {
			h.draft.Unset(f.Base())
		}
	}
	in.draft, in.row, in.values = h.draft, h.row, h.values
	in.checkArithmetic()
	in.apply(in.evidence())
	if h.kind == record.Request {
		in.separateCached()
		in.separateStreams()
	}
}

func (in *Interpreter) store(d *record.Draft, gpus []gpuReading) {
	if len(gpus) > 0 {
		in.storeEachGPU(d, gpus)
		return
	}
	in.sink.Add(d)
}
